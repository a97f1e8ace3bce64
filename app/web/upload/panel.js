// Choosing files and options, and starting their jobs.

import { addressOf } from "../common/router.js";
import { attempt, el, form, setAvailable } from "../common/dom.js";
import { counted } from "../common/format.js";
import { kindLabel, KINDS } from "../common/kinds.js";
import { optionSchemas, optionsForm } from "../common/options-form.js";
import { dropZone } from "./drop-zone.js";
import { FileCard } from "./file-card.js";

export function uploadPanel() {
  const cards = new Set();
  const list = el("ul.files", { "aria-label": "Chosen files" });
  const problem = el("div");
  const runButton = el("button.primary");
  const runHint = el("span.muted");
  const folds = Object.fromEntries(Object.keys(KINDS).map((kind) => [kind, optionsFold(kind)]));
  const runForm = form(
    () => attempt(problem, run),
    Object.values(folds).map((fold) => fold.element),
    problem,
    el("div.actions", runButton, runHint),
  );
  runForm.className = "card";
  let isRunning = false;

  function add(files) {
    for (const file of files) {
      const card = new FileCard(file, { onChange: refresh, onRemove: remove });
      cards.add(card);
      list.append(card.element);
      card.inspect();
    }
  }

  function remove(card) {
    if (card.element.contains(document.activeElement)) panel.querySelector("button").focus();
    cards.delete(card);
    card.discard();
    refresh();
  }

  function refresh() {
    const usable = [...cards].filter((card) => card.state !== "refused");
    runForm.hidden = !usable.length;
    runButton.textContent = usable.length > 1 ? `Run ${counted(usable.length, "file")}` : "Run";
    runHint.textContent = usable.length < cards.size ? "Files that cannot be read are left out." : "";
    setAvailable(runButton, !isRunning);
    for (const [kind, fold] of Object.entries(folds)) {
      fold.element.hidden = !usable.some((card) => card.kind === kind);
    }
  }

  async function run() {
    if (isRunning) return;
    isRunning = true;
    refresh();
    const chosen = [...cards];
    const outcomes = await Promise.allSettled(chosen.map(start));
    isRunning = false;
    refresh();
    const failure = outcomes.find(({ status }) => status === "rejected")?.reason;
    for (const fold of Object.values(folds)) fold.blame(failure?.field);
    if (failure) throw failure;
    const job = outcomes[0].value;
    if (job && chosen.length === 1 && panel.isConnected) location.hash = addressOf({ jobId: job.id });
    // A sex or a reference meant for these files must not pass, unseen, to the next ones.
    if (!cards.size) for (const fold of Object.values(folds)) fold.reset();
  }

  async function start(card) {
    await card.inspected;
    const job = card.state === "ready" && cards.has(card) && (await card.submit(folds[card.kind].values()));
    if (job) {
      remove(card);
      dispatchEvent(new Event("jobsubmitted"));
    }
    return job;
  }

  const panel = el("section.upload", dropZone(add), list, runForm);
  refresh();
  return panel;
}

/** The options that all the chosen files of one kind share. */
function optionsFold(kind) {
  let options;
  const summary = el("summary", `Options: ${kindLabel(kind)}`);
  const place = el("div");
  const build = async () => {
    const { analysis } = await optionSchemas(kind);
    options ??= optionsForm(analysis);
    place.after(options.element);
  };
  const element = el("details", { ontoggle: () => element.open && !options && attempt(place, build) }, summary, place);
  return {
    element,
    values: () => options?.values() ?? {},
    blame: (name) => options?.blame(name),
    reset() {
      options?.element.remove();
      options = null;
      element.open = false;
    },
  };
}
