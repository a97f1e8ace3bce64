// Calls: their names, colours and order, and segments placed on the genome.

import { legend } from "../charts/chart.js";
import { colour } from "../charts/canvas.js";
import { el } from "../common/dom.js";
import { bases, counted, listed, signed, significant, whole, words } from "../common/format.js";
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

export function placedSegments(sample, genome) {
  return sample.segments.map((segment) => ({ ...segment, ...genome.spanOf(segment) }));
}

/** Says where there can be no call, lest the lack of one be read as normal. */
export function unassessedText({ segments }) {
  if (!segments.length) return "Not assessed for gains and losses: the whole sample.";
  const names = [...Map.groupBy(segments, ({ chromosome }) => chromosome)]
    .filter(([, own]) => own.some(isUncalled))
    .map(([name, own]) => (own.every(isUncalled) ? "" : "part of ") + prefixed(name));
  return names.length > 0 && `Not assessed for gains and losses: ${listed(names)}.`;
}

export function callLabel(call) {
  return el("span.call", el(`span.swatch.round.${call}`), words(call));
}

export function callLegend(calls) {
  return legend(calls.map((call) => [call, words(call)]));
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
  const { call, mean, n_probes: nProbes, q_value: q } = segment;
  return [
    el("div", el("strong", callLabel(call)), ` log2 ${signed(mean)}`),
    el("div", locusOf(segment)),
    el("div.muted", `${bases(sizeOf(segment))} · ${counted(nProbes, "probe")} · q ${qText(q)}`),
  ];
}

/** Digits that far out in a tail mean nothing. */
export const qText = (q) => (q != null && q < 1e-16 ? "< 1e-16" : significant(q));
