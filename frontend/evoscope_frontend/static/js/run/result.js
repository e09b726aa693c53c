/** @file What a run came to, and the files to take away. */
/** @import {Catalogue, Report, Run} from "../types.js" */
import { API } from "../api.js";
import { byId, html } from "../dom.js";
import { counted, duration, percent, significant } from "../format.js";
import { runNoteList } from "../notes.js";
import { confusion } from "./confusion.js";
import { classTable, scoreTable, stageTable } from "./scores.js";

const ENDINGS = {
  max_iterations: "It stopped at the limit on iterations.",
  max_evaluations: "It stopped at the limit on evaluations.",
  max_seconds: "It stopped at the time limit.",
  patience: "It stopped when the validation rows showed no more gain.",
  accuracy: "It stopped on reaching the accuracy that you asked for.",
  error: "It stopped on reaching the acceptable error.",
  trials: "It stopped after its last trial.",
  max_work: "It stopped at the limit on work.",
  cancelled: "It was cancelled, and kept the best network so far.",
};

/** @param {Run} run @param {Catalogue["languages"]} languages */
export function showResult({ id, report }, languages) {
  const rows = ["test", "validation", "train"].find((name) => report[name].rows);
  const scores = report[rows];
  const which = `${rows === "train" ? "training" : rows} rows`;
  byId("to-result").textContent = `Result: ${percent(scores.accuracy)} on ${which}`;
  byId("verdict").textContent = report.verdict;
  byId("effort").textContent = effort(report);
  if (report.decision) byId("decision").textContent = rule(report.decision);
  byId("scores").replaceChildren(scoreTable(report));
  if (report.stages?.length) byId("stages").replaceChildren(stageTable(report.stages));
  byId("notes").replaceChildren(
    ...runNoteList(report.notes.filter((note) => note !== report.verdict)),
  );
  byId("downloads").replaceChildren(
    ...languages.map(({ name, title, file_name }) =>
      download(id, `export/${name}`, title, file_name),
    ),
    download(id, "model", "Model", "model.json"),
  );
  byId("classes").replaceChildren(html("h2", {}, `Classes, on ${which}`), classTable(scores));
  byId("confusion").replaceChildren(html("h2", {}, `Confusion, on ${which}`), ...confusion(scores));
  byId("settings").textContent = JSON.stringify(report.settings, null, 2);
  byId("result").hidden = byId("to-result").hidden = false;
}

/** @param {Report} report */
function effort({ network, iterations, evaluations, seconds, stopped_by, search }) {
  const weights = counted(network.weights, "weight");
  const work = search
    ? counted(evaluations, "candidate")
    : `${counted(iterations, "iteration")} and ${counted(evaluations, "evaluation")}`;
  const shape = `Layers of ${network.sizes.join("–")} units (${network.activation}) with ${weights}`;
  return `${shape}, after ${work} in ${duration(seconds)}. ${ENDINGS[stopped_by] ?? ""}`;
}

/** @param {Report["decision"]} decision */
function rule({ positive, threshold }) {
  return `It predicts "${positive}" from a probability of ${significant(threshold)} up.`;
}

function download(runId, path, title, fileName) {
  const link = { class: "button", href: `${API}/runs/${runId}/${path}`, download: fileName };
  return html("a", link, html("strong", {}, title), html("span", { class: "muted" }, fileName));
}
