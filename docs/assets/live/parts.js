// What the exercises and the playgrounds share: styles, an editor, a place for output.

import { createEditor } from "../packages/editor/dist/index.js";
import * as commands from "../packages/editor/dist/extensions/commands/index.js";
import "../packages/editor/dist/languages/python.js";
import "../packages/editor/dist/prism/languages/python.js";

export const styled = Promise.all(
  ["../packages/editor/dist/layout.css", "live.css"].map((file) => {
    const link = html(`<link rel="stylesheet" href="${new URL(file, import.meta.url)}">`);
    return new Promise((resolve) => (document.head.appendChild(link).onload = resolve));
  }),
);

// Only for the book's own markup. A reader's text goes through `textContent`.
export function html(markup) {
  const template = document.createElement("template");
  template.innerHTML = markup;
  return template.content.firstElementChild;
}

export function editor(place, value, label, changed) {
  const made = createEditor(
    place,
    { language: "python", value, tabSize: 4, wordWrap: true },
    commands.editorCommands(commands.defaultKeymap),
    commands.editHistory(),
  );
  made.on("update", changed);
  made.textarea.ariaLabel = `${label}. Tab indents, and Escape leaves the editor.`;
  made.textarea.addEventListener("keydown", (event) => {
    if (event.key === "Escape") place.parentElement.querySelector(".actions button").focus();
  });
  return made;
}

// Fill `place` with blocks of text, each given as its kind and its words.
export function report(place, ...blocks) {
  const shown = blocks.filter(([, text]) => text);
  place.replaceChildren(
    ...shown.map(([className, textContent]) =>
      Object.assign(document.createElement("div"), { className, textContent }),
    ),
  );
}
