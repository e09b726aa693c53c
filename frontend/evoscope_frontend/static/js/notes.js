/** @file A list of notes. A wide table can have thousands, so most of a long list is folded. */
import { html } from "./dom.js";
import { counted } from "./format.js";

const FIRST = 6;

/** @param {string[]} notes @returns {HTMLElement[]} */
export function noteList(notes) {
  if (notes.length <= FIRST + 1) return notes.length ? [list(notes)] : [];
  const rest = notes.slice(FIRST);
  const summary = html("summary", {}, counted(rest.length, "more note"));
  return [list(notes.slice(0, FIRST)), html("details", {}, summary, list(rest))];
}

/**
 * A run's warnings come after the notes on reading its file, and must not be the ones folded away.
 * @param {string[]} notes
 */
export const runNoteList = (notes) => noteList(notes.toReversed());

/** @param {string[]} notes */
function list(notes) {
  return html("ul", { class: "notes" }, ...notes.map((note) => html("li", {}, note)));
}
