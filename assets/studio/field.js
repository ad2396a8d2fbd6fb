// One setting's field: its control, its way back to the default, and what is wrong with it.

import { isLatest, make, offer, state } from "./link.js";
import { Slider } from "./slider.js";

let count = 0;

export class Field {
  #gesture = null;
  #typing = null;
  #sent = new Map(); // the latest text for each key that the field has had
  #refusals = new Map();
  #stated;
  awaited = false; // the server has yet to answer it
  #given = ""; // what the server last gave it

  // `spec` is the server's description. The `look` may add a name, a slider, lines, a box to tick, or options.
  constructor(spec, look = {}) {
    this.spec = spec;
    this.look = look = { tick: spec.kind === "switch" && spec.default !== "", ...look };
    this.key = spec.key;
    const id = `field-${(count += 1)}`;
    const name = look.name ?? spec.key.replace(/^\w+\./, "").replaceAll("_", " ").replace(/^[a-z]{2}/, (two) => two[0].toUpperCase() + two[1]);
    this.input = Object.assign(this.#control(), { id, name: spec.key, title: `${spec.about} (${spec.key})` });
    this.error = make("p", { className: "error", id: `${id}-error`, role: "alert" });
    this.input.setAttribute("aria-describedby", this.error.id);
    this.local = make("small", { hidden: true, title: "This scene states it for itself" }, "this scene");
    this.reset = make("button", { className: "reset quiet", ariaLabel: `Reset ${name}`, title: "Back to the default" }, "↺");
    this.reset.onclick = () => {
      this.#end();
      this.set(null);
      this.#end();
      this.input.focus();
    };
    this.row = make("div", { className: `field ${look.role ?? ""}` }, make("label", { htmlFor: id }, name, this.local));
    this.row.append(this.input, this.reset, ...this.#aids(name), this.error);
    if (!look.name) this.row.append(make("p", { className: "about" }, spec.about));
    this.row.classList.toggle("tall", Boolean(look.lines));

    this.input.onchange = () => this.#entered(true);
    this.input.onblur = () => this.#end();
    this.input.oninput = () => {
      clearTimeout(this.#typing);
      this.#typing = spec.kind === "words" ? setTimeout(() => this.#entered(), 300) : -1;
    };
    this.input.onkeydown = (event) => {
      if (event.key === "Escape") this.forget();
      if (event.key === "Enter" && look.lines && !event.isComposing) {
        event.preventDefault();
        this.finish();
      }
    };
  }

  #control() {
    const { spec, look } = this;
    if (look.tick) return make("input", { type: "checkbox" });
    if (look.options || spec.options.length) return make("select");
    if (look.lines) return make("textarea", { rows: look.lines, dir: "auto" });
    return make("input", { autocomplete: "off", spellcheck: spec.kind === "words", dir: "auto" });
  }

  #aids(name) {
    if (this.spec.kind === "colour") {
      this.swatch = make("input", { type: "color", ariaLabel: `Pick ${name}` });
      this.swatch.oninput = () => this.set((this.input.value = this.swatch.value));
      this.swatch.onchange = () => this.#end();
      return [this.swatch];
    }
    if (!this.look.reach) return [];
    const range = make("input", { type: "range", ariaLabel: name, name: `${this.key} slider` });
    this.slider = new Slider(range, this.look.reach, (value) => this.set((this.input.value = String(value))));
    range.onpointerup = range.onblur = () => setTimeout(() => this.#end());
    return [range];
  }

  #entered(whole = false) {
    const { input, look } = this;
    clearTimeout(this.#typing);
    this.#typing = null;
    if (look.tick) this.set(this.#stated && input.checked === (this.spec.default === "true") ? null : String(input.checked));
    else if (look.lines) this.set(input.value.replace(/\s*\n\s*/g, " "));
    else this.set(input.value.trim() ? input.value : null);
    if (whole) this.#end();
  }

  set(text) {
    this.#gesture ??= crypto.randomUUID();
    this.#refusals.delete(this.key);
    this.#sent.set(this.key, text);
    this.awaited = true;
    offer(this.key, { do: "set", key: this.key, text, gesture: this.#gesture });
  }

  #end() {
    this.#gesture = null;
  }

  // Send what has been typed so far.
  finish() {
    if (this.#typing !== null) this.#entered(true);
  }

  // Give up what has been typed, or refused.
  forget() {
    clearTimeout(this.#typing);
    this.#typing = this.#gesture = null;
    this.#refusals.delete(this.key);
    this.show();
  }

  // A beat's field stands for another beat. A text that was refused waits for its return.
  turnTo(key) {
    this.finish();
    [this.key, this.#gesture, this.awaited] = [key, null, false];
    if (this.#refusals.has(key)) this.input.value = this.#sent.get(key);
  }

  hasSent(key) {
    return this.#sent.has(key);
  }

  get refusedKeys() {
    return [...this.#refusals.keys()];
  }

  refuse(text, key = this.key) {
    if (text) this.#refusals.set(key, text);
    else this.#refusals.delete(key);
    this.show();
  }

  show() {
    if (!state.form) return;
    const { spec, look, input } = this;
    const stated = (this.#stated = state.form.values[this.key]);
    const usual = look.usual?.() ?? state.form.in_use[this.key] ?? spec.default;
    const refusal = this.#refusals.get(this.key);
    const fault = state.fault?.key === this.key ? state.fault : null;
    this.error.textContent = refusal || fault?.text || "";
    this.error.classList.toggle("mild", Boolean(!refusal && fault?.mild));
    input.ariaInvalid = Boolean(this.error.textContent);
    this.local.hidden = !stated?.local || Boolean(look.ofBeat);
    this.reset.disabled = !stated && !refusal;
    this.row.classList.toggle("stated", Boolean(stated));
    this.slider?.show(Number(state.form.in_use[this.key]));
    if (this.swatch && !this.#gesture && usual) this.swatch.value = usual;
    this.awaited &&= !isLatest(state.heard);
    if (this.awaited || refusal || this.#typing !== null || (this.#gesture && !input.options)) return;

    if (look.tick) input.checked = stated ? stated.text === "true" : String(usual) === "true";
    else if (input.options) this.#choose(stated?.text ?? usual);
    else {
      const text = stated?.text ?? (look.lines ? usual : "");
      if (input.value !== text) input.value = text;
      Object.assign(input, { placeholder: look.empty?.() ?? (usual || (spec.example && !look.name ? `e.g. ${spec.example}` : "")), readOnly: Boolean(stated?.locked) });
    }
  }

  #choose(value) {
    const offered = this.look.options?.() ?? this.spec.options.map((option) => [option, option]);
    const options = offered.some(([option]) => option === value) ? offered : [[value, value || "default"], ...offered];
    if (this.#given !== (this.#given = JSON.stringify(options))) {
      this.input.replaceChildren(...options.map(([option, name]) => new Option(name, option)));
    }
    this.input.value = value;
  }
}
