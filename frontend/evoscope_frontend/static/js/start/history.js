/** @file Earlier runs and tables, newest first. */
import { byId, html } from "../dom.js";
import { count, moment, percent } from "../format.js";
import { statusBadge } from "../status.js";
import { table } from "../table.js";

const FIRST = 10;

/** @param {Record<string, any>[]} runs */
export function showRuns(runs) {
  showList(byId("runs"), "Runs", runs, "No run yet. An example is the quickest way to one.", [
    { title: "Table", cell: (run) => html("a", { href: `/runs/${run.id}` }, run.dataset_name) },
    { title: "Status", cell: (run) => statusBadge(run.status) },
    { title: "Test accuracy", cell: (run) => percent(run.test_accuracy), style: "number" },
    { title: "Target", cell: (run) => run.target },
    { title: "Algorithm", cell: (run) => run.algorithm },
    { title: "Started", cell: (run) => moment(run.created_at), style: "muted" },
  ]);
}

/** @param {Record<string, any>[]} datasets */
export function showDatasets(datasets) {
  showList(byId("datasets"), "Tables", datasets, "The tables that you bring are kept here.", [
    { title: "Name", cell: ({ id, name }) => html("a", { href: `/datasets/${id}` }, name) },
    { title: "Rows", cell: ({ rows }) => count(rows), style: "number" },
  ]);
}

function showList(place, label, rows, whenEmpty, columns) {
  const showAll = () => place.replaceChildren(table(label, rows, columns));
  if (!rows.length) place.replaceChildren(html("p", { class: "muted" }, whenEmpty));
  else if (rows.length <= FIRST) showAll();
  else {
    const more = html("button", { class: "chip", onclick: showAll }, `Show all ${rows.length}`);
    place.replaceChildren(table(label, rows.slice(0, FIRST), columns), more);
  }
}
