/** @file A few named figures, side by side. */
import { html } from "./dom.js";

/** @param {Record<string, string>} values @returns {HTMLElement[]} What a `dl.facts` holds. */
export function facts(values) {
  return Object.entries(values).map(([term, value]) =>
    html("div", {}, html("dt", {}, term), html("dd", {}, value)),
  );
}
