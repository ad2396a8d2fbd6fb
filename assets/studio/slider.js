// A slider for a positive number, on a scale of ratios.

export class Slider {
  #input;
  #low = -1;
  #high = 1;
  #placed = false;
  #held = false;

  // It reaches so many powers of ten either way from the first value, and from any that falls outside.
  constructor(input, reach, changed) {
    Object.assign((this.#input = input), { min: 0, max: 100, step: 1 });
    this.reach = reach;
    input.oninput = () => {
      const value = Number((10 ** (this.#low + (input.value / 100) * (this.#high - this.#low))).toPrecision(2));
      input.ariaValueText = value;
      changed(value);
    };
    input.addEventListener("pointerdown", () => (this.#held = true));
    input.addEventListener("keydown", () => (this.#held = true));
    for (const name of ["pointerup", "pointercancel", "keyup"]) addEventListener(name, () => (this.#held = false));
  }

  show(value) {
    if (this.#held || !(value > 0)) return;
    const power = Math.log10(value);
    if (!(this.#placed && this.#low - 0.03 <= power && power <= this.#high + 0.03)) {
      [this.#low, this.#high] = [power - this.reach, power + this.reach];
      this.#placed = true;
    }
    this.#input.value = (100 * (power - this.#low)) / (this.#high - this.#low);
    this.#input.ariaValueText = value;
  }
}
