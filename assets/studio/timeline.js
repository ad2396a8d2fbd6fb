// The scenes and beats, the place in them, and playing. A place is a beat and a share of it, so it outlasts a change.

import { byId, emit, make, offer, on, state } from "./link.js";

let beats = [];
let at = 0;
let share = 1;
let total = 0;
let playing = null; // the time of the latest frame
let cards = [];

const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
const clamp = (value, most) => Math.min(Math.max(value, 0), most);
const time = () => beats[at].start + share * beats[at].seconds;

function go(index, part = 1) {
  if (!beats.length) return;
  const before = cards[at];
  [at, share] = [clamp(index, beats.length - 1), part];
  offer("show", { do: "show", scene: beats[at].scene, beat: beats[at].id, share });
  if (before !== cards[at] && before.contains(document.activeElement)) cards[at].focus({ preventScroll: true });
  mark(before !== cards[at]);
}

function mark(follow) {
  const beat = beats[at];
  if (state.beat !== beat) {
    cards.forEach((card, index) => Object.assign(card, { ariaCurrent: index === at || null, tabIndex: index === at ? 0 : -1 }));
    [...byId("scenes").children].forEach((part, index) => part.classList.toggle("current", index === beat.scene));
    byId("skipped").hidden = beat.seconds > 0;
    byId("canvas").ariaLabel = beat.caption || beat.id;
    emit({ beat });
  }
  if (follow && !byId("beats").matches(":active")) {
    const strip = byId("beats");
    strip.scrollLeft = cards[at].offsetLeft - (strip.clientWidth - cards[at].offsetWidth) / 2;
  }
  cards[at].style.setProperty("--share", share);
  byId("clock").textContent = `${clock(time())} / ${clock(total)}`;
  Object.assign(byId("scrub"), { max: total, value: time(), ariaValueText: `${clock(time())}, ${beat.id}` });
}

function seek(seconds) {
  const index = beats.findLastIndex((beat) => beat.seconds && beat.start <= Math.max(seconds, 0));
  if (index >= 0) go(index, clamp((seconds - beats[index].start) / beats[index].seconds, 1));
}

function advance(now) {
  if (playing === null) return;
  seek(time() + clamp(now - playing, 250) / 1000);
  playing = now;
  if (time() >= total - 1e-6) play(false);
  else playing !== null && (frame = requestAnimationFrame(advance));
}

let frame;
export function play(on = playing === null) {
  cancelAnimationFrame(frame);
  playing = on && beats.length ? performance.now() : null;
  byId("play").ariaLabel = playing === null ? "Play" : "Pause";
  if (playing === null) return;
  if (share === 1) go(at, 0); // a beat that has been picked is shown at its end
  frame = requestAnimationFrame(advance);
}

export function step(count) {
  play(false);
  go(at + count);
}

export const skip = (seconds) => beats.length && seek(time() + seconds);

export function stepScene(count) {
  const index = beats.findIndex((beat) => beat.scene === beats[at].scene + count);
  if (index >= 0) step(index - at);
}

function card(beat, index) {
  const [scene, name] = beat.id.split(".");
  const title = make("b", {}, beat.first ? make("i", {}, `${scene}.`) : "", name);
  const element = make("button", { title: beat.id }, title, make("span", { dir: "auto" }, beat.seconds ? beat.caption : "skipped"));
  element.dataset.beat = beat.id;
  element.classList.toggle("skipped", !beat.seconds);
  element.classList.toggle("first", beat.first);
  element.style.setProperty("--seconds", beat.seconds);
  element.onclick = () => scrubbed || step(index - at);
  return element;
}

on("outline", (scenes) => {
  if (!scenes.length) return;
  const earlier = beats.slice(0, at + 1).map((beat) => beat.id);
  const place = cards[at]?.offsetLeft;
  const focused = byId("beats").contains(document.activeElement);
  total = 0;
  beats = scenes.flatMap((scene, index) =>
    scene.beats.map((beat, k) => ({ ...beat, scene: index, first: !k, start: (total += beat.seconds) - beat.seconds })),
  );
  byId("scenes").replaceChildren(
    ...scenes.map((scene) => {
      const part = make("div", {}, make("span", {}, scene.id));
      part.style.flexGrow = scene.beats.reduce((sum, beat) => sum + beat.seconds, 0);
      return part;
    }),
  );
  byId("beats").replaceChildren(...(cards = beats.map(card)));
  const id = earlier.findLast((id) => beats.some((beat) => beat.id === id));
  at = beats.findIndex((beat) => (id ? beat.id === id : beat.seconds));
  if (id && id === earlier.at(-1)) mark(cards[at].offsetLeft !== place);
  else go(at);
  if (focused) cards[at].focus({ preventScroll: true });
});

// A click shows the end of a beat, and a drag every moment on the way.
let pressed = null;
let scrubbed = false;
byId("beats").onpointerdown = (event) => {
  scrubbed = false;
  pressed = event.pointerType !== "touch" && event.target.closest("button") ? event.clientX : null;
};
addEventListener("pointermove", ({ clientX }) => {
  if (pressed === null || !(scrubbed ||= Math.abs(clientX - pressed) > 4)) return;
  const index = Math.max(cards.findLastIndex((card) => card.getBoundingClientRect().left <= clientX), 0);
  const { left, width } = cards[index].getBoundingClientRect();
  play(false);
  go(index, clamp((clientX - left) / width, 1));
});
addEventListener("pointerup", () => {
  pressed = null;
  setTimeout(() => (scrubbed = false));
});
byId("beats").addEventListener("wheel", (event) => event.deltaX || (byId("beats").scrollLeft += event.deltaY), { passive: true });

byId("scrub").oninput = ({ target }) => seek(target.valueAsNumber);
byId("play").onclick = () => play();
byId("previous").onclick = () => step(-1);
byId("next").onclick = () => step(1);
byId("beat").addEventListener("focusin", () => play(false)); // or her words would go to the beats that follow
on("outdated", (outdated) => (byId("beats").ariaBusy = outdated));
on("view stopped", () => play(false));
