/** @file Accuracy and fitness over the iterations. Lines differ by more than their colour. */
/** @import {Frame} from "../types.js" */
/** @import {Step} from "./trajectory.js" */
import { colour, plot } from "./plot.js";

/** @param {HTMLElement} place @param {Frame[]} frames @param {number} last The axis's end. */
export function drawCurves(place, frames, last) {
  const x = frames.map((frame) => frame.iteration);
  const line = (name, key, ...look) =>
    curve(
      name,
      x,
      frames.map((frame) => frame[key]),
      ...look,
    );
  const curves = [
    line("Best", "best", "accent", 2.5),
    line("Mean", "mean", "text", 1.25),
    line("Worst", "worst", "faint", 1),
    line("Validation", "validation_accuracy", "accent", 1.5, "dot"),
  ];
  const measured = curves.filter(({ y }) => y.some((value) => value != null));
  plot(place, measured, layout(last));
}

/** @param {HTMLElement} place @param {Step[]} steps @param {number} last The axis's end. */
export function drawMemberCurves(place, steps, last) {
  const x = steps.map((step) => step.frame.iteration);
  const along = (key) => steps.map(({ frame, member }) => frame[key][member]);
  const accuracy = curve("Accuracy", x, along("accuracy"), "text", 1.25);
  plot(place, [curve("Fitness", x, along("fitness"), "accent", 2.5), accuracy], layout(last));
}

function curve(name, x, y, shade, width, dash = "solid") {
  const mode = x.length > 1 ? "lines" : "markers";
  return { name, x, y, mode, connectgaps: true, line: { color: colour(shade), width, dash } };
}

/** @param {number} last */
function layout(last) {
  const title = { text: "Iteration", standoff: 6 };
  return {
    xaxis: { title, range: [0, Math.max(last, 5)], fixedrange: true, showgrid: false },
    yaxis: { range: [0, 1.03], tickformat: ".0%", hoverformat: ".1%", fixedrange: true },
    margin: { l: 40, r: 14, t: 26, b: 40 },
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", itemclick: false },
    hovermode: "x unified",
    hoverlabel: { bgcolor: colour("card") },
  };
}
