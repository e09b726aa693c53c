/** @file The design page: a form of every setting, checked by the server as the user types. */
/** @import {Plan, Problem} from "../types.js" */
import { ApiError, get, post } from "../api.js";
import { byId, html } from "../dom.js";
import { counted } from "../format.js";
import { runNoteList } from "../notes.js";
import { idInAddress, locate, openView } from "../page.js";
import { Design } from "./design.js";
import { diagram } from "./diagram.js";
import { facts } from "./facts.js";
import { SettingsForm } from "./form.js";

/** How long typing must pause before the server is asked, in milliseconds. */
const PAUSE = 200;

openView(async () => {
  const paths = [`/datasets/${idInAddress()}`, "/settings", "/datasets"];
  const [dataset, catalogue, datasets] = await Promise.all(paths.map(get));
  locate(`Design for ${dataset.name}`, dataset.id);
  byId("about").textContent = `${dataset.name}, ${counted(dataset.rows, "row")}`;

  const design = new Design(dataset, catalogue, datasets);
  const form = new SettingsForm(byId("groups"), design, {
    data: html("div", { id: "notes" }),
    network: html("div", { id: "diagram", class: "diagram" }),
  });
  keepPlanned(design, form);
  byId("reset").onclick = () => design.reset();
  byId("design").onsubmit = (event) => {
    event.preventDefault();
    train(design, form);
  };
});

/** Ask for a plan now and after each change. @param {Design} design @param {SettingsForm} form */
function keepPlanned(design, form) {
  let latest;
  const planAfter = (delay) => {
    clearTimeout(latest);
    byId("design").ariaBusy = true;
    const timer = setTimeout(async () => {
      const answer = await post("/plans", design.request).catch((error) => error);
      if (timer !== latest) return; // a slow answer must not overwrite a newer one
      byId("design").ariaBusy = false;
      if (answer instanceof ApiError) showProblems(answer.problems, form);
      else showPlan(answer, form);
    }, delay);
    latest = timer;
  };
  design.addEventListener("change", () => planAfter(PAUSE));
  planAfter(0);
}

/** @param {Plan} plan @param {SettingsForm} form */
function showPlan(plan, form) {
  showProblems([], form);
  form.showResolved(plan.settings);
  byId("plan").replaceChildren(...facts(plan));
  byId("notes").replaceChildren(...runNoteList(plan.notes));
  byId("diagram").replaceChildren(diagram(plan.sizes));
}

/** @param {Problem[]} problems @param {SettingsForm} form */
function showProblems(problems, form) {
  const elsewhere = form.complain(problems).map((problem) => problem.msg);
  const marked = problems.length - elsewhere.length;
  const pointer = marked ? [`${counted(marked, "setting")} to correct, marked above.`] : [];
  byId("problems").textContent = [...elsewhere, ...pointer].join(" ");
  byId("design").classList.toggle("refused", problems.length > 0);
}

/** @param {Design} design @param {SettingsForm} form */
async function train(design, form) {
  byId("train").disabled = true;
  try {
    const run = await post("/runs", design.request);
    location.assign(`/runs/${run.id}`);
  } catch (error) {
    showProblems(error.problems, form);
    byId("train").disabled = false;
    /** @type {HTMLElement} */
    const first = document.querySelector("[aria-invalid=true]");
    first?.scrollIntoView({ block: "center" });
    first?.focus();
  }
}
