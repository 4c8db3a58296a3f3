// Swap a static chart for a live one. Every value was computed by the build; Vega only draws.
import { element } from "./dom.js";

let runtime;

function loadVega() {
  const src = new URL("vega.min.js", import.meta.url);
  return (runtime ??= new Promise((onload, onerror) =>
    document.head.append(element("script", { src, onload, onerror })),
  ));
}

async function goLive(figure) {
  const address = new URL(`charts/${figure.dataset.chart}`, import.meta.url);
  const [spec] = await Promise.all([fetch(address).then((reply) => reply.json()), loadVega()]);
  const { controls = [], readouts } = spec.usermeta ?? {};
  const form = figure.querySelector(".controls");
  const container = element("div");
  const view = new vega.View(vega.parse(spec), { renderer: "svg", container });

  async function draw() {
    const chosen = [...new FormData(form).values()].map(Number);
    form.querySelectorAll(".control").forEach((control, index) => {
      const text = controls[index].options[chosen[index]];
      control.querySelector("output")?.replaceChildren(text);
      control.querySelector("[type=range]")?.setAttribute("aria-valuetext", text);
    });
    const frame = chosen.reduce((sum, at, index) => sum * controls[index].options.length + at, 0);
    if (readouts) {
      figure.querySelector(".readout").textContent = readouts[frame];
      view.signal("frame", frame);
    }
    await view.runAsync();
    figure.dataset.frame = frame;
  }

  form.addEventListener("input", draw);
  await draw();
  container.ariaHidden = "true";
  figure.querySelector(".picture").replaceChildren(container);
}

export function enableCharts() {
  const figures = document.querySelectorAll(".explorer");
  const started = new Set();

  function start(figure) {
    if (started.has(figure)) return;
    started.add(figure);
    goLive(figure).catch(() => {
      figure.querySelector(".readout").textContent = "The live figure did not load. Try again.";
      started.delete(figure);
      runtime = undefined;
    });
  }

  const nearby = new IntersectionObserver((entries) =>
    entries.filter((entry) => entry.isIntersecting).forEach((entry) => start(entry.target)),
  );
  for (const figure of figures) {
    figure.querySelector(".controls").classList.add("ready");
    for (const event of ["focusin", "pointerdown", "input"]) {
      figure.addEventListener(event, () => start(figure));
    }
  }
  // The runtime is heavier than the page, so a reader who only looks does not fetch it.
  addEventListener("scroll", () => figures.forEach((f) => nearby.observe(f)), { once: true });
}
