// The rig's status and events. A hidden tab lets go of its stream, and costs the rig nothing.

const RETRY_MS = 2000;
const SILENCE_MS = 15000;

const listeners = new EventTarget();
let stream = null;
let timer = null;

/** Null while the rig is out of reach, so that nothing stale passes for live. */
export let status = null;

export function onEvent(signal, kind, listener) {
  listeners.addEventListener(kind, (event) => listener(event.detail), { signal });
}

export function onStatus(signal, listener) {
  onEvent(signal, "status", listener);
  listener(status);
}

function tell(kind, data) {
  if (kind === "status") status = data;
  listeners.dispatchEvent(new CustomEvent(kind, { detail: data }));
}

function retryIn(ms) {
  clearTimeout(timer);
  timer = setTimeout(connect, ms);
}

export function connect() {
  stream?.close();
  clearTimeout(timer);
  tell("status", null);
  if (document.hidden) return;
  stream = new EventSource("api/events");
  retryIn(SILENCE_MS);
  stream.onmessage = (message) => {
    retryIn(SILENCE_MS);
    const { kind, data } = JSON.parse(message.data);
    tell(kind, data);
  };
  stream.onerror = () => {
    stream.close();
    tell("status", null);
    retryIn(RETRY_MS);
  };
}

document.addEventListener("visibilitychange", connect);
