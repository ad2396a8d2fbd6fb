// The live view. It only tells the server where the pointer is and what is pressed; the picture is drawn there.

import { byId, offer, on, send, state } from "./link.js";
import { toggleFullScreen } from "./screen.js";
import { Slider } from "./slider.js";

const surface = byId("surface");
const crosshair = byId("crosshair");
const STEP = 8; // pixels of the 1920 × 1080 frame
let at = null; // as shares of the picture's width and height
let announcing;

const act = (act, more = {}) => send({ do: "live", act, ...more });
const steer = (act, more) => offer(act + Object.keys(more), { do: "live", act, ...more });

function place({ clientX, clientY }) {
  const { left, top, width, height } = surface.getBoundingClientRect();
  crosshair.hidden = true;
  return (at = [(clientX - left) / width, (clientY - top) / height]);
}

surface.onpointermove = (event) => steer("point", { at: place(event) });
surface.onpointerleave = () => act("point", { at: (at = null) });
surface.onpointerup = surface.onpointercancel = () => act("release");
surface.oncontextmenu = (event) => event.preventDefault();
surface.onpointerdown = (event) => {
  if (event.button === 2) {
    act("point", { at: place(event) });
    act("remove", { pointed: true });
  } else if (event.button === 0) {
    surface.setPointerCapture(event.pointerId);
    act("press", { at: place(event) });
  }
};

export function arrow(across, down, { shiftKey, repeat }) {
  const pace = STEP * (repeat ? 2 : 1);
  if (shiftKey) {
    crosshair.hidden = true;
    return act("nudge", { by: [across * pace, down * pace] });
  }
  const [u, v] = at ?? state.live?.middle ?? [0.5, 0.5];
  at = [u + (across * pace) / 1920, v + (down * pace) / 1080].map((share) => Math.min(Math.max(share, 0), 1));
  Object.assign(crosshair.style, { left: `${100 * at[0]}%`, top: `${100 * at[1]}%` });
  crosshair.hidden = false;
  steer("point", { at });
}

export const KEYS = {
  Enter() {
    act("press", { at: (at ??= state.live.middle) });
    act("release");
  },
  ",": () => act("choose", { step: -1 }),
  ".": () => act("choose", { step: 1 }),
  Escape: () => act("drop"),
  Delete: () => act("remove", { pointed: false }),
  Backspace: () => KEYS.Delete(),
  c: () => act("restart", { empty: true }),
  r: () => act("restart", { empty: false }),
  s: () => act("shadow", { on: !state.live.shadow }),
};
export const undo = () => act("undo");

const precision = new Slider(byId("live-precision"), 2.5, (precision) => steer("tune", { precision }));
const noise = new Slider(byId("live-noise"), 1.3, (noise) => steer("tune", { noise }));

on("live", (live) => {
  surface.style.cursor = live.pointer;
  precision.show(live.precision);
  noise.show(live.noise);
  byId("precision-name").textContent = live.alpha ? "Prior precision α" : "Prior precision ×";
  byId("precision-value").textContent = live.precision;
  byId("noise-value").textContent = live.noise;
  byId("shadow").ariaPressed = live.shadow;
  byId("remove").disabled = !live.chosen;
  byId("take-back").disabled = !live.undo;
  clearTimeout(announcing);
  announcing = setTimeout(() => byId("said").textContent === live.said || (byId("said").textContent = live.said), 200);
});

on("view", (view) => view === "live" && surface.focus({ focusVisible: false }));

byId("shadow").onclick = KEYS.s;
byId("remove").onclick = KEYS.Delete;
byId("take-back").onclick = undo;
byId("clear").onclick = KEYS.c;
byId("restore").onclick = KEYS.r;
byId("keep").onclick = () => send({ do: "keep" });
byId("full").onclick = toggleFullScreen;
