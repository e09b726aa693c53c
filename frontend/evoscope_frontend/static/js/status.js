/** @file The status of a run. */
import { html } from "./dom.js";

/** @param {string} status */
export const hasEnded = (status) => ["succeeded", "failed", "cancelled"].includes(status);

/** @param {string} status */
export const statusBadge = (status) => html("span", { class: `badge ${status}` }, status);
