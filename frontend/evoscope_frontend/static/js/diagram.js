/** @file A network, drawn. Wide layers and long stacks of layers are abbreviated with dots. */
import { svg } from "./dom.js";
import { count } from "./format.js";

const [WIDTH, HEIGHT, MARGIN, SPACING] = [480, 236, 36, 21];
const MOST_UNITS = 9;
const MOST_LAYERS = 9;

/** @param {number[]} sizes Inputs, hidden layers and classes. */
export function diagram(sizes) {
  const places = abbreviated(sizes.length, MOST_LAYERS);
  const layers = places.map((index, place) => {
    const x = MARGIN + (place * (WIDTH - 2 * MARGIN)) / (places.length - 1);
    const units = index === null ? [null] : abbreviated(sizes[index], MOST_UNITS);
    const y = (row) => (MOST_UNITS / 2 + row - (units.length - 1) / 2) * SPACING;
    const all = units.map((unit, row) => ({ x, y: y(row), omitted: unit === null }));
    return { index, x, all, drawn: all.filter((point) => !point.omitted) };
  });
  const links = layers
    .slice(1)
    .flatMap(({ drawn }, before) =>
      drawn.flatMap((to) => layers[before].drawn.map(({ x, y }) => `M${x} ${y}L${to.x} ${to.y}`)),
    );
  const label = `A network with layers of ${sizes.join(", ")} units`;
  return svg(
    "svg",
    { class: "diagram", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    svg("path", { d: links.join("") }),
    ...layers.map((layer) => drawLayer(layer, sizes)),
  );
}

function drawLayer({ index, x, all }, sizes) {
  const text = (y, content, style = "size") => svg("text", { x, y, class: style }, content);
  if (index === null) {
    const omitted = `${count(sizes.length - MOST_LAYERS + 1)} more`;
    return svg("g", {}, text(all[0].y + 4, "⋯"), text(HEIGHT - 4, omitted, "role"));
  }
  const role = { 0: "inputs", [sizes.length - 1]: "classes" }[index] ?? "hidden";
  const units = all.map(({ y, omitted }) =>
    omitted ? text(y + 5, "⋮") : svg("circle", { cx: x, cy: y, r: 7 }),
  );
  const captions = [text(HEIGHT - 20, count(sizes[index])), text(HEIGHT - 4, role, "role")];
  return svg("g", { class: role }, ...units, ...captions);
}

/**
 * The indices to draw out of so many, with null in the middle for those that are not.
 * @param {number} total @param {number} most An odd number.
 */
function abbreviated(total, most) {
  const middle = (most - 1) / 2;
  return Array.from({ length: Math.min(total, most) }, (_, place) => {
    if (total <= most || place < middle) return place;
    return place === middle ? null : total - most + place;
  });
}
