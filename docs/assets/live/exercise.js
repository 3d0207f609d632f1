// An editor under an exercise, and a button that checks the answer.

import { editor, html, report, styled } from "./parts.js";
import { Python } from "./python.js";

export async function start(bench, download) {
  await styled;
  const { starter, ...exercise } = JSON.parse(bench.dataset.exercise);
  const { file, tasks } = exercise;
  const key = `mlbasics exercise ${tasks ?? file}`;
  const box = html(`<div>
    <div class="editor"></div>
    <div class="actions">
      <button type="button" class="main">Check</button>
      <button type="button">Download ${file}</button>
      <small>Your code is kept in this browser. The first check loads Python.</small>
    </div>
    <div class="report" aria-live="polite"></div></div>`);
  const [check, save] = box.querySelectorAll("button");
  const results = box.querySelector(".report");
  const python = new Python();
  results.before(python.element);
  bench.replaceChildren(box);

  // An editor that was left empty starts afresh.
  const kept = localStorage.getItem(key) || starter;
  const code = editor(box.firstElementChild, kept, `Your ${file}`, (value) => {
    results.classList.add("stale");
    localStorage.setItem(key, value);
  });
  // The same exercise in another tab must not be overwritten by older code from this one.
  addEventListener("storage", (event) => {
    if (event.key === key && event.newValue) code.setOptions({ value: event.newValue });
  });

  save.onclick = () => download(file, code.value);
  check.onclick = async () => {
    if (check.ariaBusy) return;
    check.ariaBusy = "true";
    report(results);
    const asked = code.value;
    const { value = [], error, printed } = await python.ask("check", { code: asked, ...exercise });
    const verdicts = value.map(({ passed, text }) => [passed ? "passed" : "failed", text]);
    report(results, ...verdicts, ["failed", error], ["printed", printed]);
    results.classList.toggle("stale", asked !== code.value);
    check.ariaBusy = null;
  };
}
