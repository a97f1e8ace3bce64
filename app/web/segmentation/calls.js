// Calls: their names, colours and order, and segments placed on the genome.

import { legend } from "../charts/chart.js";
import { colour } from "../charts/canvas.js";
import { el } from "../common/dom.js";
import { bases, counted, signed, significant, whole, words } from "../common/format.js";
import { prefixed } from "../genome/genome.js";

/** From the lowest level to the highest. */
export const CALLS = ["deep_loss", "loss", "neutral", "gain", "amplification", "not_called"];
export const CALL_COLOURS = Object.fromEntries(CALLS.map((call) => [call, colour(call)]));

export const isGain = ({ call }) => call === "gain" || call === "amplification";
export const isLoss = ({ call }) => call === "loss" || call === "deep_loss";
export const isAltered = (segment) => isGain(segment) || isLoss(segment);
export const isUncalled = ({ call }) => call === "not_called";
export const sizeOf = ({ start, end }) => end - start + 1;
export const locusOf = ({ chromosome, start, end }) => `${prefixed(chromosome)}:${whole(start)}–${whole(end)}`;

/** What must not be hidden, when segments share a pixel or a report has no room for all, has the higher rank. */
export const rankOf = (segment) =>
  isAltered(segment) + (segment.call === "deep_loss" || segment.call === "amplification");

export const hasFailed = ({ qc }) => qc.status === "fail";
/** A result stored by 0.1.0 has only the mean. */
export const changeOf = ({ change, mean }) => change ?? mean;

/** A sample that failed QC was not seen to be normal anywhere, so what is neutral in it is shown as not called. */
export function placedSegments(sample, genome) {
  const withheld = hasFailed(sample) && { call: "not_called", q_value: null, copy_number: null };
  return sample.segments.map((segment) => ({
    ...segment,
    ...genome.spanOf(segment),
    ...(segment.call === "neutral" && withheld),
  }));
}

const cellsText = (share) => (share == null ? "–" : `${Math.round(100 * share)}%`);
const MEAN = { label: "Mean log2", value: changeOf, show: signed };
const CHANGE = [
  { label: "Change", value: changeOf, show: signed, help: "The mean log2 ratio, less the normal level there." },
  { label: "Copies", value: (segment) => segment.copy_number, show: significant, help: "In the cells that have it." },
  { label: "Cells", value: (segment) => segment.cell_fraction, show: cellsText, help: "The share that have it." },
];

/** A table's columns for how far each segment is from normal. On X a mean is no change, so it keeps its own name. */
export function changeColumns(segments) {
  const columns = segments.some(({ change }) => change != null) ? CHANGE : [MEAN];
  return columns.map((column) => ({ ...column, numeric: true }));
}

export function callLabel(call) {
  return el("span.call", el(`span.swatch.round.${call}`), words(call));
}

export function callLegend(calls, otherKeys = []) {
  return legend([...calls.map((call) => [call, words(call)]), ...otherKeys]);
}

/** The segment under the pointer. One too narrow to point at counts from a few pixels away. */
export function segmentNear(segments, place, basesPerPixel) {
  const distance = ({ low, high }) => Math.max(low - place, place - high, 0);
  const reach = 4 * basesPerPixel;
  const near = segments.filter((segment) => distance(segment) <= reach);
  const narrowRank = (segment) => (sizeOf(segment) < 2 * reach ? 1 + rankOf(segment) : 0);
  return near.sort((a, b) => narrowRank(b) - narrowRank(a) || distance(a) - distance(b))[0];
}

export function describeSegment(segment) {
  const { call, n_probes: nProbes, q_value: q, copy_number: copies, cell_fraction: cells } = segment;
  return [
    el("div", el("strong", callLabel(call)), ` log2 ${signed(changeOf(segment))}`),
    copies != null && el("div", `Copy number ${whole(copies)}`, cells != null && ` in ${cellsText(cells)} of cells`),
    el("div", locusOf(segment)),
    el("div.muted", `${bases(sizeOf(segment))} · ${counted(nProbes, "probe")} · q ${qText(q)}`),
  ];
}

/** Digits that far out in a tail mean nothing. */
export const qText = (q) => (q != null && q < 1e-16 ? "< 1e-16" : significant(q));
