// Mark answers, remember them in this browser alone, and keep the scorecard.
import { isClose, readings } from "./answers.js";
import { element } from "./dom.js";
import { forget, recall, save } from "./saved.js";

const forms = [...document.querySelectorAll("form.question")];

function markNumber(form, typed) {
  const { key, tolerance, percent } = JSON.parse(form.dataset.marking);
  const values = readings(typed, { percent });
  const near = (target, reach) => values.some((value) => isClose(value, target, reach));
  if (!values.length) return { state: "unread", message: "Type a number, such as 0.25, 25% or 1/4." };
  if (near(key, tolerance)) return { state: "right" };
  const hints = [...form.querySelectorAll(".question-hint")];
  // A slip may be far larger than the key, and is then rounded more coarsely.
  const reach = (value) => Math.max(tolerance, Math.abs(value) / 200);
  const hint = hints.find(({ dataset }) => near(+dataset.value, reach(+dataset.value)));
  const close = !hint && near(key, 10 * tolerance);
  return { state: "wrong", hint, message: close ? "Close. Keep more digits and round last." : "" };
}

function markChoice(form) {
  const chosen = form.querySelector(":checked");
  if (!chosen) return { state: "unread", message: "Choose an answer first." };
  const next = chosen.parentElement.nextElementSibling;
  const state = chosen.dataset.right === "true" ? "right" : "wrong";
  return { state, hint: next?.matches(".question-hint") ? next : null };
}

function mark(form) {
  const typed = form.elements.answer.value;
  const { state, hint, message } = form.dataset.marking ? markNumber(form, typed) : markChoice(form);
  const verdict = { right: "Right.", wrong: "Not yet.", unread: "" }[state];
  const explanation = hint ? [...hint.cloneNode(true).childNodes] : [message ?? ""];
  form.dataset.state = state;
  form.querySelector(".question-verdict").replaceChildren(element("strong", {}, verdict), " ", ...explanation);
}

function clear(form) {
  delete form.dataset.state;
  form.querySelector(".question-verdict").replaceChildren();
}

// Each second-level heading with questions under it is one criterion.
function criteria() {
  const found = new Map();
  let heading;
  for (const node of document.querySelectorAll("article h2, form.question")) {
    if (node.matches("h2")) heading = node;
    else if (heading) found.set(heading, [...(found.get(heading) ?? []), node]);
  }
  return found;
}

function score() {
  const card = document.querySelector(".scorecard");
  if (!card) return;
  const right = (some) => some.filter((form) => form.dataset.state === "right").length;
  const rows = [...criteria()].map(([heading, questions]) =>
    element(
      "li",
      { className: right(questions) === questions.length ? "met" : "" },
      element("a", { href: `#${heading.id}` }, heading.textContent.replace(/[¶#]$/, "")),
      element("span", {}, `${right(questions)} of ${questions.length}`),
    ),
  );
  const met = rows.filter((row) => row.className).length;
  const standing = met === rows.length ? "Passed: every criterion met." : `${met} of ${rows.length} criteria met.`;
  const summary = `${right(forms)} of ${forms.length} right. ${standing}`;
  card.replaceChildren(
    element("p", { className: "scorecard-summary" }, summary),
    element("ul", {}, ...rows),
    element("button", { type: "button", onclick: startAgain }, "Start again"),
  );
}

function startAgain() {
  for (const form of forms) {
    form.reset();
    clear(form);
    forget(form);
  }
  score();
}

export function enableQuestions() {
  for (const form of forms) {
    form.classList.add("ready");
    const saved = recall(form);
    if (saved) {
      form.elements.answer.value = saved;
      mark(form);
    }
    form.addEventListener("input", () => clear(form));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      mark(form);
      save(form, form.elements.answer.value);
      score();
    });
  }
  score();
}
