/** @file The population as dots coloured by accuracy, and the path of a chosen member. */
/** @import {Frame} from "../types.js" */
import { Axes } from "./axes.js";
import { colour, plot } from "./plot.js";

/** How near to a dot a click must be, in pixels. */
const REACH = 20;

export class PopulationPlot {
  #place;
  #frame;
  #axes = new Axes();
  #lowestAccuracy;

  /** @param {any} place An element, to which Plotly adds `layout`. @param {(member: number) => void} choose */
  constructor(place, choose) {
    this.#place = place;
    // Plotly's own click event is lost if a frame is drawn while the button is down.
    let pressed;
    place.onpointerdown = (event) => (pressed = this.#memberAt(event));
    place.onclick = () => {
      if (pressed !== undefined) choose(pressed);
    };
  }

  /** @param {Frame} frame The run's next. */
  makeRoomFor(frame) {
    this.#lowestAccuracy ??= Math.min(0.9, Math.floor(10 * frame.worst) / 10);
    this.#axes.add(frame);
  }

  /** @param {Frame} frame @param {{x: number[], y: number[]}} path @param {number} [member] */
  draw(frame, path, member) {
    this.#frame = frame;
    const view = this.#axes.viewOf(frame);
    const axis = (text, range) => ({ title: { text, standoff: 6 }, range: [...range] });
    plot(this.#place, [trail(path), this.#dots(frame), ring(frame, member)], {
      xaxis: axis("First component", view.x),
      yaxis: axis("Second component", view.y),
      margin: { l: 52, r: 0, t: 8, b: 40 },
      showlegend: false,
      hovermode: "closest",
      uirevision: "kept", // a zoom lasts from frame to frame
    });
  }

  /** @param {PointerEvent} event @returns {number | undefined} */
  #memberAt({ clientX, clientY }) {
    const box = this.#place.querySelector(".nsewdrag").getBoundingClientRect();
    const { xaxis, yaxis } = this.#place.layout;
    const along = (value, [from, to]) => (value - from) / (to - from);
    const distances = this.#frame.x.map((x, member) => {
      const across = box.left + box.width * along(x, xaxis.range) - clientX;
      const down = box.bottom - box.height * along(this.#frame.y[member], yaxis.range) - clientY;
      return Math.hypot(across, down);
    });
    const nearest = Math.min(...distances);
    return nearest <= REACH ? distances.lastIndexOf(nearest) : undefined;
  }

  /** @param {Frame} frame */
  #dots({ x, y, accuracy }) {
    const title = { text: "Accuracy", side: "top" };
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
