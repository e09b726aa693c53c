/** @file The run being designed: the user's changes, over a preset, over the defaults. */
/** @import {Catalogue, Dataset, Group, Option} from "../types.js" */
import { loadDraft, saveDraft } from "../draft.js";
import { TARGET, targetColumn } from "../form/target.js";

/** As errors name it, such as "stop.patience". @param {Group} group @param {Option} option */
export const pathOf = (group, option) => (group.key ? `${group.key}.${option.name}` : option.name);

/** @param {any} settings @param {string} path */
export const valueAt = (settings, path) => path.split(".").reduce((at, key) => at?.[key], settings);

/** Algorithms use one name for different things, so each keeps its own changes. */
function keyOf(/** @type {Group} */ group, /** @type {Option} */ option) {
  return group.algorithm ? `${group.algorithm}:${option.name}` : pathOf(group, option);
}

/** Fires "change" after each change. */
export class Design extends EventTarget {
  #draft;

  /** @param {Dataset} dataset @param {Catalogue} catalogue @param {Dataset[]} datasets */
  constructor(dataset, catalogue, datasets) {
    super();
    this.dataset = dataset;
    this.catalogue = catalogue;
    this.otherDatasets = datasets.filter(({ id }) => id !== dataset.id);
    this.#draft = loadDraft(dataset.id);
    this.#draft.changes[TARGET] = targetColumn(dataset, this.#draft).name;
  }

  get algorithm() {
    const { groups, default_algorithm } = this.catalogue;
    const chosen = groups.find((group) => group.algorithm === this.#draft.algorithm);
    return chosen?.algorithm ?? default_algorithm;
  }

  set algorithm(algorithm) {
    this.#update({ algorithm });
  }

  get testDatasetId() {
    return this.otherDatasets.find(({ id }) => id === this.#draft.testDatasetId)?.id;
  }

  set testDatasetId(testDatasetId) {
    this.#update({ testDatasetId });
  }

  /** The groups of settings that apply under the chosen algorithm. */
  get groups() {
    return this.catalogue.groups.filter((group) =>
      [null, this.algorithm].includes(group.algorithm),
    );
  }

  /** A setting's own and inherited values. @param {Group} group @param {Option} option */
  values(group, option) {
    const { changes } = this.#draft;
    const [path, own] = [pathOf(group, option), changes[keyOf(group, option)]];
    // For the server, naming a group column is enough to split by it.
    if (path === "data.split_by" && changes["data.group"]) return { own, inherited: "group" };
    const inherited = valueAt(this.catalogue.presets[changes.preset]?.[this.algorithm], path);
    return { own, inherited, preset: inherited === undefined ? undefined : changes.preset };
  }

  /** @param {Group} group @param {Option} option @param {any} value Undefined takes a change back. */
  change(group, option, value) {
    this.#update({ changes: { ...this.#draft.changes, [keyOf(group, option)]: value } });
  }

  reset() {
    const changes = { [TARGET]: this.#draft.changes[TARGET] };
    this.#update({ changes, algorithm: undefined, testDatasetId: undefined });
  }

  /** The body of POST /plans and /runs. It has only changes, so that presets and "auto" apply. */
  get request() {
    const settings = { algorithm: { name: this.algorithm } };
    for (const group of this.groups) {
      for (const option of group.options) {
        const { own } = this.values(group, option);
        if (own === undefined) continue;
        const section = group.key ? (settings[group.key] ??= {}) : settings;
        section[option.name] = own;
      }
    }
    return { dataset_id: this.dataset.id, test_dataset_id: this.testDatasetId, settings };
  }

  /** @param {Partial<import("../draft.js").Draft>} parts */
  #update(parts) {
    saveDraft(this.dataset.id, Object.assign(this.#draft, parts));
    this.dispatchEvent(new Event("change"));
  }
}
