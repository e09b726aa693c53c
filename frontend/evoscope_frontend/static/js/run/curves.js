/** @file Accuracy and fitness over the iterations. Lines differ by more than their colour. */
/** @import {Frame} from "../types.js" */
/** @import {Step} from "./trajectory.js" */
import { colour, LEGEND, plot } from "./plot.js";

/** @param {HTMLElement} place @param {Frame[]} frames @param {number[]} span First and last iteration. */
export function drawCurves(place, frames, span) {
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
  plot(place, measured, layout(x, span));
}

/** @param {HTMLElement} place @param {Step[]} steps @param {number[]} span First and last iteration. */
export function drawMemberCurves(place, steps, span) {
  const x = steps.map((step) => step.frame.iteration);
  const along = (key) => steps.map(({ frame, member }) => frame[key][member]);
  const accuracy = curve("Accuracy", x, along("accuracy"), "text", 1.25);
  plot(place, [curve("Fitness", x, along("fitness"), "accent", 2.5), accuracy], layout(x, span));
}

function curve(name, x, y, shade, width, dash = "solid") {
  const mode = x.length > 1 ? "lines" : "markers";
  return { name, x, y, mode, connectgaps: true, line: { color: colour(shade), width, dash } };
}

/** @param {number[]} iterations Those played so far. @param {number[]} span */
function layout(iterations, [first, last]) {
  // The axis doubles when it is full, so the first iterations have room and it seldom moves.
  const played = iterations.at(-1) - first;
  const end = Math.min(last, first + 25 * 2 ** Math.ceil(Math.log2(Math.max(1, played / 25))));
  const title = { text: "Iteration", standoff: 6 };
  return {
    xaxis: { title, range: [first, Math.max(end, first + 5)], fixedrange: true, showgrid: false },
    yaxis: { tickformat: ".1~%", hoverformat: ".1%", nticks: 6, fixedrange: true },
    margin: { l: 48, r: 14, t: 26, b: 40 },
    legend: LEGEND,
    hovermode: "x unified",
    hoverlabel: { bgcolor: colour("card") },
  };
}
