// Several samples along the genome: how often each place is gained or lost, and each sample's calls.

import { el } from "../common/dom.js";
import { counted, percent, whole } from "../common/format.js";
import { overlap, prefixed } from "../genome/genome.js";
import { genomeTrack } from "../genome/track.js";
import { colour } from "../results/chart.js";
import { CALL_COLOURS, describeSegment, isAltered, isGain, isLoss, rankOf, segmentNear } from "./calls.js";

const [TALLEST_ROW, NAMED_ROW, MAP_HEIGHT, AXIS_HEIGHT] = [26, 13, 560, 36];
const LONGEST_NAME = 14;
const NOT_CALLED = colour("not_called-probe");

const pixelRatio = devicePixelRatio;
const snapped = (length) => Math.round(length * pixelRatio) / pixelRatio;

/** Both plots have the same margin, so that they line up. */
const marginWidth = () => (innerWidth < 700 ? 76 : 112);

/** `rows` holds each sample's placed segments. */
export function frequencyPlot(navigator, rows, signal) {
  const [gains, losses] = [isGain, isLoss].map((isCounted) => depths(rows.flat().filter(isCounted)));
  const inView = (steps) => steps.filter((step) => overlap(step, navigator.view));
  const reach = () => {
    const deepest = inView([...gains, ...losses]).reduce((most, { depth }) => Math.max(most, depth), 1);
    return Math.max(10, (108 * deepest) / rows.length);
  };
  return genomeTrack(navigator, {
    label: "The share of samples with a gain, upwards, or a loss, downwards, along the genome",
    height: 210,
    signal,
    view: () => navigator.view,
    y: {
      title: "Samples",
      size: marginWidth() - 20,
      range: () => [-reach(), reach()],
      values: (plot, ticks) => ticks.map((tick) => `${Math.abs(tick)}%`),
    },
    paint({ x, y, box, width }) {
      for (const [steps, sign, call] of [
        [gains, 100, "gain"],
        [losses, -100, "loss"],
      ]) {
        for (const { low, high, depth } of inView(steps)) {
          const [left, right] = pixelsOf(x, low, high, width);
          box(left, y((sign * depth) / rows.length), right, y(0), CALL_COLOURS[call]);
        }
      }
      box(0, y(0) - 0.5, width, y(0) + 0.5, colour("zero"));
    },
    describe(place, level, basesPerPixel) {
      const pixel = { low: place - basesPerPixel, high: place + basesPerPixel };
      const share = (label, steps) => {
        const depth = steps.reduce((most, step) => (overlap(step, pixel) ? Math.max(most, step.depth) : most), 0);
        return el("div", `${label} in ${counted(depth, "sample")} (${percent(depth / rows.length)})`);
      };
      const { name, offset, start } = navigator.genome.at(place);
      const locus = `${prefixed(name)}:${whole(Math.max(Math.round(place - offset), start))}`;
      return [el("strong", locus), share("Gained", gains), share("Lost", losses)];
    },
    onClick: (place) => navigator.show(navigator.genome.at(place)),
  });
}

export function heatMap(navigator, rows, names, { onOpen, signal }) {
  const rowHeight = Math.min(TALLEST_ROW, MAP_HEIGHT / rows.length);
  const isNamed = rowHeight >= NAMED_ROW;
  const marks = rows
    .flatMap((segments, row) => segments.filter(({ call }) => call !== "neutral").map((segment) => ({ segment, row })))
    .sort((a, b) => rankOf(a.segment) - rankOf(b.segment));
  const rowAt = (level) => (level >= 0 && level < rows.length ? Math.floor(level) : null);
  const longest = innerWidth < 700 ? LONGEST_NAME - 5 : LONGEST_NAME;
  const shortened = (name) => (name.length > longest ? `…${name.slice(1 - longest)}` : name);
  const named = { splits: () => names.map((name, row) => row + 0.5), values: () => names.map(shortened) };
  return genomeTrack(navigator, {
    label: "Heat map of each sample's calls along the genome. The table of samples leads to each.",
    height: Math.round(rowHeight * rows.length) + AXIS_HEIGHT,
    signal,
    banded: false,
    view: () => navigator.view,
    y: {
      size: marginWidth(),
      downwards: true,
      range: () => [0, rows.length],
      grid: { show: false },
      ...(isNamed && named),
    },
    paint({ ctx, x, y, box, width, height }) {
      box(0, 0, width, height, colour("band"));
      for (const { segment, row } of marks) {
        if (!overlap(segment, navigator.view)) continue;
        const top = snapped(y(row));
        const bottom = Math.max(snapped(y(row + 1)), top + 1);
        const shade = isAltered(segment) ? CALL_COLOURS[segment.call] : NOT_CALLED;
        const [left, right] = pixelsOf(x, segment.low, segment.high, width);
        ctx.globalAlpha = Math.min(1, 0.3 + Math.abs(segment.mean));
        box(left, top, right, bottom, shade);
      }
      ctx.globalAlpha = 1;
      if (isNamed) rows.forEach((segments, row) => box(0, snapped(y(row)), width, snapped(y(row)) + 1, "white"));
    },
    describe(place, level, basesPerPixel) {
      const row = rowAt(level);
      const segment = row != null && segmentNear(rows[row], place, basesPerPixel);
      return row != null && [el("div", el("strong", names[row])), segment && describeSegment(segment)];
    },
    onClick(place, level) {
      if (rowAt(level) == null) navigator.show(navigator.genome.at(place));
      else onOpen(names[rowAt(level)]);
    },
  });
}

/** Whole pixels, so that neighbours leave no seam, and at least two, so that a focal call shows. */
function pixelsOf(x, low, high, width) {
  const left = snapped(Math.max(x(low), 0));
  return [left, Math.max(snapped(Math.min(x(high + 1), width)), left + 2)];
}

/** The spans over which the number of segments that cover a place is constant and not 0. */
function depths(segments) {
  const changes = segments
    .flatMap(({ low, high }) => [
      [low, 1],
      [high + 1, -1],
    ])
    .sort(([a], [b]) => a - b);
  const steps = [];
  let depth = 0;
  for (const [at, [place, change]] of changes.entries()) {
    depth += change;
    if (depth > 0 && changes[at + 1][0] > place) steps.push({ low: place, high: changes[at + 1][0] - 1, depth });
  }
  return steps;
}
