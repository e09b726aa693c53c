/** @file A column's values as a small bar chart. */
/** @import {Column} from "../types.js" */
import { html } from "../dom.js";
import { counted } from "../format.js";

/** @param {Column} column */
export function histogram({ histogram: bars }) {
  if (!bars.length) return null;
  const most = Math.max(...bars.map((bar) => bar.count));
  const titles = bars.map((bar) => `${bar.label}: ${counted(bar.count, "row")}`);
  const marks = bars.map((bar, i) =>
    html("span", { title: titles[i], style: `--height: ${(100 * bar.count) / most}%` }),
  );
  return html(
    "div",
    { class: "histogram", role: "img", "aria-label": titles.join("; ") },
    ...marks,
  );
}
