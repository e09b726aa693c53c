/** @file The column to predict, which both the import page and the design page ask for. */
/** @import {Draft} from "../draft.js" */
/** @import {Dataset, Option} from "../types.js" */
import { among } from "./field.js";

export const TARGET = "data.target";

/** @param {Option} option @param {Dataset} dataset @returns {Option} */
export function targetOption(option, dataset) {
  const names = dataset.columns.map((column) => column.name);
  return { ...among(option, names), default: undefined };
}

/** The user's choice while the table has that column. @param {Dataset} dataset @param {Draft} draft */
export function targetColumn({ columns, suggested_target }, draft) {
  const named = (name) => columns.find((column) => column.name === name);
  return named(draft.changes[TARGET]) ?? named(suggested_target) ?? columns.at(-1);
}
