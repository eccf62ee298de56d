// Takes places on the PC's screen to where a camera sees them.

/** The projective map of the unit square onto four corners, clockwise from the top left. */
function squareOnto([[x0, y0], [x1, y1], [x2, y2], [x3, y3]]) {
  const [skewX, skewY] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const area = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
  const g = (skewX * (y3 - y2) - (x3 - x2) * skewY) / area;
  const h = ((x1 - x2) * skewY - skewX * (y1 - y2)) / area;
  return (u, v) => {
    const along = (a, b, d) =>
      (a + (b - a + g * b) * u + (d - a + h * d) * v) / (g * u + h * v + 1);
    return [along(x0, x1, x3), along(y0, y1, y3)];
  };
}

/** A look at the straightened screen, with its boxes moved onto the camera's frame. */
export function onFrame(look, corners) {
  if (!corners) return look;
  const [project, [across, down]] = [squareOnto(corners), look.size];
  const elements = look.elements.map(({ text, box: [x, y, width, height] }) => {
    const points = [x, x + width].flatMap((u) =>
      [y, y + height].map((v) => project(u / across, v / down)),
    );
    const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
    const [left, top] = [Math.min(...xs), Math.min(...ys)];
    return { text, box: [left, top, Math.max(...xs) - left, Math.max(...ys) - top] };
  });
  return { elements, size: [1, 1] };
}
