/** @file The control for ignored columns: a box to tick for each. */
import { html } from "../dom.js";

/** @type {import("../form/controls.js").MakeControl} */
export function ignoreControl({ choices: names }, id, change) {
  const boxes = names.map(() => html("input", { type: "checkbox" }));
  const onchange = () => {
    const ticked = names.filter((_, i) => boxes[i].checked);
    change(ticked.length ? ticked : undefined);
  };
  const group = { id, class: "ticks", role: "group", "aria-labelledby": `${id}-label`, onchange };
  return {
    element: html("div", group, ...names.map((name, i) => html("label", {}, boxes[i], name))),
    show({ own = [] }) {
      boxes.forEach((box, i) => (box.checked = own.includes(names[i])));
      // A column may have gone since the draft was saved, and would have no box to untick.
      if (!own.every((name) => names.includes(name))) onchange();
    },
  };
}
