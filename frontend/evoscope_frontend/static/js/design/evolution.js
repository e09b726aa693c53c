/** @file The design of a run that evolves weights, which has an algorithm and may have a preset. */
/** @import {Catalogue, Dataset, Group, Option} from "../types.js" */
import { Design, pathOf, valueAt } from "./design.js";

export class EvolutionDesign extends Design {
  #catalogue;

  /** @param {Dataset} dataset @param {Catalogue} catalogue @param {Dataset[]} datasets */
  constructor(dataset, catalogue, datasets) {
    super(dataset, catalogue.groups, datasets);
    this.#catalogue = catalogue;
  }

  get algorithm() {
    const chosen = this.allGroups.find((group) => group.algorithm === this.draft.algorithm);
    return chosen?.algorithm ?? this.#catalogue.default_algorithm;
  }

  set algorithm(algorithm) {
    this.update({ algorithm });
  }

  get groups() {
    return this.allGroups.filter((group) => [null, this.algorithm].includes(group.algorithm));
  }

  /** Algorithms use one name for different things, so each keeps its own changes. */
  keyOf(/** @type {Group} */ group, /** @type {Option} */ option) {
    return group.algorithm ? `${group.algorithm}:${option.name}` : super.keyOf(group, option);
  }

  /** @param {Group} group @param {Option} option */
  values(group, option) {
    const values = super.values(group, option);
    const { preset } = this.draft.changes;
    const set = valueAt(this.#catalogue.presets[preset]?.[this.algorithm], pathOf(group, option));
    return values.inherited || set === undefined ? values : { ...values, inherited: set, preset };
  }

  reset() {
    super.reset();
    this.algorithm = undefined;
  }

  get request() {
    const request = super.request;
    request.settings.algorithm = { name: this.algorithm, ...request.settings.algorithm };
    return request;
  }
}
