/** @file Earlier runs and tables, newest first. */
/** @import {TableColumn} from "../table.js" */
import { get } from "../api.js";
import { byId, html } from "../dom.js";
import { count, moment, percent } from "../format.js";
import { statusBadge } from "../status.js";
import { table } from "../table.js";

const [FIRST, OLDER] = [10, 50];

export function showRuns() {
  return showList("runs", "No run yet. An example is the quickest way to one.", [
    { title: "Table", cell: (run) => html("a", { href: `/runs/${run.id}` }, run.dataset_name) },
    { title: "Status", cell: (run) => statusBadge(run.status) },
    { title: "Test accuracy", cell: (run) => percent(run.test_accuracy), style: "number" },
    { title: "Target", cell: (run) => run.target },
    {
      title: "Algorithm",
      cell: (run) => (run.kind === "search" ? "design search" : run.algorithm),
    },
    { title: "Started", cell: (run) => moment(run.created_at), style: "muted" },
  ]);
}

export function showDatasets() {
  return showList("datasets", "The tables that you bring are kept here.", [
    { title: "Name", cell: ({ id, name }) => html("a", { href: `/datasets/${id}` }, name) },
    { title: "Rows", cell: ({ rows }) => count(rows), style: "number" },
  ]);
}

/**
 * @param {string} name The list's name in the API, and the id of its place on the page.
 * @param {string} whenEmpty
 * @param {TableColumn<any>[]} columns
 */
async function showList(name, whenEmpty, columns) {
  const rows = [];
  const older = html("button", { class: "chip" }, "Show older");

  async function extend(wanted) {
    // One more than is wanted tells whether older ones are left.
    const found = await get(`/${name}?limit=${wanted + 1}&offset=${rows.length}`);
    rows.push(...found.slice(0, wanted));
    const empty = html("p", { class: "muted" }, whenEmpty);
    byId(name).replaceChildren(rows.length ? table(name, rows, columns) : empty, older);
    older.hidden = found.length <= wanted;
  }

  older.onclick = async () => {
    older.disabled = true;
    await extend(OLDER).catch((error) =>
      older.before(html("p", { class: "error" }, error.message)),
    );
    older.disabled = false;
    older.focus();
  };
  await extend(FIRST);
}
