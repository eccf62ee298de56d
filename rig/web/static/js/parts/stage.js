// The PC's picture, with layers to draw on.

import { el, percent, sleep } from "../dom.js";

const RETRY_MS = 700;
const STALE_MS = 6000;

/** `[x, y, width, height]` in a picture of `size`, as a style. */
export function placed([x, y, width, height], [across, down]) {
  return {
    left: percent(x / across),
    top: percent(y / down),
    width: percent(width / across),
    height: percent(height / down),
  };
}

export const labelBoxes = ({ elements, size }) =>
  elements.map(({ text, box }) => el("div.box.label", { title: text, style: placed(box, size) }));

/** Where an event is on an element, in fractions. */
export function fractionsOf(event, element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [(event.clientX - left) / width, (event.clientY - top) / height];
}

export class Stage {
  #notice = el("p.notice", "Waiting for the picture…");
  #frozen = false;
  image = el("img", { alt: "The PC's screen", draggable: "false" });
  root = el("div.stage.blind", this.image, this.#notice);

  /** `view` is "frame", or "screen" for a camera's picture made straight. */
  constructor(signal, view) {
    this.#follow(signal, view);
  }

  layer(kind = "") {
    return this.root.appendChild(el(`div.layer.${kind}`));
  }

  /** Shows a still in place of the live picture, or with null goes live again. */
  freeze(base64) {
    this.#frozen = Boolean(base64);
    if (base64) this.#show(`data:image/jpeg;base64,${base64}`);
  }

  /** Asks for a picture only when the last is on show, so a slow link skips frames. */
  async #follow(signal, view) {
    while (!signal.aborted) {
      if (document.hidden || this.#frozen || !(await this.#fetch(view))) await sleep(RETRY_MS);
    }
    URL.revokeObjectURL(this.image.src);
  }

  async #fetch(view) {
    let problem = "The rig does not answer.";
    try {
      const response = await fetch(`api/picture?view=${view}`, {
        signal: AbortSignal.timeout(STALE_MS),
      });
      if (response.ok) {
        const picture = await response.blob();
        if (!this.#frozen) this.#show(URL.createObjectURL(picture));
        await this.image.decode().catch(() => {});
        return true;
      }
      problem = (await response.json()).message;
    } catch {
      // An old picture must not pass for a live one, whatever went wrong.
    }
    this.#notice.textContent = problem;
    this.root.classList.toggle("blind", !this.#frozen);
    return false;
  }

  #show(url) {
    URL.revokeObjectURL(this.image.src);
    this.image.src = url;
    this.root.classList.remove("blind");
  }
}
