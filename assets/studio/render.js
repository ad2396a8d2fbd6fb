// Starting a render, its progress, and links to what it has made.

import { finishTyping } from "./form.js";
import { byId, make, on, send, state } from "./link.js";

const FORMATS = {
  mp4: "Film, MP4",
  html: "Deck for a browser",
  pptx: "PowerPoint",
  pdf: "PDF of each step",
  handout: "Handout",
  gif: "GIFs",
  clips: "A clip for each beat",
};
const STAGES = {
  starting: "Starting…",
  speaking: "Speaking…",
  drawing: "Drawing…",
  writing: "Writing the files…",
  cancelled: "Cancelled. The next render resumes from the finished beats.",
  failed: "The render has failed.",
};

on("schema", ({ formats, quality }) => {
  for (const value of formats) {
    const always = value === "mp4";
    const box = make("input", { type: "checkbox", value, checked: always, disabled: always });
    byId("formats").append(make("label", {}, box, FORMATS[value] ?? value));
  }
  byId("quality").value = quality;
});

function links(files) {
  const link = (name) => {
    const href = `results/${name.split("/").map(encodeURIComponent).join("/")}`;
    return make("li", {}, make("a", { href, target: "_blank" }, name));
  };
  return [...Map.groupBy(files, (name) => name.match(/.*\//)?.[0] ?? name)].map(([folder, names]) =>
    folder.endsWith("/") ? make("li", {}, make("details", {}, make("summary", {}, folder), make("ul", {}, ...names.map(link)))) : link(folder),
  );
}

on("render", (report) => {
  if (!report) return;
  const { stage, share, files = [], messages = [], folder } = report;
  const running = !["done", "failed", "cancelled"].includes(stage);
  const focused = document.activeElement === byId(running ? "start" : "cancel");
  byId("start").hidden = running;
  byId("cancel").hidden = byId("progress").hidden = !running;
  if (focused) byId(running ? "cancel" : "start").focus();
  const measured = stage === "speaking" || stage === "drawing";
  if (measured) byId("progress").value = share;
  else byId("progress").removeAttribute("value");
  byId("open-render").textContent = running ? `Rendering${measured ? ` ${Math.floor(100 * share)}%` : "…"}` : "Render…";
  const text = STAGES[stage] ?? `Done. The files are in ${folder}`;
  if (byId("stage").textContent !== text) byId("stage").textContent = text;
  byId("results").replaceChildren(...links(files.filter((name) => !name.endsWith(".json"))));
  byId("render-messages").replaceChildren(...messages.map((message) => make("li", {}, message)));
  byId("render-messages").className = stage === "failed" ? "error" : "";
  if (wasRunning && !running && state.view === "prepare" && !document.activeElement.closest("#form")) byId("render").showPopover();
  wasRunning = running;
});
let wasRunning = false;

byId("start").onclick = () => {
  finishTyping();
  const formats = [...byId("formats").querySelectorAll(":checked")].map((box) => box.value);
  send({ do: "render", formats, quality: byId("quality").value });
};
byId("cancel").onclick = () => send({ do: "cancel" });
