/** @file Plays frames at a pace that a person can follow, however fast they arrive. */
import { byId } from "../../dom.js";

/** Frames a second. It starts slowly, because a population changes most at first. */
const paceAt = (position) => 8 + position / 5;
/** A live run's frames come in batches. The newest are spread over this many seconds, or more. */
const BETWEEN_BATCHES = 0.3;
/** In seconds. A busy or hidden page goes on from where it was, and does not leap ahead. */
const LONGEST_STEP = 0.1;
const STILL = matchMedia("(prefers-reduced-motion: reduce)");

export class Player {
  #draw;
  /** In frames. Between two of them it has a fraction. */
  #position = 0;
  #last = -1;
  #playing = true;
  /** Whether to stay at the newest frame, which is all that moves under reduced motion. */
  #following = STILL.matches;
  #complete = false;
  /** When the next drawing was asked for, if one was. */
  #asked;

  /**
   * @param {(position: number) => boolean} draw Says whether anything is on show.
   * @param {(index: number | null) => void} onPause Hears where the user stops, or null on going on.
   */
  constructor(draw, onPause) {
    this.#draw = draw;
    const act = (position, playing, following = false) => {
      this.seek(position, playing);
      this.#following = following;
      onPause(playing ? null : position);
    };
    byId("play").onclick = () => act(this.#isOver ? 0 : this.index, !this.#playing);
    byId("skip").onclick = () => act(this.#last, true, true);
    byId("scrubber").oninput = ({ target }) => act(target.valueAsNumber, false);
  }

  get index() {
    return Math.floor(this.#position);
  }

  get #isOver() {
    return this.#complete && this.index === this.#last;
  }

  get #pace() {
    const ahead = this.#complete ? Infinity : this.#last - this.#position;
    return Math.min(paceAt(this.#position), paceAt(0) + ahead / BETWEEN_BATCHES);
  }

  /** @param {number} frames How many there are by now. */
  extend(frames) {
    this.#last = frames - 1;
    this.redraw();
  }

  /** No more frames will come. */
  complete() {
    this.#complete = true;
    this.redraw();
  }

  /** @param {number} position @param {boolean} playing */
  seek(position, playing) {
    [this.#position, this.#playing, this.#following] = [position, playing, false];
    this.#show();
  }

  redraw(since = performance.now()) {
    if (this.#asked !== undefined || this.#last < 0) return;
    this.#asked = since;
    requestAnimationFrame((now) => {
      const seconds = Math.min(LONGEST_STEP, Math.max(0, now - this.#asked) / 1000);
      const step = seconds * this.#pace * byId("speed").value;
      this.#asked = undefined;
      if (this.#following) this.#position = this.#last;
      else if (this.#playing) this.#position = Math.min(this.#last, this.#position + step);
      this.#show(now);
    });
  }

  /** @param {number} [now] */
  #show(now) {
    if (this.#isOver) this.#playing = false;
    const action = this.#playing ? "Pause" : this.#isOver ? "Replay" : "Play";
    if (byId("play").textContent !== action) byId("play").textContent = action;
    Object.assign(byId("scrubber"), { max: this.#last, value: this.index });
    const isSeen = this.#draw(STILL.matches ? this.index : this.#position);
    if (isSeen && this.#playing && this.index < this.#last) this.redraw(now);
  }
}
