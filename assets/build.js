// Writes static/vendor: the MathJax bundle, its stylesheet, every font and their licences.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { runInThisContext } from "node:vm";
import { build } from "esbuild";

const vendor = "../static/vendor";
const copy = (from, to) => cpSync(`node_modules/${from}`, `${vendor}/${to}`, { recursive: true });

rmSync(vendor, { recursive: true, force: true });
await build({
  entryPoints: ["mathjax.js"],
  outfile: `${vendor}/mathjax.js`,
  bundle: true,
  minify: true,
  plugins: [
    {
      // The default font loads parts of itself later, which cannot be done inside Python.
      name: "default-font",
      setup: (bundler) =>
        bundler.onResolve({ filter: /^#default-font/ }, ({ path, kind }) =>
          bundler.resolve(path.replace("#default-font", "@mathjax/mathjax-tex-font/js"), {
            kind,
            resolveDir: ".",
          }),
        ),
    },
  ],
});

runInThisContext(readFileSync(`${vendor}/mathjax.js`, "utf8"));
writeFileSync(`${vendor}/mathjax.css`, globalThis.stylesheet());
copy("@mathjax/mathjax-tex-font/chtml/woff2", "fonts");
copy("@mathjax/src/LICENSE", "licences/mathjax.txt");

for (const font of ["frank-ruhl-libre", "assistant"]) {
  for (const script of ["hebrew", "latin"]) {
    const file = `files/${font}-${script}-wght-normal.woff2`;
    copy(`@fontsource-variable/${font}/${file}`, `fonts/${font}-${script}.woff2`);
  }
  copy(`@fontsource-variable/${font}/LICENSE`, `licences/${font}.txt`);
}
