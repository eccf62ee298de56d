// The devices' health, and the doctor's advice.

import { finishJob } from "../api.js";
import { el, fill, whenChanged } from "../dom.js";
import { onStatus } from "../live.js";
import { sentence } from "../words.js";
import { button, card, note } from "./widgets.js";

const NAMES = { hid: "Keyboard and mouse" };

function finding({ name, ok, detail, fix }) {
  const tone = ok === null ? "dim" : ok ? "good" : "bad";
  const title = el(`b.${ok === false ? "bad" : ""}`, NAMES[name] ?? sentence(name));
  return note(tone, title, el("p.dim", detail), ok === false && el("p.warn", fix));
}

export function health(signal) {
  const list = el("ul.list.notes");
  const examine = button("Run the doctor", async () => {
    const result = await finishJob({ do: "doctor" });
    if (!result.checks.length) throw new Error(result.message);
    fill(list, result.checks.map(finding));
  });
  // The doctor's fuller findings stand until a device's health changes.
  let checks = [];
  const draw = whenChanged(() => fill(list, checks.map(finding)));
  onStatus(signal, (status) => {
    examine.disabled = !status || Boolean(status.job);
    checks = status?.health ?? checks;
    draw(checks.map(({ name, ok, fix }) => [name, ok, fix]));
  });
  const root = card("Health", list, el("div.row", examine));
  root.classList.add("last");
  return root;
}
