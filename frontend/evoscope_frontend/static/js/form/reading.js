/** @file The fields that override how a file is read. */
/** @import {Dataset, Option} from "../types.js" */
import { among, field } from "./field.js";

/**
 * @param {Option[]} options
 * @param {Record<string, any>} own What the user has set. The fields write their changes here.
 * @param {Dataset} [dataset] What was read, if the file could be read at all.
 * @returns {HTMLElement[]}
 */
export function readingFields(options, own, dataset) {
  return options
    .filter(({ name }) => name !== "columns" && (name !== "sheet" || !dataset || dataset.sheets[0]))
    .map((declared) => {
      const { name } = declared;
      const sheets = name === "sheet" && dataset?.sheets;
      const option = sheets
        ? { ...among(declared, ["auto", ...sheets]), default: "auto" }
        : declared;
      const show = () => input.show({ own: own[name], resolved: dataset?.reading[name] });
      const input = field(option, `reading.${name}`, (value) => {
        own[name] = value;
        show();
      });
      show();
      return input.element;
    });
}
