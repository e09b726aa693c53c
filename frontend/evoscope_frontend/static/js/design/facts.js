/** @file The size of a planned run. */
/** @import {Plan} from "../types.js" */
import { html } from "../dom.js";
import { count, counted, memory } from "../format.js";

/** @param {Plan} plan @returns {HTMLElement[]} */
export function facts(plan) {
  return Object.entries({
    Weights: count(plan.weights),
    Training: counted(plan.rows.train, "row"),
    Validation: count(plan.rows.validation),
    Test: count(plan.rows.test),
    Memory: memory(plan.memory),
  }).map(([term, value]) => html("div", {}, html("dt", {}, term), html("dd", {}, value)));
}
