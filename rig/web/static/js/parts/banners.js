// What must be seen from every page: the alarm, the job, and a lost connection.

import { post } from "../api.js";
import { el, fill, whenChanged } from "../dom.js";
import { onStatus } from "../live.js";
import { doing } from "../words.js";
import { button } from "./widgets.js";

function summary(status) {
  if (!status) return ["Connecting…", "warn"];
  if (status.job) return [doing(status.job), "busy"];
  return status.health.some((check) => check.ok === false)
    ? ["Needs attention", "bad"]
    : ["Ready", "good"];
}

function showAlarm(alarm) {
  const silence = button("Acknowledge", () => post("acknowledge"));
  const banner = alarm && el("div.banner.alarm", { role: "alert" }, el("p.grow", alarm), silence);
  fill(document.getElementById("banners"), banner);
}

export function showBanners() {
  const link = document.getElementById("link");
  const drawAlarm = whenChanged(showAlarm);
  onStatus(undefined, (status) => {
    const [text, tone] = summary(status);
    fill(link, text).className = `pill ${tone}`;
    if (status) drawAlarm(status.alarm);
  });
}
