// The live picture, the figures that matter, and the controls.

import { get, post } from "../api.js";
import { el, fill, whenChanged } from "../dom.js";
import { onEvent, onStatus, status } from "../live.js";
import { health } from "../parts/health.js";
import { navigating } from "../parts/navigating.js";
import { onFrame } from "../parts/perspective.js";
import { labelBoxes, placed, Stage } from "../parts/stage.js";
import { upgrading } from "../parts/upgrading.js";
import { button, card, outcomePill } from "../parts/widgets.js";
import { doing, isSure, jobName, sentence } from "../words.js";

const LABELS_MS = 20000;
const UPGRADES = ["count", "spend"];

function picture(signal) {
  const stage = new Stage(signal, "frame");
  const [boxes, labels] = [stage.layer(), stage.layer()];
  const outline = (found) =>
    fill(boxes, found && [
      el("div.box.bar", { style: placed(found.bar, found.frame_size) }, el("span", "Bar")),
      el("div.box.toggle", { style: placed(found.button, found.frame_size) }, el("span", "Button")),
    ]);
  let fading;
  const label = (look) => {
    clearTimeout(fading);
    fill(labels, look && labelBoxes(onFrame(look, status?.corners)));
    fading = look && setTimeout(label, LABELS_MS);
  };
  get("calibration").then(({ calibration }) => outline(calibration));
  onEvent(signal, "calibration", (found) => (outline(found), label(null)));
  onEvent(signal, "look", (look) => (outline(null), label(look)));
  onEvent(signal, "action", () => label(null));
  return stage.root;
}

function stateOf({ job, last_result: last, alarm, health: checks }) {
  if (job) return [doing(job), job.bar_state ? `Bar: ${sentence(job.bar_state).toLowerCase()}` : job.screen && `On ${job.screen}`];
  if (alarm) return ["Alarm", "The game may still be running"];
  if (checks.some((check) => check.ok === false)) return ["Needs attention", "See Health, below"];
  return ["Ready", last?.state && `Last seen on ${last.state}`];
}

function failuresOf({ job, last_result: last }) {
  if (UPGRADES.includes(job?.do)) return [job.fail_count ?? 0, "So far"];
  if (!UPGRADES.includes(last?.kind)) return ["–"];
  return [last.fail_count, isSure(last) ? `In the last ${jobName(last.kind)}` : "Uncertain"];
}

function attemptsOf({ job, balance }) {
  if (job?.do === "spend" && job.attempts) {
    return [Math.max(job.attempts - (job.attempt_count ?? 0), 0), `Of ${job.attempts}`];
  }
  if (balance === null) return ["–", !job && "Count first"];
  return [balance, balance ? "Ready to spend" : "All spent"];
}

function figure(signal, title, read, kind = "") {
  const [value, remark] = [el("output", { "aria-label": title }), el("span.hint")];
  const draw = whenChanged((big, small) => (fill(value, big), fill(remark, small || "\u00a0")));
  onStatus(signal, (now) => draw(...(now ? read(now) : ["–"])));
  return el(`div.card.figure.${kind}`, el("h2", title), value, remark);
}

function activity(signal) {
  const root = el("div.part");
  const cancel = button("Cancel", () => post("cancel"), "danger.large");
  const draw = whenChanged((origin, last) => {
    if (origin) return fill(root, card("Running", el("p.dim", `Started from the ${origin}.`), cancel));
    const link = last?.run_id && el("a", { href: `#/history/${last.run_id}` }, "Timeline");
    const heading = last && el("div.row", el("b", jobName(last.kind)), outcomePill(last), el("span.grow"), link);
    return fill(root, last && card("Last job", heading, el("p.result", last.message)));
  });
  onStatus(signal, (now) => now && draw(now.job?.origin, now.last_result));
  return root;
}

export function dashboard(signal) {
  const figures = el(
    "div.figures",
    figure(signal, "State", stateOf, "state"),
    figure(signal, "Failures", failuresOf),
    figure(signal, "Attempts left", attemptsOf),
  );
  return el(
    "div.columns.dashboard",
    el("div.stack", figures, picture(signal)),
    el("div.stack", upgrading(signal), activity(signal), navigating(signal), health(signal)),
  );
}
