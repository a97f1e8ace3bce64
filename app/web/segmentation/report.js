// A sample's report, on one sheet of A4 or Letter.

import { addressOf } from "../common/router.js";
import { getFile } from "../common/api.js";
import { button, el, fill } from "../common/dom.js";
import { counted, moment, whole } from "../common/format.js";
import { readingFacts, readingNotes } from "../common/input-report.js";
import { plainTable } from "../common/table.js";
import { loadGenome } from "../genome/genome.js";
import { jobName } from "../jobs/actions.js";
import { figures, methodFacts } from "../results/shared.js";
import { assessment, verdict } from "./assessment.js";
import { callLabel, changeColumns, isAltered, locusOf, qText, rankOf, sizeOf } from "./calls.js";
import { printedOutliers } from "./outliers.js";
import { qualityOf } from "./quality.js";

const MOST_CALLS = 80;
const NAMING = [
  { label: "Region", value: locusOf },
  { label: "Call", value: ({ call }) => call, show: callLabel },
];
const EVIDENCE = [
  { label: "Probes", value: (segment) => segment.n_probes, show: whole, numeric: true },
  { label: "q", value: (segment) => segment.q_value, show: qText, numeric: true },
];

export async function show(main, { job, result, sample, address, signal }) {
  document.title = `${sample.name} · segfold report`;
  const [plot, genome] = await Promise.all([plotImage(job, sample, signal), loadGenome(job, signal)]);
  const calls = el("section.report-calls");
  const about = [jobName(job), job.reference, `genome ${result.genome}`, `analysed ${moment(job.finished_at)}`];
  const sheet = el(
    "article.sheet",
    el(
      "header",
      el("p.kicker", "Copy-number report"),
      el("h1", sample.name),
      el("p", about.filter(Boolean).join(" · ")),
    ),
    [verdict(sample), assessment(sample, genome), readingNotes(result.input)],
    [figures(qualityOf(sample)), plot, calls],
    el(
      "section",
      el("h2", "Input and method"),
      readingFacts({ ...result.input, samples: [] }),
      methodFacts(job, result),
    ),
    el("footer", document.querySelector("#disclaimer").textContent),
  );
  const back = el("a", { href: addressOf({ ...address, report: false }) }, "Back to the sample");
  const print = button("Print or save as PDF", () => window.print(), { class: "primary" });
  fill(main, el("div.report", el("div.toolbar", back, print), el("div.paper", sheet)));

  const altered = sample.segments.filter(isAltered);
  const byImportance = altered.toSorted((a, b) => rankOf(b) - rankOf(a) || sizeOf(b) - sizeOf(a));
  const outliers = printedOutliers(sample);
  for (const { room, isSplit } of layouts(altered.length)) {
    fill(calls, altered.length > 0 && callTables(altered, new Set(byImportance.slice(0, room)), isSplit), outliers);
    if (sheet.scrollHeight <= sheet.clientHeight && sheet.scrollWidth <= sheet.clientWidth) break;
  }
}

/** From the most calls to none: in one table, or else in two side by side. */
function* layouts(nCalls) {
  for (let room = Math.min(nCalls, MOST_CALLS); room > 0; room -= 1) {
    yield { room, isSplit: false };
    yield { room, isSplit: true };
  }
  yield { room: 0, isSplit: false };
}

/** The exported plot, which stays sharp on paper. */
async function plotImage(job, sample, signal) {
  const src = URL.createObjectURL(await getFile(job.links.result, { format: "svg", sample: sample.name }, signal));
  signal.addEventListener("abort", () => URL.revokeObjectURL(src));
  const image = el("img", { src, alt: `Probes and segments of ${sample.name}` });
  await image.decode();
  signal.throwIfAborted();
  return image;
}

/** Half the sheet's width has no room for the evidence. */
function callTables(altered, chosen, isSplit) {
  const columns = [...NAMING, ...changeColumns(altered), ...(isSplit ? [] : EVIDENCE)];
  const rows = altered.filter((segment) => chosen.has(segment));
  const half = isSplit ? Math.ceil(rows.length / 2) : rows.length;
  const parts = [rows.slice(0, half), rows.slice(half)].filter((part) => part.length);
  const omission =
    `Only ${whole(rows.length)} of ${counted(altered.length, "call")} fit here: amplifications and deep losses first, ` +
    "then the largest. The table of segments has them all.";
  return [
    el("h2", `Calls (${whole(altered.length)})`),
    rows.length < altered.length && el("p.omission", omission),
    el(
      "div.side-by-side",
      parts.map((part) => plainTable("Calls", columns, part)),
    ),
  ];
}
