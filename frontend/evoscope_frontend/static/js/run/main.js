/** @file The run page: its status, the population as it evolves, and then the result. */
/** @import {Catalogue, Run} from "../types.js" */
import { get, post } from "../api.js";
import { byId } from "../dom.js";
import { idInAddress, locate, openView } from "../page.js";
import { hasEnded, statusBadge } from "../status.js";
import { showResult } from "./result.js";
import { followRun } from "./stream.js";
import { Watch } from "./watch.js";

openView(async () => {
  const [run, catalogue] = await Promise.all([`/runs/${idInAddress()}`, "/settings"].map(get));
  showHeading(run, catalogue);
  showRun(run, catalogue);
  byId("cancel").onclick = () => cancel(run);
  follow(run, catalogue).catch(showError);
});

/** @param {Run} run @param {Catalogue} catalogue */
function showHeading({ settings, dataset_id, dataset_name }, { groups }) {
  const { name } = settings.algorithm;
  const algorithm = groups.find((group) => group.algorithm === name)?.title ?? name;
  locate(`Run on ${dataset_name}`, dataset_id);
  byId("title").textContent = dataset_name;
  byId("about").textContent = `${algorithm}, predicting ${settings.data.target}`;
}

/** @param {Run} run @param {Catalogue} catalogue */
function showRun(run, catalogue) {
  showStatus(run.status);
  byId("run-error").textContent = run.error ?? "";
  if (run.report) showResult(run, catalogue.languages);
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

/** @param {Run} run @param {Catalogue} catalogue */
async function follow(run, catalogue) {
  const watch = new Watch();
  const live = !hasEnded(run.status); // an ended run replays its old statuses too
  await followRun(run.id, {
    onConnection: (connected) => (byId("connection").hidden = connected),
    onEvent(event) {
      if (event.type === "frame") watch.add(event);
      if (event.type === "stage") byId("stage").textContent = event.title;
      if (event.type === "status" && live) showStatus(event.status);
    },
  });
  watch.end();
  if (live) showRun(await get(`/runs/${run.id}`), catalogue);
}

/** @param {Run} run */
async function cancel(run) {
  byId("cancel").disabled = true;
  await post(`/runs/${run.id}/cancel`).catch((error) => {
    showError(error);
    byId("cancel").disabled = false;
  });
}
