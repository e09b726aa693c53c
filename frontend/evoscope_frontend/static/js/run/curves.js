/** @file Accuracy and fitness over the iterations. Lines differ by more than their colour. */
/** @import {Frame} from "../types.js" */
/** @import {Step} from "./trajectory.js" */
import { colour, plot } from "./plot.js";

/** @param {HTMLElement} place @param {Frame[]} frames @param {number} last The run's last iteration. */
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
  plot(place, measured, layout(x, last));
}

/** @param {HTMLElement} place @param {Step[]} steps @param {number} last The run's last iteration. */
export function drawMemberCurves(place, steps, last) {
  const x = steps.map((step) => step.frame.iteration);
  const along = (key) => steps.map(({ frame, member }) => frame[key][member]);
  const accuracy = curve("Accuracy", x, along("accuracy"), "text", 1.25);
  plot(place, [curve("Fitness", x, along("fitness"), "accent", 2.5), accuracy], layout(x, last));
}

function curve(name, x, y, shade, width, dash = "solid") {
  const mode = x.length > 1 ? "lines" : "markers";
  return { name, x, y, mode, connectgaps: true, line: { color: colour(shade), width, dash } };
}

/** @param {number[]} iterations Those played so far. @param {number} last */
function layout(iterations, last) {
  // The axis doubles when it is full, so the first iterations have room and it seldom moves.
  const end = Math.min(last, 25 * 2 ** Math.ceil(Math.log2(Math.max(1, iterations.at(-1) / 25))));
  const title = { text: "Iteration", standoff: 6 };
  return {
    xaxis: { title, range: [0, Math.max(end, 5)], fixedrange: true, showgrid: false },
    yaxis: { tickformat: ".1~%", hoverformat: ".1%", nticks: 6, fixedrange: true },
    margin: { l: 48, r: 14, t: 26, b: 40 },
    legend: {
      orientation: "h",
      x: 0,
      y: 1,
      yanchor: "bottom",
      itemclick: false,
      itemdoubleclick: false,
    },
    hovermode: "x unified",
    hoverlabel: { bgcolor: colour("card") },
  };
}
