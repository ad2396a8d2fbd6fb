// The form: the few settings that matter most, those of the beat on show, and then all the rest of the schema.

import { Field } from "./field.js";
import { byId, make, on, state } from "./link.js";
import { tell } from "./screen.js";

const stated = (key) => state.form.values[key]?.text;
const columns = () => [["", "Choose…"], ...state.form.columns];
const typed = () => (stated("data.points") ? "typed" : "");
const sources = () => [["", "Generated"], ...(typed() ? [["typed", "Typed points"]] : []), ...state.form.files.map((name) => [name, name])];
const none = () => (state.beat?.seconds === 0 ? "Skipped" : "None");
const ofBeat = (look) => ({ ...look, ofBeat: true });

const FIRST = {
  model: {
    "model.alpha": { name: "Prior precision α", reach: 2.5, role: "prior" },
    "model.noise_sd": { name: "Noise s.d.", reach: 1.3, role: "likelihood" },
    "model.basis": { name: "Basis" },
    "model.size": { name: "Weights M" },
  },
  data: {
    "data.file": { name: "From", options: sources, usual: typed },
    "data.x": { name: "Column x", options: columns },
    "data.t": { name: "Column t", options: columns },
    "data.n": { name: "How many" },
    "data.order": { name: "Order" },
  },
  beat: {
    "captions.*": ofBeat({ name: "Caption", lines: 2, usual: () => state.beat?.caption ?? "", empty: none }),
    "beats.*.notes": ofBeat({ name: "Notes", lines: 2, usual: () => state.beat?.notes ?? "", empty: none }),
    "beats.*.say": ofBeat({ name: "Speech", lines: 2, usual: () => state.beat?.say ?? "", empty: none }),
    "beats.*.skip": ofBeat({ name: "Skip it", tick: true, usual: () => !state.outdated && state.beat?.seconds === 0 }),
    "beats.*.hold": ofBeat({ name: "Hold (s)", empty: () => "0" }),
    "beats.*.speed": ofBeat({ name: "Speed", empty: () => "1" }),
    "beats.*.stop": ofBeat({ name: "Ends slide" }),
    "beats.*.audio": ofBeat({ name: "Recording", empty: () => "A file in the folder" }),
  },
};

const TITLES = { "": "Title, language and theme", model: "More on the model", data: "More on the data", colors: "Colours" };

const fields = [];
const fieldOf = (key) => fields.find((field) => field.key === key);
const senderOf = (key) => fields.find((field) => field.hasSent(key));

export const refusedKeys = () => fields.flatMap((field) => field.refusedKeys);
export const finishTyping = () => fields.forEach((field) => field.finish());
export const forgetTyping = () => fields.forEach((field) => field.forget());

function add(parent, spec, look) {
  fields.push(new Field(spec, look));
  parent.append(fields.at(-1).row);
}

on("schema", ({ sections, fields: specs, uploads }) => {
  const rest = new Map(specs.map((spec) => [spec.key, spec]));
  for (const [group, looks] of Object.entries(FIRST)) {
    for (const [key, look] of Object.entries(looks)) {
      add(byId(group), rest.get(key), look);
      rest.delete(key);
    }
  }
  for (const [name, group] of Map.groupBy(rest.values(), (spec) => spec.key.match(/^(\w+)\./)?.[1] ?? "")) {
    const title = TITLES[name] ?? name[0].toUpperCase() + name.slice(1);
    const section = make("details", { className: "more" }, make("summary", { title: sections[name] ?? "" }, make("h2", {}, title)));
    for (const spec of group) add(section, spec);
    byId("form").append(section);
  }

  const picker = make("input", { type: "file", id: "upload", accept: uploads.join(), hidden: true });
  const button = make("button", { id: "add-file", ariaLabel: "Add a data file", title: "Add a data file, or drop one on the page. It is copied into the lecture’s folder" }, "Add…");
  button.onclick = () => picker.click();
  picker.onchange = () => upload(picker.files[0]).finally(() => (picker.value = ""));
  fieldOf("data.file").reset.replaceWith(button, picker);
  fieldOf("data.file").row.classList.add("source");
});

async function upload(file) {
  const field = fieldOf("data.file");
  if (!file) return;
  if (file.size > state.schema.largest) return field.refuse(`${file.name} is larger than the limit, ${state.schema.largest / 1e6} MB.`);
  try {
    const answer = await fetch(`upload?${new URLSearchParams({ name: file.name })}`, { method: "POST", body: file });
    const { name, refusal } = await answer.json();
    if (refusal) return field.refuse(refusal);
    field.set(name);
    field.forget();
  } catch {
    field.refuse(`${file.name} could not be read.`);
  }
}

addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  upload(event.dataTransfer.files[0]);
});

function reveal(field) {
  if (!field || field.row.contains(document.activeElement)) return;
  field.row.closest("details").open = true;
  field.row.scrollIntoView({ block: "nearest" });
}

on("beat", (beat) => {
  byId("beat-id").textContent = beat.id;
  for (const field of fields.filter((field) => field.look.ofBeat)) {
    const key = field.spec.key.replace("*", beat.id);
    if (key !== field.key) field.turnTo(key);
  }
});

on("heard", () => fields.forEach((field) => field.awaited && field.show()));
on("form fault beat outdated", () => {
  if (!state.form) return;
  for (const field of fields) field.show();
  for (const { spec, row } of fields) row.hidden = spec.of_file && !stated("data.file") && !stated(spec.key);
  byId("beat").inert = !state.beat;
});

on("fault", (fault) => {
  const field = fieldOf(fault?.key);
  const words = [state.colors && "This is the last good picture.", !field && fault?.text];
  Object.assign(byId("stale"), { hidden: !fault || !words.some(Boolean), textContent: words.filter(Boolean).join(" ") });
  reveal(field);
});
on("refused", ({ key, text }) => {
  senderOf(key)?.refuse(text, key);
  if (!fieldOf(key)) tell(`${text} Your text waits in that beat’s field.`, true);
});
on("accepted", (key) => senderOf(key)?.refuse("", key));
addEventListener("beforeunload", (event) => refusedKeys().length && event.preventDefault()); // only this page has them
on("remarks", (remarks) => byId("remarks").replaceChildren(...remarks.map((text) => make("details", {}, make("summary", {}, text)))));
