// Requests for pieces of a page. A failure is shown in the notice until a request succeeds.
import { parse } from "./dom.js";

const notice = document.getElementById("notice");

const SIGNED_OUT = 401;
const NO_DATABASE = 507;
const FROM_A_PROXY = [502, 503, 504]; // its own pages, for when the app is not answering

// With the learner, so that a tab left open cannot save into the account of whoever signs in next.
const { learner } = document.body.dataset;
const headers = { "X-Fragment": "1", ...(learner && { "X-Learner": learner }) };

/** @param {(Node | string)[]} message @param {boolean} worthRetrying */
function failed(message, worthRetrying) {
  const fresh = notice.cloneNode();
  fresh.append(...message);
  // A screen reader would repeat it at every retry.
  if (fresh.innerHTML !== notice.innerHTML) notice.replaceChildren(...fresh.childNodes);
  return { worthRetrying };
}

/**
 * @param {string} url
 * @param {URLSearchParams} [body] makes it a POST
 * @returns {Promise<{fragment?: HTMLElement, url?: string, worthRetrying?: boolean}>}
 */
export async function ask(url, body) {
  if (body?.toString().length > Number(notice.dataset.limit)) {
    return failed([notice.dataset.tooLarge], false);
  }
  try {
    const response = await fetch(url, { method: body ? "POST" : "GET", body, headers });
    if (FROM_A_PROXY.includes(response.status)) return failed([notice.dataset.offline], true);
    const fragment = parse(await response.text());
    if (response.status === SIGNED_OUT) return failed([...fragment.childNodes], true);
    if (!response.ok) return failed([fragment.textContent.trim()], response.status === NO_DATABASE);
    notice.textContent = "";
    return { fragment, url: response.url };
  } catch {
    return failed([notice.dataset.offline], true);
  }
}
