/** @file Where a member has been. */
/** @import {Frame} from "../types.js" */

/** @typedef {{frame: Frame, member: number}} Step */

/**
 * A member of the last frame, traced back: through its parents where members have any.
 * @param {Frame[]} frames @param {number} member @returns {Step[]} Oldest first.
 */
export function trajectory(frames, member) {
  const steps = [];
  for (const frame of frames.toReversed()) {
    if (!(member in frame.x)) break; // the frame after this one had it as a newcomer
    steps.push({ frame, member });
    member = frame.parents?.[member] ?? member;
  }
  return steps.reverse();
}

/**
 * An evolution strategy draws its members anew each time, so only their mean has a path.
 * @param {Step[]} steps @returns {{x: number[], y: number[]}}
 */
export function pathOf(steps) {
  return {
    x: steps.map(({ frame, member }) => frame.mean_point?.[0] ?? frame.x[member]),
    y: steps.map(({ frame, member }) => frame.mean_point?.[1] ?? frame.y[member]),
  };
}
