// A playground: points and controls, the estimator's picture, and its formulas to edit.

import { drawCurve } from "./curve.js";
import { editor, html, report, styled } from "./parts.js";
import { CLASSES, Plane } from "./plane.js";
import { Python } from "./python.js";

const LAYOUT = `<div class="board">
  <div class="tools">
    <div class="choices brushes" role="group" aria-label="What a click does"></div>
    <select class="samples" aria-label="Sample"></select>
    <button type="button" class="clear">Clear</button>
  </div>
  <canvas role="img" aria-label="The points, and the region of each class"></canvas>
  <div class="training">
    <div class="steps">
      <button type="button" class="play">Play</button>
      <button type="button" class="back" aria-label="One step back">‹</button>
      <button type="button" class="forward" aria-label="One step forward">›</button>
      <input type="range" aria-label="Step of training">
    </div>
    <p class="caption"></p>
    <svg class="curve" role="img"></svg>
  </div>
  <div class="bench">
    <div class="choices methods" role="group" aria-label="Method"></div>
    <div class="settings"></div>
    <div class="choices formulas" role="group" aria-label="Formula to edit"></div>
    <div class="formula"></div>
    <div class="editor"></div>
    <div class="actions">
      <button type="button" class="reset">Reset</button>
      <small>This is the library's own code. Edit it, and the picture follows.</small>
    </div>
    <div class="report" aria-live="polite"></div>
  </div></div>`;

export async function start(place) {
  const { family, ...preset } = JSON.parse(place.dataset.preset);
  const python = new Python();
  await styled;
  place.querySelectorAll(".working, .report").forEach((old) => old.remove());
  place.append(python.element);
  const formulas = fetch(new URL("../packages/formulas.json", import.meta.url));
  const { value, error } = await python.ask("describe", { family });
  if (error) return report(place.appendChild(html(`<div class="report">`)), ["failed", error]);
  new Playground(place, python, family, preset, value, await (await formulas).json());
}

// Fill `group` with a button for each name. The chosen one is pressed.
function choices(group, names, chosen, choose) {
  const buttons = names.map((name) => {
    const button = html(`<button type="button" aria-pressed="${name === chosen}">${name}</button>`);
    button.onclick = () => {
      for (const other of buttons) other.ariaPressed = other === button;
      choose(name);
    };
    return button;
  });
  group.replaceChildren(...buttons);
  return buttons;
}

class Playground {
  edits = {}; // the reader's code, by the dotted path of what it replaces
  step = null; // null is the end of training

  constructor(place, python, family, preset, { methods, samples }, formulas) {
    Object.assign(this, { python, family, methods, formulas });
    this.settings = preset.settings ?? {};
    this.board = place.appendChild(html(LAYOUT));
    place.classList.add("open");
    const find = (this.find = (selector) => this.board.querySelector(selector));
    find(".report").before(python.element);

    this.plane = new Plane(find("canvas"), (refusal) =>
      refusal ? report(find(".report"), ["failed", refusal]) : this.redraw(),
    );
    const signs = [...CLASSES.map(({ sign }) => sign), "Erase"];
    const brushes = choices(find(".brushes"), signs, signs[0], (sign) => {
      this.plane.brush = CLASSES.findIndex((each) => each.sign === sign);
    });
    CLASSES.forEach(({ name, rgb }, i) => {
      brushes[i].title = brushes[i].ariaLabel = `Add ${name.toLowerCase()}`;
      brushes[i].style.color = `rgb(${rgb})`;
    });
    const menu = find(".samples");
    menu.append(...samples.map((name) => new Option(name)), html("<option hidden>Your own"));
    menu.value = preset.sample;
    menu.onchange = async () => {
      const { value } = await python.ask("sample", { name: menu.value });
      if (value) this.plane.setPoints(value);
      this.redraw();
    };
    find(".clear").onclick = () => {
      menu.value = "Your own";
      this.plane.setPoints([]);
      this.redraw();
    };

    const slider = find(".steps input");
    const go = (step) => {
      this.play(false);
      slider.value = step;
      this.step = slider.value === slider.max ? null : slider.valueAsNumber;
      this.redraw();
    };
    slider.oninput = () => go(slider.value);
    find(".back").onclick = () => go(slider.valueAsNumber - 1);
    find(".forward").onclick = () => go(slider.valueAsNumber + 1);
    find(".play").onclick = () => {
      this.play(!this.playing);
      if (!this.playing) return;
      this.step ??= 0;
      this.redraw();
    };

    this.code = editor(find(".editor"), "", "The formula's code", (text) => this.edit(text));
    find(".reset").onclick = () => this.code.setOptions({ value: this.formula.source });

    const names = Object.keys(methods);
    const first = preset.method ?? names[0];
    choices(find(".methods"), names, first, (name) => (this.choose(name), this.redraw()));
    find(".methods").hidden = names.length < 2;
    this.choose(first, preset.equations);
    new ResizeObserver(() => this.curve && drawCurve(find(".curve"), this.curve)).observe(this.board);
    menu.onchange();
  }

  get formula() {
    return this.formulas[this.number];
  }

  choose(method, wanted) {
    Object.assign(this, { method, step: null });
    this.play(false);
    const controls = this.methods[method].controls.map((control) => this.control(control));
    this.find(".settings").replaceChildren(...controls);
    this.offerFormulas(wanted);
  }

  control({ name, label, values, start, formulas }) {
    if (!values.includes(this.settings[name])) this.settings[name] = start;
    const sliding = typeof start === "number";
    const element = html(
      sliding
        ? `<label><span>${label} = <b></b></span><input type="range" max="${values.length - 1}"></label>`
        : `<label><span>${label}</span><select>${values.map((v, i) => `<option value="${i}">${v}`).join("")}</select></label>`,
    );
    const input = element.lastElementChild;
    const tell = () => {
      if (sliding) input.ariaValueText = element.querySelector("b").textContent = this.settings[name];
    };
    input.ariaLabel = label;
    input.value = values.indexOf(this.settings[name]);
    input.oninput = () => {
      this.settings[name] = values[input.value];
      tell();
      if (!sliding) this.offerFormulas([...formulas[this.settings[name]], this.number]);
      this.redraw();
    };
    tell();
    return element;
  }

  // The method's formulas, those that its settings bring in, and any that stay edited.
  offerFormulas(wanted = []) {
    const { formulas, controls } = this.methods[this.method];
    const brought = controls.flatMap((each) => each.formulas[this.settings[each.name]] ?? []);
    const edited = (this.offered ?? []).filter((n) => this.formulas[n].path in this.edits);
    this.offered = [...new Set([...formulas, ...brought, ...edited])];
    const chosen = wanted.find((number) => this.offered.includes(number)) ?? this.offered[0];
    this.tabs = choices(this.find(".formulas"), this.offered, chosen, (n) => this.open(n));
    this.tabs.forEach((tab, i) => (tab.title = this.formulas[this.offered[i]].path));
    this.open(chosen);
  }

  open(number) {
    this.number = number;
    this.find(".formula").innerHTML = this.formula.html;
    this.code.setOptions({ value: this.edits[this.formula.path] ?? this.formula.source });
    this.markEdits();
  }

  edit(text) {
    const { path, source } = this.formula;
    if (text === (this.edits[path] ?? source)) return;
    if (text === source) delete this.edits[path];
    else this.edits[path] = text;
    this.markEdits();
    clearTimeout(this.typing);
    this.typing = setTimeout(() => this.redraw(), text === source ? 0 : 400);
  }

  markEdits() {
    const edited = (number) => this.formulas[number].path in this.edits;
    this.tabs.forEach((tab, i) => tab.classList.toggle("edited", edited(this.offered[i])));
  }

  play(playing) {
    this.playing = playing;
    this.find(".play").textContent = playing ? "Pause" : "Play";
  }

  // Python is asked one thing at a time. Changes made meanwhile are drawn together next.
  async redraw() {
    this.outdated = true;
    if (this.board.ariaBusy) return;
    this.board.ariaBusy = "true";
    while (this.outdated) {
      this.outdated = false;
      const { family, method, edits, step } = this;
      const names = this.methods[method].controls.map(({ name }) => name);
      const settings = Object.fromEntries(names.map((name) => [name, this.settings[name]]));
      const request = structuredClone({ family, method, edits, step, settings, points: this.plane.points });
      const pace = new Promise((resolve) => setTimeout(resolve, this.playing ? this.pace : 0));
      const { value, error, printed, ended } = await this.python.ask("draw", request);
      report(this.find(".report"), ["failed", error], ["printed", printed]);
      this.show(value, error);
      // After Stop, the same endless code must not start again by itself.
      if (ended && JSON.stringify(request.edits) === JSON.stringify(this.edits)) break;
      if (this.playing) await this.advance(value, pace);
    }
    this.board.ariaBusy = null;
  }

  // A run of any length plays in some ten seconds, and its first steps are all shown.
  async advance({ step, steps }, pace) {
    await pace;
    if (!this.playing) return;
    const stride = Math.ceil(Math.min(step / 10 + 0.1, steps / 100));
    this.step = step + stride < steps ? step + stride : null;
    this.play(this.step !== null);
    this.outdated = true;
  }

  show(picture, error) {
    this.plane.show(picture);
    this.board.classList.toggle("broken", !picture);
    this.find(".caption").textContent = picture?.caption ?? error.split("\n").at(-1);
    if (!picture) return this.play(false);
    const slider = this.find(".steps input");
    this.find(".steps").hidden = !picture.steps;
    slider.max = picture.steps;
    slider.value = this.step ?? picture.steps;
    this.pace = Math.min(500, Math.max(60, 8000 / picture.steps));
    drawCurve(this.find(".curve"), (this.curve = picture.curve));
  }
}
