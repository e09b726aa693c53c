/** @file The example cards. Each leads straight to a design that is ready to train. */
/** @import {Catalogue} from "../types.js" */
import { post } from "../api.js";
import { byId, html } from "../dom.js";
import { saveDraft } from "../draft.js";

/** @typedef {{name: string, title: string, description: string}} Example */

/** @param {Example[]} examples @param {Catalogue} catalogue */
export function showExamples(examples, catalogue) {
  const algorithm = algorithmToWatch(catalogue);
  const cards = examples.map((example) => {
    const onclick = () => open(example, algorithm, card);
    const title = html("strong", {}, example.title);
    const description = html("span", { class: "muted" }, example.description);
    const card = html("button", { type: "button", class: "card", onclick }, title, description);
    return card;
  });
  byId("examples").replaceChildren(...cards);
}

/** A newcomer comes to see a population move, and the default may have none. */
function algorithmToWatch(/** @type {Catalogue} */ { groups, default_algorithm }) {
  const names = groups
    .filter(({ options }) => options.some((option) => option.name === "population"))
    .map((group) => group.algorithm);
  return names.includes(default_algorithm) ? default_algorithm : names[0];
}

/** @param {Example} example @param {string} algorithm @param {HTMLButtonElement} card */
async function open(example, algorithm, card) {
  card.disabled = true;
  try {
    const dataset = await post(`/examples/${example.name}`);
    saveDraft(dataset.id, { algorithm });
    location.assign(`/datasets/${dataset.id}/design`);
  } catch (error) {
    byId("example-error").textContent = error.message;
    card.disabled = false;
  }
}
