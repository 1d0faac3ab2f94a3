// MathJax without a browser. Bundled by build.js and run inside Python by study/typeset/mathjax.py.
import { MathJaxTexFont } from "@mathjax/mathjax-tex-font/js/chtml.js";
import { AssistiveMmlHandler } from "@mathjax/src/js/a11y/assistive-mml.js";
import { liteAdaptor } from "@mathjax/src/js/adaptors/liteAdaptor.js";
import { RegisterHTMLHandler } from "@mathjax/src/js/handlers/html.js";
import { TeX } from "@mathjax/src/js/input/tex.js";
import "@mathjax/src/js/input/tex/ams/AmsConfiguration.js";
import "@mathjax/src/js/input/tex/boldsymbol/BoldsymbolConfiguration.js";
import { mathjax } from "@mathjax/src/js/mathjax.js";
import { CHTML } from "@mathjax/src/js/output/chtml.js";

const EM = 19; // pixels: the size of a formula in the reading column

const adaptor = liteAdaptor({ fontSize: EM });
AssistiveMmlHandler(RegisterHTMLHandler(adaptor));

const input = new TeX({
  packages: ["base", "ams", "boldsymbol"],
  formatError: (_, error) => {
    throw error;
  },
});
input.postFilters.add(({ data }) =>
  data.root.walkTree((node) => {
    node.attributes?.unset("data-latex");
    node.attributes?.unset("data-latex-item");
    // MathJax would set Hebrew word by word from the left; the stylesheet takes it from here.
    if (node.isKind("mtext") && /[א-ת]/.test(node.getText())) {
      node.attributes.set("fontfamily", "serif");
      node.attributes.set("class", "hebrew");
    }
  }),
);

const output = new CHTML({
  fontData: MathJaxTexFont,
  fontURL: "fonts",
  adaptiveCSS: false, // one full stylesheet, so that any later fragment is already styled
  displayOverflow: "linebreak",
  linebreaks: { inline: false },
});
const page = mathjax.document("", { InputJax: input, OutputJax: output });

/**
 * @param {[tex: string, display: boolean, width: number][]} formulas
 * @returns {({html: string} | {error: string})[]}
 */
globalThis.typeset = (formulas) =>
  formulas.map(([tex, display, containerWidth]) => {
    try {
      input.reset();
      const node = page.convert(tex, { display, containerWidth, em: EM, ex: 0.442 * EM });
      return { html: adaptor.outerHTML(node) };
    } catch (error) {
      return { error: error.message };
    }
  });

globalThis.stylesheet = () => adaptor.cssText(output.styleSheet(page));
