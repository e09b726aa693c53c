/** @file Plays frames at a pace that a person can follow, however fast they arrive. */
import { byId } from "../dom.js";

/** Frames a second. It starts slowly, because a population changes most at first. */
const paceAt = (position) => 6 + position / 6;
/** The least time between two drawings, in milliseconds. It leaves the page time to answer. */
const REST = 40;

export class Player {
  #draw;
  #position = 0;
  #last = 0;
  #playing = true;
  #complete = false;
  #drawn = "";
  #scheduled = false;

  /** @param {(index: number) => void} draw */
  constructor(draw) {
    this.#draw = draw;
    byId("play").onclick = () => {
      const replay = this.#complete && this.index === this.#last;
      this.#seek(replay ? 0 : this.#position, !this.#playing);
    };
    byId("skip").onclick = () => this.#seek(this.#last, true);
    byId("scrubber").oninput = ({ target }) => this.#seek(target.valueAsNumber, false);
  }

  get index() {
    return Math.floor(this.#position);
  }

  /** @param {number} frames How many there are by now. */
  extend(frames) {
    this.#last = frames - 1;
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (still && this.#playing) this.#position = this.#last;
    this.#schedule();
  }

  /** No more frames will come. */
  complete() {
    this.#complete = true;
    this.#schedule();
  }

  #seek(position, playing) {
    this.#position = position;
    this.#playing = playing;
    this.#update();
  }

  #schedule() {
    if (this.#scheduled) return;
    this.#scheduled = true;
    const since = performance.now();
    setTimeout(() => {
      this.#scheduled = false;
      // A busy or hidden page goes on from where it was, and does not leap ahead.
      const seconds = Math.min(0.15, (performance.now() - since) / 1000);
      const step = this.#playing ? seconds * paceAt(this.#position) : 0;
      this.#position = Math.min(this.#last, this.#position + step);
      this.#update();
    }, REST);
  }

  #update() {
    const atEnd = this.index === this.#last;
    if (atEnd && this.#complete) this.#playing = false;
    const resume = atEnd && this.#complete ? "Replay" : "Play";
    byId("play").textContent = this.#playing ? "Pause" : resume;
    Object.assign(byId("scrubber"), { max: this.#last, value: this.index });
    const state = `${this.index} of ${this.#last}`;
    if (state !== this.#drawn) this.#draw(this.index);
    this.#drawn = state;
    if (this.#playing && !atEnd) this.#schedule();
  }
}
