// The picture, the page's colours, and what is said over the picture.

import { byId, emit, isLatest, on, send, state } from "./link.js";

const canvas = byId("canvas");
const pen = canvas.getContext("2d", { alpha: false });
let asked = "";
let fading;

export function tell(text, bad = false) {
  Object.assign(byId("notice"), { textContent: text, className: bad ? "bad" : "" });
  clearTimeout(fading);
  fading = setTimeout(() => (byId("notice").textContent = ""), 3000 + 60 * text.length);
}

function ask() {
  const height = Math.round(byId("picture").clientHeight * devicePixelRatio);
  const message = { do: "view", view: document.hidden ? "hidden" : state.view, height };
  if (asked !== (asked = JSON.stringify(message))) send(message);
}

export function switchTo(view) {
  document.body.dataset.view = view;
  byId("to-prepare").ariaPressed = view === "prepare";
  byId("to-live").ariaPressed = view === "live";
  history.replaceState(null, "", view === "live" ? "#live" : location.pathname);
  canvas.ariaHidden = view === "live";
  emit({ view });
  ask();
}

export function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen().catch(() => tell("This browser does not allow full screen.", true));
}

on("picture", ({ image, view }) => {
  if (view !== state.view) return;
  if (canvas.width !== image.width || canvas.height !== image.height) {
    Object.assign(canvas, { width: image.width, height: image.height });
  }
  pen.drawImage(image, 0, 0);
  canvas.hidden = false;
});

on("picture asking heard final", () => (canvas.ariaBusy = !isLatest(state.heard) || state.final !== (state.picture?.number ?? 0)));

on("aspect", (aspect) => aspect && byId("screen").style.setProperty("--aspect", aspect));

on("colors", (colors) => {
  if (!colors) return;
  const { style } = document.documentElement;
  const brightness = (color) => color.match(/\w\w/g).reduce((sum, part, k) => sum + [0.2, 0.7, 0.1][k] * parseInt(part, 16), 0);
  const apart = (ink) => ["background", "panel"].every((ground) => Math.abs(brightness(colors[ink]) - brightness(colors[ground])) > 70);
  // Colours in which the controls could not be read are only for the picture.
  const legible = ["text", "muted", "posterior", "truth"].every(apart);
  for (const [name, color] of Object.entries(colors)) style.setProperty(`--${name}`, legible ? color : "");
  style.colorScheme = legible && brightness(colors.background) > brightness(colors.text) ? "light" : "dark";
});

on("accepted", () => byId("notice").className && tell(""));
on("notice", ({ text, bad }) => byId("conflict").open || tell(text, bad));

on("stopped", () => {
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
  byId("stopped-unsaved").hidden = state.file?.status !== "changed";
  byId("stopped").showModal();
});

new ResizeObserver(() => state.view && ask()).observe(byId("picture"));
document.addEventListener("visibilitychange", ask);
byId("retry").onclick = () => location.reload();
