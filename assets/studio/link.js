// The connection to the server: what it has said, and what it is told.

export const state = {};
const listeners = [];
const socket = new WebSocket(new URL("link", location.href.replace(/^http/, "ws")));
socket.binaryType = "arraybuffer";
const early = [];
let sent = 0;
let offered = null;
let showing = Promise.resolve();

export const byId = (id) => document.getElementById(id);

// Text only ever becomes a text node, so nothing in it is markup.
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function on(names, listener) {
  listeners.push([names.split(" "), listener]);
}

export function emit(news) {
  Object.assign(state, news);
  for (const [names, listener] of listeners) if (names.some((name) => name in news)) listener(news[names[0]]);
}

function post(message) {
  if (socket.readyState === WebSocket.CONNECTING) early.push(message);
  else if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

function flush() {
  if (offered) {
    sent += 1;
    post(offered.message);
    offered = null;
  }
}

export function send(message) {
  offer(null, message);
  flush();
}

// While the server is busy, only the latest message of a kind waits. The others are never sent.
export function offer(kind, message) {
  if (offered?.kind !== kind) flush();
  offered = { kind, message };
  emit({ asking: true });
  if ((state.heard ?? 0) >= sent) flush();
}

// Whether the server, having heard so many messages, knows of all that has been asked for.
export const isLatest = (heard) => heard === sent && !offered;

socket.onopen = () => early.splice(0).forEach(post);
socket.onclose = () => emit({ stopped: true });
socket.onmessage = ({ data }) => {
  if (typeof data === "string") emit(JSON.parse(data));
  else showing = showing.then(() => show(new Uint8Array(data))).catch(reportError);
};

// The server draws the next picture while this one is decoded, and no more than that.
async function show(bytes) {
  post({ do: "shown" });
  const end = bytes.indexOf(10);
  const image = await createImageBitmap(new Blob([bytes.subarray(end + 1)]));
  emit({ picture: { ...JSON.parse(new TextDecoder().decode(bytes.subarray(0, end))), image } });
  image.close();
}

on("heard", (heard) => heard >= sent && flush());
