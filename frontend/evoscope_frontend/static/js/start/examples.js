/** @file The example cards. Each leads straight to a design that is ready to train. */
import { post } from "../api.js";
import { byId, html } from "../dom.js";
import { saveDraft } from "../draft.js";

/** A learner should download the network that they watched, which "auto" may replace. */
const ALGORITHM = "pso";

/** @typedef {{name: string, title: string, description: string}} Example */

/** @param {Example[]} examples */
export function showExamples(examples) {
  const cards = examples.map((example) => {
    const onclick = () => open(example.name, "design", card);
    const title = html("strong", {}, example.title);
    const description = html("span", { class: "muted" }, example.description);
    const card = html("button", { type: "button", class: "card", onclick }, title, description);
    return card;
  });
  byId("examples").replaceChildren(...cards);
  byId("search-spirals").onclick = ({ target }) => open("spirals", "search", target);
}

/** @param {string} name @param {"design" | "search"} form @param {HTMLButtonElement} button */
async function open(name, form, button) {
  button.disabled = true;
  try {
    const dataset = await post(`/examples/${name}`);
    saveDraft(dataset.id, { algorithm: ALGORITHM });
    location.assign(`/datasets/${dataset.id}/${form}`);
  } catch (error) {
    byId("example-error").textContent = error.message;
    button.disabled = false;
  }
}
