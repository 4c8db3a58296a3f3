// Answers drawing.py: reads batches of requests as JSON and writes one answer for each.
import { createRequire } from "node:module";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

// The packages belong to the site that is being built, not to the checker.
const fromSite = createRequire(`${process.cwd()}/`);
const loaded = {};

function load(name) {
  try {
    return (loaded[name] ??= import(pathToFileURL(fromSite.resolve(name))));
  } catch {
    console.error(`a page needs ${name}: run "npm install ${name}" beside mkdocs.yml`);
    process.exit(1);
  }
}

async function formula({ tex, display }) {
  const { default: katex } = await load("katex");
  const html = katex.renderToString(tex, {
    displayMode: display,
    strict: (code) => (code === "htmlExtension" ? "ignore" : "error"),
    trust: ({ command }) => {
      if (command !== "\\htmlClass") throw new Error(`${command} is not allowed in a formula`);
      return true;
    },
  });
  return { html: html.replace(/<annotation[^]*?<\/annotation>/, "") };
}

async function chart({ chart }) {
  const [vega, lite] = await Promise.all([load("vega"), load("vega-lite")]);
  const { spec } = lite.compile(chart);
  const view = new vega.View(vega.parse(structuredClone(spec)), { renderer: "none" });
  view.error = (error) => {
    throw error;
  };
  // Vega numbers clip paths across the process, which would tie one page's bytes to the others.
  vega.resetSVGDefIds();
  return { spec, svg: await view.toSVG() };
}

const answers = [];
for (const batch of JSON.parse(await text(process.stdin))) {
  answers.push([]);
  for (const request of batch) {
    const render = "tex" in request ? formula : chart;
    answers.at(-1).push(await render(request).catch((error) => ({ error: error.message })));
  }
}
process.stdout.write(JSON.stringify(answers));
