// Questions and passing messages.

import { el, fill } from "../dom.js";

const TOAST_MS = { good: 3500, warn: 6000, bad: 9000 };

export function toast(message, tone = "good") {
  const shown = el(`p.toast.${tone}`, { role: tone === "good" ? "status" : "alert" }, message);
  fill(document.getElementById("toasts"), shown);
  setTimeout(() => shown.remove(), TOAST_MS[tone]);
}

/** Whether the user agreed. Unless there is a field, the focus starts on the safe answer. */
export function ask(title, body, yes, kind = "primary") {
  return new Promise((answer) => {
    const finish = (agreed) => {
      dialog.close();
      dialog.remove();
      answer(agreed);
    };
    const dialog = el(
      "dialog",
      { "aria-label": title, onclose: () => finish(false) },
      el(
        "form.part",
        { onsubmit: (event) => (event.preventDefault(), finish(true)) },
        el("h3", title),
        typeof body === "string" ? el("p", body) : body,
        el(
          "div.row.answers",
          el("button", { type: "button", onclick: () => finish(false) }, "Cancel"),
          el(`button.${kind}`, yes),
        ),
      ),
    );
    document.body.append(dialog);
    dialog.showModal();
  });
}

/** The name given, or null. */
export async function askName(title, yes, value = "") {
  const input = el("input", {
    value,
    required: true,
    maxlength: 100,
    autocapitalize: "off",
    "aria-label": "Name",
  });
  const agreed = ask(title, input, yes);
  input.select();
  return (await agreed) ? input.value.trim() : null;
}
