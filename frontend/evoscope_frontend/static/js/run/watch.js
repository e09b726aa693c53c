/** @file Keeps a run's frames, and draws the one that the player is at. */
/** @import {Frame} from "../types.js" */
import { byId } from "../dom.js";
import { count, percent } from "../format.js";
import { drawCurves, drawMemberCurves } from "./curves.js";
import { Player } from "./player.js";
import { DARK } from "./plot.js";
import { PopulationPlot } from "./population.js";
import { pathOf, trajectory } from "./trajectory.js";

export class Watch {
  /** @type {Frame[]} */
  #frames = [];
  #player = new Player(() => this.#draw());
  #population = new PopulationPlot(byId("population"), (member) => {
    byId("member").value = member + 1;
    this.#draw();
  });

  constructor() {
    byId("member").oninput = () => this.#draw();
    DARK.onchange = () => this.#draw();
  }

  /** @param {Frame & {type: string}} event */
  see(event) {
    if (event.type !== "frame") return;
    this.#frames.push(event);
    this.#population.makeRoomFor(event);
    this.#player.extend(this.#frames.length);
  }

  end() {
    byId("waiting").textContent = "This run has no population to show.";
    this.#player.complete();
  }

  #draw() {
    if (!this.#frames.length) return;
    byId("waiting").hidden = true;
    byId("watch").hidden = false;
    const played = this.#frames.slice(0, this.#player.index + 1);
    const [frame, last] = [played.at(-1), this.#frames.at(-1).iteration];
    const position = `Iteration ${count(frame.iteration)} of ${count(last)}`;
    byId("position").textContent = byId("scrubber").ariaValueText = position;

    byId("member").max = frame.x.length;
    const member = byId("member").valueAsNumber - 1;
    const steps = member in frame.x ? trajectory(played, member) : [];
    byId("member-summary").textContent = summary(steps, frame);
    byId("member-curves").classList.toggle("vacant", !steps.length);
    this.#population.draw(frame, pathOf(steps), steps.at(-1)?.member);
    const span = [played[0].iteration, last]; // a continued run does not start at 0
    drawCurves(byId("curves"), played, span);
    if (steps.length) drawMemberCurves(byId("member-curves"), steps, span);
  }
}

/** @param {import("./trajectory.js").Step[]} steps @param {Frame} frame */
function summary(steps, frame) {
  if (!steps.length) return `Click a dot, or type a number from 1 to ${count(frame.x.length)}.`;
  const { member } = steps.at(-1);
  const now = `Member ${member + 1} has ${percent(frame.accuracy[member])} accuracy.`;
  if (frame.mean_point) return `${now} The path is that of the population's mean.`;
  return frame.parents ? `${now} The path is its line of parents.` : now;
}
