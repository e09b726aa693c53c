/** @file The choice of algorithm. */
/** @import {Group} from "../types.js" */
/** @import {EvolutionDesign} from "./evolution.js" */
import { html } from "../dom.js";

/** @param {Group[]} groups One for each algorithm. @param {EvolutionDesign} design */
export function algorithmPicker(groups, design) {
  const choices = groups.map(({ algorithm, title, about }) => {
    const onchange = () => (design.algorithm = algorithm);
    const radio = html("input", { type: "radio", name: "algorithm", value: algorithm, onchange });
    const show = () => (radio.checked = design.algorithm === algorithm);
    design.addEventListener("change", show);
    show();
    return html(
      "label",
      {},
      radio,
      html("strong", {}, title),
      html("span", { class: "help" }, about),
    );
  });
  const legend = html("legend", {}, html("h2", {}, "Algorithm"));
  return html("fieldset", {}, legend, html("div", { class: "algorithms" }, ...choices));
}
