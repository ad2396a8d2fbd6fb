// Starts the page, and gives each key its meaning.

import { save, undo } from "./file.js";
import { byId, state } from "./link.js";
import * as live from "./live.js";
import "./render.js";
import { switchTo, toggleFullScreen } from "./screen.js";
import { play, skip, step, stepScene } from "./timeline.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const EVERYWHERE = {
  l: () => switchTo(state.view === "live" ? "prepare" : "live"),
  f: toggleFullScreen,
  "?": () => byId("keys").showModal(),
};
const PREPARE = {
  " ": () => play(),
  PageUp: () => stepScene(-1),
  PageDown: () => stepScene(1),
  Home: () => step(-Infinity),
  End: () => step(Infinity),
};

// A control keeps the keys that it uses itself.
function meaning(event) {
  const { target, shiftKey } = event;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const typing = target.matches("textarea, select, input:not([type=range], [type=checkbox])");
  if (document.querySelector("dialog[open]") || event.altKey) return null;
  if (event.ctrlKey || event.metaKey) {
    if (key === "s") return save;
    if (typing && !target.matches("select")) return null;
    if (key === "z" && state.view === "live") return live.undo;
    return { z: () => undo(shiftKey), y: () => undo(true) }[key];
  }
  if (typing) return null;
  const pressable = target.matches("button, summary, a, [type=checkbox]") && !target.closest("#beats");
  if (pressable && (key === " " || key === "Enter")) return null;
  if ((target.matches("[type=range]:not(#scrub)") || target.closest("#form, #render")) && key.length > 1) return null;
  const [across, down] = ARROWS[key] ?? [];
  if (state.view === "live") return key in ARROWS ? () => live.arrow(across, down, event) : (EVERYWHERE[key] ?? live.KEYS[key]);
  return across ? () => (shiftKey ? skip(across) : step(across)) : (EVERYWHERE[key] ?? PREPARE[key]);
}

addEventListener("keydown", (event) => {
  const action = meaning(event);
  if (action) {
    event.preventDefault();
    action();
  }
});

byId("to-prepare").onclick = () => switchTo("prepare");
byId("to-live").onclick = () => switchTo("live");
byId("help").onclick = EVERYWHERE["?"];
byId("close-keys").onclick = () => byId("keys").close();
switchTo(location.hash === "#live" ? "live" : "prepare");
