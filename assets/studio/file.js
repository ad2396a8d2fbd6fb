// Saving, undoing, and asking what to do about a file that has changed on disk.

import { finishTyping, forgetTyping, refusedKeys } from "./form.js";
import { byId, on, send, state } from "./link.js";
import { tell } from "./screen.js";

const STATUS = { saved: "saved", changed: "not saved", new: "not written yet" };
const dialog = byId("conflict");

export function save({ overwrite = false, name = null } = {}) {
  finishTyping();
  send({ do: "save", overwrite, name });
}

export function undo(again = false) {
  finishTyping();
  forgetTyping();
  send({ do: again ? "redo" : "undo" });
}

on("file", ({ name, status, undo, redo }) => {
  document.title = `${status === "changed" ? "• " : ""}${name} – seqbayes studio`;
  byId("file-name").textContent = name;
  Object.assign(byId("file-status"), { textContent: STATUS[status], className: status });
  byId("undo").disabled = !undo;
  byId("redo").disabled = !redo;
});

on("conflict", (text) => {
  byId("conflict-text").textContent = text;
  byId("conflict-error").textContent = "";
  byId("other-name").value = state.file.name.replace(/(\.toml)?$/i, "-2.toml");
  if (!dialog.open) dialog.showModal();
});

on("notice", ({ text }) => dialog.open && (byId("conflict-error").textContent = text));

on("saved", (name) => {
  dialog.close();
  const refused = refusedKeys().join(", ");
  tell(`Saved ${name}${refused && `, without your ${refused}`}`, Boolean(refused));
});

byId("save").onclick = () => save();
byId("undo").onclick = () => undo();
byId("redo").onclick = () => undo(true);
byId("overwrite").onclick = () => save({ overwrite: true });
byId("save-as").onclick = () => save({ name: byId("other-name").value.trim() });
byId("other-name").onkeydown = (event) => event.key === "Enter" && byId("save-as").click();
byId("leave").onclick = () => dialog.close();
byId("load").onclick = () => {
  dialog.close();
  forgetTyping();
  send({ do: "load" });
};
addEventListener("focus", () => send({ do: "look" }));
send({ do: "look" });
