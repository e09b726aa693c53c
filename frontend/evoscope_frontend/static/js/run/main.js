/** @file The run page: its status, the population or the search as it goes, and then the result. */
/** @import {Catalogue, Run} from "../types.js" */
import { get, post } from "../api.js";
import { byId, html } from "../dom.js";
import { idInAddress, locate, openView } from "../page.js";
import { hasEnded, statusBadge } from "../status.js";
import { showResult } from "./result.js";
import { showAccepted } from "./search/accepted.js";
import { showPlane } from "./search/plane.js";
import { SearchWatch } from "./search/watch.js";
import { followRun } from "./stream.js";
import { Watch } from "./watch.js";

openView(async () => {
  const [run, catalogue] = await Promise.all([`/runs/${idInAddress()}`, "/settings"].map(get));
  const watch =
    run.kind === "search" ? new SearchWatch(run, catalogue, await ends(run)) : new Watch();
  showHeading(run, catalogue);
  showRun(run, catalogue);
  onPress("cancel", () => post(`/runs/${run.id}/cancel`));
  onPress("continue", async () => {
    const next = await post(`/runs/${run.id}/continue`, { stop: {} });
    location.assign(`/runs/${next.id}`);
  });
  follow(run, catalogue, watch).catch(showError);
});

/** How many inputs and classes a search's networks have. @param {Run} run */
async function ends({ report, dataset_id, test_dataset_id, settings }) {
  if (report) return [report.network.sizes[0], report.classes.length];
  const plan = await post("/searches/plans", { dataset_id, test_dataset_id, settings });
  return [plan.inputs, plan.classes.length];
}

/** @param {Run} run @param {Catalogue} catalogue */
function showHeading({ settings, dataset_id, dataset_name, kind, continues }, { groups }) {
  const name = settings.algorithm?.name;
  const algorithm = groups.find((group) => group.algorithm === name)?.title ?? name;
  const method = kind === "search" ? "Design search" : algorithm;
  locate(`Run on ${dataset_name}`, dataset_id);
  if (kind === "search") byId("step-design").href = `/datasets/${dataset_id}/search`;
  byId("first-stage").hidden = !settings.refine;
  byId("title").textContent = dataset_name;
  byId("about").textContent = `${method}, predicting ${settings.data.target}`;
  if (continues)
    byId("about").append(", from ", html("a", { href: `/runs/${continues}` }, "an earlier run"));
}

/** @param {Run} run @param {Catalogue} catalogue */
function showRun(run, catalogue) {
  showStatus(run.status);
  byId("run-error").textContent = run.error ?? "";
  if (!run.report) return;
  showResult(run, catalogue.languages);
  if (run.kind === "search") {
    showPlane(run.report);
    showAccepted(run.report);
  } else byId("continue").hidden = run.settings.algorithm.name === "auto";
}

/** @param {string} status */
function showStatus(status) {
  byId("status").replaceChildren(statusBadge(status));
  byId("cancel").hidden = hasEnded(status);
  byId("stage").hidden = hasEnded(status);
}

/** @param {Error} error */
function showError(error) {
  byId("run-error").textContent = error.message;
}

/** @param {Run} run @param {Catalogue} catalogue @param {Watch | SearchWatch} watch */
async function follow(run, catalogue, watch) {
  const live = !hasEnded(run.status); // an ended run replays its old statuses too
  await followRun(run.id, {
    onConnection: (connected) => (byId("connection").hidden = connected),
    onEvent(event) {
      watch.see(event);
      if (event.type === "stage") byId("stage").textContent = event.title;
      if (event.type === "status" && live) showStatus(event.status);
    },
  });
  watch.end();
  if (live) showRun(await get(`/runs/${run.id}`), catalogue);
}

/** A button that works once, unless it fails. @param {string} id @param {() => Promise} act */
function onPress(id, act) {
  byId(id).onclick = () => {
    byId(id).disabled = true;
    act().catch((error) => {
      showError(error);
      byId(id).disabled = false;
    });
  };
}
