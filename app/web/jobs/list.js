// The project's jobs, kept up to date.

import { addressOf, recall, remember } from "../common/router.js";
import { get } from "../common/api.js";
import { attempt, button, el, fill, prose, select } from "../common/dom.js";
import { counted, listed, moment, optionsText, words } from "../common/format.js";
import { KIND_CHOICES, kindLabel } from "../common/kinds.js";
import { emptyRow, frame, pager } from "../common/table.js";
import { askToDelete, cancelJob, isActive, jobName, jobNumber, statusBadge } from "./actions.js";

const PAGE_SIZE = 20;
const HEADINGS = ["Input", "Analysis", "Status", "Submitted", "Actions"];
const STATUSES = ["queued", "running", "succeeded", "failed", "cancelled"];
const [TYPING_MS, BUSY_MS, IDLE_MS] = [200, 500, 3000];

export function jobList(signal) {
  const before = recall("jobs");
  // The cursor of each page up to the one shown.
  let cursors = before?.cursors ?? [null];
  let nextCursor = null;
  let rows = new Map();
  let timer;
  let request;
  const body = el("tbody");
  const [listProblem, actionProblem] = [el("div"), el("div")];
  const search = el("input", { type: "search", placeholder: "Search files, samples, references", maxlength: 500 });
  const status = select([["", "Any status"], ...STATUSES.map((name) => [name, words(name)])]);
  const kind = select([["", "Any analysis"], ...KIND_CHOICES]);
  [search.ariaLabel, status.ariaLabel, kind.ariaLabel] = ["Search jobs", "Status", "Kind of analysis"];
  if (before) [search.value, status.value, kind.value] = before.filters;
  const pages = pager(changePage, ["Newer", "Older"]);

  function changePage(step) {
    if (step > 0 && !nextCursor) return;
    cursors = step > 0 ? [...cursors, nextCursor] : cursors.slice(0, Math.max(1, cursors.length - 1));
    showAnew(0);
  }

  function startOver(delay) {
    cursors = [null];
    showAnew(delay);
  }

  function showAnew(delay) {
    nextCursor = null;
    remember("jobs", { cursors, filters: [search.value, status.value, kind.value] });
    refreshIn(delay);
  }

  function refreshIn(delay) {
    clearTimeout(timer);
    request?.abort();
    if (!signal.aborted) timer = setTimeout(() => attempt(listProblem, refresh), delay);
  }

  async function refresh() {
    if (document.hidden) return refreshIn(BUSY_MS);
    const { signal: superseded } = (request = new AbortController());
    const filters = { q: search.value.trim(), status: status.value, kind: kind.value };
    try {
      const page = await get("/v1/jobs", { ...filters, limit: PAGE_SIZE, cursor: cursors.at(-1) }, superseded);
      if (!page.jobs.length && cursors.length > 1) return changePage(-1);
      nextCursor = page.next_cursor;
      show(page.jobs, Object.values(filters).some(Boolean) ? "No job matches." : "No jobs yet.");
      pages.update(nextCursor || cursors[1] ? `Page ${cursors.length}` : "", cursors.length > 1, Boolean(nextCursor));
      refreshIn(page.jobs.some(isActive) ? BUSY_MS : IDLE_MS);
    } catch (error) {
      if (!superseded.aborted) refreshIn(IDLE_MS);
      throw error;
    }
  }

  /** Rows that stay are not touched, so the keyboard's focus and a click under way survive. */
  function show(jobs, whenEmpty) {
    rows = new Map(jobs.map((job) => [job.id, rows.get(job.id) ?? jobRow(job, actionProblem, () => refreshIn(0))]));
    const wanted = jobs.length ? jobs.map((job) => rows.get(job.id)(job)) : [emptyRow(HEADINGS.length, whenEmpty)];
    for (const row of [...body.rows]) if (!wanted.includes(row)) row.remove();
    wanted.forEach((row, at) => body.rows[at] !== row && body.insertBefore(row, body.rows[at] ?? null));
  }

  addEventListener("jobsubmitted", () => startOver(0), { signal });
  signal.addEventListener("abort", () => refreshIn(0));
  refreshIn(0);
  return el(
    "section.card.jobs",
    el("div.toolbar", { oninput: () => startOver(TYPING_MS) }, el("h2", "Jobs"), search, status, kind),
    listProblem,
    actionProblem,
    frame(
      "Jobs",
      HEADINGS.map((label) => el("th", { scope: "col" }, label)),
      body,
    ),
    pages.element,
  );
}

/** Returns the function that brings the row up to date and gives it. */
function jobRow(job, problemPlace, onChanged) {
  const name = jobName(job);
  const { samples, n_values: nValues } = job.input;
  const contents = samples.length > 3 ? counted(samples.length, "sample") : listed(samples);
  const about = [job.reference, contents, counted(nValues, "value")].filter(Boolean).join(" · ");
  const options = optionsText(job.options);
  const action = (label, onclick) => button(label, onclick, { class: "quiet", "aria-label": `${label} ${name}` });
  const cancel = action("Cancel", () => attempt(problemPlace, () => cancelJob(job).finally(onChanged)));
  const status = el("td");
  const row = el(
    "tr",
    el("td", el("a", { href: addressOf({ jobId: job.id }) }, name), el("small", about), el("small", options)),
    el("td", kindLabel(job.kind)),
    status,
    el("td", moment(job.created_at), el("small", jobNumber(job))),
    el(
      "td",
      cancel,
      action("Delete", () => askToDelete(job, onChanged)),
    ),
  );
  let shown;
  return (now) => {
    const state = `${now.status} ${now.progress}`;
    if (state !== shown) fill(status, statusBadge(now), now.error && el("small", prose(now.error)));
    shown = state;
    cancel.hidden = !isActive(now);
    return row;
  };
}
