// A game's graph: drawn, checked, edited and saved.

import { get } from "../api.js";
import { el, fill } from "../dom.js";
import { onEvent, status } from "../live.js";
import { ask, askName, toast } from "../parts/dialogs.js";
import { draft } from "../parts/draft.js";
import { graphView } from "../parts/graph.js";
import { inspector } from "../parts/inspector.js";
import { button, card, diffView, guarded, lastGame, note, offer } from "../parts/widgets.js";
import { workbench } from "../parts/workbench.js";

const TYPING_MS = 600;

const mayDiscard = async () =>
  !draft.dirty ||
  ask("Discard your changes?", `${draft.file.name} has not been saved.`, "Discard", "danger");

async function save() {
  await draft.settled;
  const { name, bundled, diff } = draft.file;
  const where =
    bundled && el("p.hint", "The bundled file stays as it is. Your own copy takes its place.");
  if (!(await ask(`Save ${name}?`, [diffView(diff), where], "Save"))) return;
  await draft.save();
  lastGame.set(name);
  toast(`Saved ${name}.`);
}

function toolbar(signal, onSwitch) {
  const games = el("select.games", { "aria-label": "Game" });
  let names = [];

  async function open() {
    const name = games.value;
    games.value = draft.file?.name;
    if (!(await mayDiscard())) return;
    await draft.open(name);
    lastGame.set(name);
    onSwitch();
  }

  async function create() {
    const name = (await mayDiscard()) && (await askName("Name the new game", "Create"));
    if (!name) return;
    if ((await get("games")).games.includes(name))
      throw new Error(`There is a game called ${name} already.`);
    await draft.create(name);
    onSwitch();
  }

  function draw() {
    if (draft.file) offer(games, [...new Set([...names, draft.file.name])], draft.file.name);
    undo.disabled = !draft.canUndo;
    keep.disabled = !draft.dirty;
  }

  const [undo, keep] = [button("Undo", () => draft.undo()), button("Save", save, "primary")];
  games.addEventListener("change", guarded(open));
  draft.addEventListener("change", draw, { signal });
  draw();
  const load = guarded(async () => {
    offer(games, (names = (await get("games")).games), lastGame.get());
    await (draft.dirty ? draw() : draft.open(games.value));
  });
  load();
  // The rig refuses to open a file during a Count or Spend.
  onEvent(signal, "sequence_finished", () => draft.file || load());
  return el("div.row.fields", games, button("New", create, "pushing"), undo, keep);
}

function findings({ findings: { errors, warnings } }) {
  const all = [
    ...errors.map((text) => note("bad", text)),
    ...warnings.map((text) => note("warn", text)),
  ];
  return all.length ? all : note("good", "No problems found.");
}

export function editor(signal) {
  let current = status?.job?.screen ?? null;
  let selected = null;
  const select = (name) => ((selected = name), drawGraph());
  const light = (state) => ((current = state), (selected = state ?? selected), drawGraph());
  const bench = workbench(signal, light);
  const graph = graphView(
    "No graph to draw. Read the screen and make a state, or see the findings.",
    select,
  );
  const [details, notes] = [el("div.part"), el("ul.list.notes")];
  const text = el("textarea", {
    rows: 18,
    spellcheck: "false",
    wrap: "off",
    "aria-label": "The file's text",
  });

  function drawGraph() {
    const names = draft.stateNames;
    const { edges = [], home } = draft.file?.graph ?? {};
    if (!names.includes(selected)) selected = home;
    graph.draw({ names, edges, home, current, selected });
    fill(details, selected && inspector(selected, bench.attempt, select));
  }

  function draw() {
    drawGraph();
    fill(notes, findings(draft.file));
    if (document.activeElement !== text) text.value = draft.file.text;
  }

  let typing;
  const takeText = () => (clearTimeout(typing), draft.rewrite(text.value));
  text.addEventListener(
    "input",
    () => (clearTimeout(typing), (typing = setTimeout(takeText, TYPING_MS))),
  );
  text.addEventListener("change", takeText);
  draft.addEventListener("change", draw, { signal });
  onEvent(signal, "look", ({ state }) => status?.job?.game && light(state));
  if (draft.dirty) draw();
  const source = el("details.card", el("summary", "Edit as YAML"), text);
  return el(
    "div.stack",
    toolbar(signal, bench.forget),
    el(
      "div.columns.even",
      bench.root,
      el("div.stack", card("Graph", graph.root), details, card("Findings", notes), source),
    ),
  );
}
