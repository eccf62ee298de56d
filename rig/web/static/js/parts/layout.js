// Places a graph's screens: a column for each step from home, and a row for each branch.
// Steps count in either direction, so that no line has to cross a column.

/** Maps each name to `{column, row}`. Screens that are not joined to home come below. */
export function layOut(names, edges, home) {
  const neighbours = new Map(names.map((name) => [name, []]));
  for (const { source, target } of edges) neighbours.get(source).push(target);
  for (const { source, target } of edges) neighbours.get(target).push(source);
  const nodes = new Map();
  let rows = 0;

  function grow(root) {
    const waiting = [root];
    nodes.set(root, { column: 0, children: [] });
    for (const name of waiting) {
      const node = nodes.get(name);
      for (const child of neighbours.get(name)) {
        if (nodes.has(child)) continue;
        nodes.set(child, { column: node.column + 1, children: [] });
        node.children.push(nodes.get(child));
        waiting.push(child);
      }
    }
  }

  function place(node) {
    node.children.forEach(place);
    node.row = node.children.length
      ? (node.children[0].row + node.children.at(-1).row) / 2
      : rows++;
  }

  for (const root of [home, ...names]) {
    if (nodes.has(root) || !neighbours.has(root)) continue;
    grow(root);
    place(nodes.get(root));
  }
  return nodes;
}
