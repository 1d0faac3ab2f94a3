// Requests for pieces of a page. A failure is shown in the notice until a request succeeds.
import { parse } from "./dom.js";

const notice = document.getElementById("notice");

/**
 * @param {string} url
 * @param {URLSearchParams} [body] makes it a POST
 * @returns {Promise<{fragment?: HTMLElement, url?: string, worthRetrying?: boolean}>}
 */
export async function ask(url, body) {
  const failed = (message, worthRetrying) => {
    if (notice.textContent !== message) notice.textContent = message;
    return { worthRetrying };
  };
  if (body?.toString().length > Number(notice.dataset.limit)) {
    return failed(notice.dataset.tooLarge, false);
  }
  try {
    const method = body ? "POST" : "GET";
    const response = await fetch(url, { method, body, headers: { "X-Fragment": "1" } });
    const fragment = parse(await response.text());
    if (!response.ok) return failed(fragment.textContent.trim(), response.status === 507);
    notice.textContent = "";
    return { fragment, url: response.url };
  } catch {
    return failed(notice.dataset.offline, true);
  }
}
