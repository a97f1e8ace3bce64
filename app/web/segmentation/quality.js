// A sample's figures, for its page, its report and the table of samples.

import { percent, signed, whole } from "../common/format.js";
import { isGain, isLoss } from "./calls.js";

const decimals = (number) => number.toFixed(3);
const figure = (label, value, show, help) => ({ label, value, show, help, numeric: true });

export const QUALITY = [
  figure("Gains", (sample) => sample.segments.filter(isGain).length, whole, "Gained and amplified segments."),
  figure("Losses", (sample) => sample.segments.filter(isLoss).length, whole, "Lost segments, deep ones included."),
  figure("Altered", ({ qc }) => qc.fraction_altered, percent, "The share of the genome that is gained or lost."),
  figure("Segments", (sample) => sample.segments.length, whole, "Neutral ones included."),
  figure("Probes", (sample) => sample.n_probes, whole, "The values used."),
  figure("Noise (DLRS)", ({ qc }) => qc.dlrs, decimals, "Derivative log-ratio spread: the noise from probe to probe."),
  figure("Waves", ({ qc }) => qc.wave_level, decimals, "The standard deviation of the slow waves."),
  figure("Outliers", ({ qc }) => qc.n_outliers, whole, "Lone probes far from their neighbours."),
  figure(
    "Large outliers",
    (sample) => sample.outliers?.length,
    (count) => (count == null ? "–" : whole(count)),
    "Large events of one or two probes that were not called. The 100 most extreme are listed.",
  ),
  figure("Missing", ({ qc }) => qc.n_missing, whole, "Probes with no usable value."),
  figure("Centring", (sample) => sample.shift, signed, "The neutral level, which was subtracted from the values."),
];

export function qualityOf(sample) {
  return QUALITY.map(({ label, value, show, help }) => ({ label, help, text: show(value(sample)) }));
}
