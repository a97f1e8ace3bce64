// A segmentation of several samples.

import { addressOf, readAddress } from "../common/address.js";
import { el, fill } from "../common/dom.js";
import { counted, listed, percent, whole } from "../common/format.js";
import { notices, readingNotes } from "../common/reading.js";
import { sortableTable } from "../common/table.js";
import { Genome } from "../genome/genome.js";
import { Navigator } from "../genome/navigator.js";
import { legend } from "../results/chart.js";
import { exportBar, figures, provenance, resultHeader } from "../results/frame.js";
import { callLegend, isAltered, isGain, isLoss, placedSegments } from "./calls.js";
import { frequencyPlot, heatMap } from "./cohort-plots.js";
import { QUALITY } from "./quality.js";

export function show(main, context) {
  const { job, result } = context;
  const { samples } = result;
  const segments = samples.flatMap((sample) => sample.segments);
  const median = (value) => {
    const ordered = samples.map(value).sort((a, b) => a - b);
    return (ordered[(ordered.length - 1) >> 1] + ordered[ordered.length >> 1]) / 2;
  };
  fill(
    main,
    resultHeader(job),
    notices("warning", warningsOf(samples)),
    readingNotes(result.input),
    figures([
      { label: "Samples", text: whole(samples.length) },
      { label: "With a gain or loss", text: whole(samples.filter((sample) => sample.segments.some(isAltered)).length) },
      { label: "Gains", text: whole(segments.filter(isGain).length) },
      { label: "Losses", text: whole(segments.filter(isLoss).length) },
      { label: "Median altered", text: percent(median(({ qc }) => qc.fraction_altered)) },
      { label: "Median noise (DLRS)", text: median(({ qc }) => qc.dlrs).toFixed(3) },
    ]),
    segments.length > 0 &&
      plots(
        context,
        segments.some(({ call }) => call === "not_called"),
      ),
    sampleTable(job, samples),
    exportBar(job),
    provenance(job, result),
  );
}

/** Each warning once, with the samples that have it. */
function warningsOf(samples) {
  const owners = new Map();
  for (const { name, warnings } of samples) {
    for (const warning of warnings) (owners.get(warning) ?? owners.set(warning, []).get(warning)).push(name);
  }
  return [...owners].map(
    ([text, names]) => `${names.length === samples.length ? "All samples" : listed(names)}: ${text}`,
  );
}

function plots(context, hasUncalled) {
  const { result, address, signal } = context;
  const genome = new Genome(result.samples);
  const rows = result.samples.map((sample) => placedSegments(sample, genome));
  const navigator = new Navigator(context, genome, () => [frequencies, map].forEach((plot) => plot.redraw()));
  const frequencies = frequencyPlot(navigator, rows, signal);
  const onOpen = (sample) => (location.hash = addressOf({ ...readAddress(), sample }));
  const map = heatMap(
    navigator,
    rows,
    result.samples.map(({ name }) => name),
    { onOpen, signal },
  );
  const keys = callLegend(["deep_loss", "loss", "gain", "amplification"]);
  if (hasUncalled) keys.append(...legend([["uncalled", "Not called"]]).children);
  navigator.start(address.region);
  return el(
    "section.card.genome.cohort",
    { "aria-label": "Genome" },
    navigator.bars(),
    [el("h2", "Frequency of gains and losses"), frequencies.element],
    [el("h2", `Calls in ${counted(rows.length, "sample")}`), map.element],
    el(
      "div.under-chart",
      keys,
      el("span.muted.small", "Paler calls are smaller changes. Drag to zoom, or click a row to open its sample."),
    ),
  );
}

function sampleTable(job, samples) {
  const link = (name) => el("a", { href: addressOf({ jobId: job.id, sample: name }) }, name);
  const columns = [
    { label: "Sample", value: ({ name }) => name, show: link },
    ...QUALITY,
    { label: "Warnings", value: ({ warnings }) => warnings.length, numeric: true },
  ];
  const table = sortableTable("Samples", columns, { empty: "No sample matches." });
  const search = el("input", { type: "search", placeholder: "Find a sample", "aria-label": "Find a sample" });
  search.oninput = () =>
    table.setRows(samples.filter(({ name }) => name.toLowerCase().includes(search.value.toLowerCase())));
  table.setRows(samples);
  return el("section.card", el("div.toolbar", el("h2", "Samples"), search), table.element);
}
