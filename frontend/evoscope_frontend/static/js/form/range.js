/** @file The control for a range: a box for each end, and a button for each choice. */
import { html } from "../dom.js";
import { choiceChips, effective, groupAttributes, inWords, parse } from "./controls.js";

/** @type {import("./controls.js").MakeControl} */
export function rangeControl(option, id, change) {
  /** What an empty box stands for. */
  let implied = [];
  const oninput = () => {
    const ends = boxes.map(({ value }, end) =>
      value ? parse(value, option.each.type) : (implied[end] ?? ""),
    );
    change(boxes.some((box) => box.value) ? ends : undefined);
  };
  const boxes = ["lowest", "highest"].map((end) => {
    const label = `${option.title}, ${end}`;
    return html("input", {
      "aria-label": label,
      inputmode: "decimal",
      autocomplete: "off",
      oninput,
    });
  });
  const chips = choiceChips(option, (value) => {
    for (const box of boxes) box.value = "";
    change(value);
  });
  const parts = [boxes[0], html("span", { class: "muted" }, "to"), boxes[1], ...chips.buttons];
  return {
    element: html("div", { ...groupAttributes(id), class: "typed range" }, ...parts),
    describe: (value) => (Array.isArray(value) ? value.join(" to ") : inWords(value)),
    show(values) {
      const { own, inherited, resolved } = values;
      const isChoice = !Array.isArray(effective(values));
      // Once the user sets a range, `resolved` is that range and no longer what "auto" gives.
      implied = [inherited, isChoice && resolved, implied].find(Array.isArray);
      boxes.forEach((box, end) => {
        const typed = Array.isArray(own) && (box.value || own[end] !== implied[end]);
        if (box !== document.activeElement) box.value = typed ? own[end] : "";
        box.placeholder = implied[end] ?? "";
      });
      chips.show(values);
    },
  };
}
