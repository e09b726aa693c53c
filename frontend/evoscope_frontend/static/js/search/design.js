/** @file The settings of a design search. */
/** @import {Catalogue, Dataset, Group, Option} from "../types.js" */
import { Design } from "../design/design.js";

export class SearchDesign extends Design {
  /** @param {Dataset} dataset @param {Catalogue} catalogue @param {Dataset[]} datasets */
  constructor(dataset, catalogue, datasets) {
    super(dataset, catalogue.search_groups, datasets);
  }

  /** Only the data's settings are shared with the design page: its stops mean other things. */
  keyOf(/** @type {Group} */ group, /** @type {Option} */ option) {
    return (group.key === "data" ? "" : "search:") + super.keyOf(group, option);
  }
}
