/** @file The population as dots coloured by accuracy, and the path of a chosen member. */
/** @import {Frame} from "../types.js" */
import { colour, plot } from "./plot.js";

/** Room around the members, as a share of their spread, so that axes seldom have to grow. */
const ROOM = 0.1;

export class PopulationPlot {
  #place;
  #choose;
  #ranges = { x: [Infinity, -Infinity], y: [Infinity, -Infinity] };
  #lowestAccuracy;

  /** @param {HTMLElement} place @param {(member: number) => void} choose */
  constructor(place, choose) {
    this.#place = place;
    this.#choose = choose;
  }

  /** Axes hold all frames and never shrink, so only members move. @param {Frame} frame */
  makeRoomFor(frame) {
    this.#lowestAccuracy ??= Math.min(0.9, Math.floor(10 * frame.worst) / 10);
    for (const [axis, [from, to]] of Object.entries(this.#ranges)) {
      const [low, high] = [Math.min(...frame[axis]), Math.max(...frame[axis])];
      const room = ROOM * (Math.max(to, high) - Math.min(from, low)) || 1;
      this.#ranges[axis] = [low < from ? low - room : from, high > to ? high + room : to];
    }
  }

  /** @param {Frame} frame @param {{x: number[], y: number[]}} path @param {number} [member] */
  draw(frame, path, member) {
    const first = !this.#place.on;
    const axis = (text, range) => ({ title: { text, standoff: 6 }, range: [...range] });
    plot(this.#place, [this.#dots(frame), trail(path), ring(frame, member)], {
      xaxis: axis("First component", this.#ranges.x),
      yaxis: axis("Second component", this.#ranges.y),
      margin: { l: 44, r: 0, t: 8, b: 40 },
      showlegend: false,
      hovermode: "closest",
      uirevision: "kept", // a zoom lasts from frame to frame
    });
    if (first) this.#place.on("plotly_click", ({ points }) => this.#choose(points[0].pointIndex));
  }

  /** @param {Frame} frame */
  #dots({ x, y, accuracy }) {
    const title = { text: "Accuracy", side: "right" };
    return {
      x,
      y,
      mode: "markers",
      customdata: x.map((_, member) => member + 1),
      hovertemplate: "Member %{customdata}: %{marker.color:.1%}<extra></extra>",
      marker: {
        size: x.length > 300 ? 7 : 10,
        color: accuracy,
        colorscale: "Viridis",
        cmin: this.#lowestAccuracy,
        cmax: 1,
        colorbar: { title, tickformat: ".0%", thickness: 10, outlinewidth: 0, xpad: 4 },
        line: { color: colour("muted"), width: 0.6 },
      },
    };
  }
}

/** @param {{x: number[], y: number[]}} path */
function trail(path) {
  const line = { color: colour("text"), width: 1.25 };
  return { ...path, mode: "lines", line, opacity: 0.75, hoverinfo: "skip" };
}

/** @param {Frame} frame @param {number} [member] */
function ring({ x, y }, member) {
  const marker = { symbol: "circle-open", size: 17, color: colour("text"), line: { width: 2 } };
  const at = member === undefined ? { x: [], y: [] } : { x: [x[member]], y: [y[member]] };
  return { ...at, mode: "markers", marker, hoverinfo: "skip" };
}
