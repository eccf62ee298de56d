// What teach mode has learnt so far.

import { el, fill, whenChanged } from "../dom.js";
import { spaced } from "../words.js";
import { graphView } from "./graph.js";
import { button, card, note } from "./widgets.js";

function screenRow({ name, identifiers, role }, current, rename) {
  return el(
    "li",
    el(
      "div.grow",
      el(`b.${name === current ? "good" : ""}`, name),
      role && [" ", el("span.chip.dim", role)],
      el("p.hint", identifiers.join(" · ")),
    ),
    button("Rename", () => rename(name), "small", { "aria-label": `Rename ${name}` }),
  );
}

export function lesson(rename) {
  const graph = graphView("Screens appear here as you visit them.", null);
  const [screens, warnings, numbers] = [el("ul.list.screens"), el("ul.list.notes"), el("div.row")];
  const toCheck = card("To check", warnings);
  const drawScreens = whenChanged((all, current) =>
    fill(
      screens,
      all.map((each) => screenRow(each, current, rename)),
    ),
  );

  function draw({
    screens: all = [],
    edges = [],
    state,
    numbers: read = [],
    warnings: doubts = [],
  }) {
    const names = all.map(({ name }) => name);
    graph.draw({
      names,
      edges,
      home: all.find(({ role }) => role === "home")?.name,
      current: state,
    });
    drawScreens(
      all.map(({ name, identifiers, role }) => ({ name, identifiers, role })),
      state,
    );
    fill(
      numbers,
      read.map(({ name, value }) => el("span.chip", `${spaced(name)}: `, el("b", value))),
    );
    fill(
      warnings,
      doubts.map((text) => note("warn", text)),
    );
    toCheck.hidden = !doubts.length;
  }

  return {
    draw,
    numbers,
    graph: el("div.last", card("Graph so far", graph.root)),
    cards: [card("Screens", screens), toCheck],
  };
}
