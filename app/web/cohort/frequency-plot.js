// How many of several samples have gained or lost each place.

import { colour } from "../charts/canvas.js";
import { el } from "../common/dom.js";
import { counted, percent, whole } from "../common/format.js";
import { overlap, prefixed } from "../genome/genome.js";
import { genomeTrack } from "../genome/track.js";
import { CALL_COLOURS, isGain, isLoss } from "../segmentation/calls.js";
import { marginWidth, pixelsOf } from "./cohort-pixels.js";

/** `rows` are those of the heat map. */
export function frequencyPlot(viewport, rows, signal) {
  const segments = rows.flatMap((row) => row.segments);
  const [gains, losses] = [isGain, isLoss].map((isCounted) => depths(segments.filter(isCounted)));
  const unassessed = depths(rows.flatMap((row) => row.unassessed));
  const inView = (steps) => steps.filter((step) => overlap(step, viewport.view));
  const reach = () => {
    const deepest = inView([...gains, ...losses]).reduce((most, { depth }) => Math.max(most, depth), 1);
    return Math.max(10, (108 * deepest) / rows.length);
  };
  return genomeTrack(viewport, {
    label: "The share of samples with a gain, upwards, or a loss, downwards, along the genome",
    height: 210,
    signal,
    view: () => viewport.view,
    y: {
      title: "Samples",
      size: marginWidth() - 20,
      range: () => [-reach(), reach()],
      values: (plot, ticks) => ticks.map((tick) => `${Math.abs(tick)}%`),
    },
    paint(painter) {
      const bar = (step, sign, shade) => {
        const [left, right] = pixelsOf(painter, step);
        painter.box(left, painter.y((sign * 100 * step.depth) / rows.length), right, painter.y(0), shade);
      };
      // Where no sample was assessed, an empty plot would say that none is altered.
      for (const step of inView(unassessed).filter(({ depth }) => depth === rows.length)) {
        const [left, right] = pixelsOf(painter, step);
        painter.box(left, 0, right, painter.height, colour("unassessed"));
      }
      for (const step of inView(gains)) bar(step, 1, CALL_COLOURS.gain);
      for (const step of inView(losses)) bar(step, -1, CALL_COLOURS.loss);
      painter.horizontal(painter.y(0), colour("zero"));
    },
    describe(place, level, basesPerPixel) {
      const pixel = { low: place - basesPerPixel, high: place + basesPerPixel };
      const deepest = (steps) => steps.reduce((most, step) => Math.max(most, overlap(step, pixel) * step.depth), 0);
      const [gained, lost, unknown] = [gains, losses, unassessed].map(deepest);
      const share = (label, depth) =>
        el("div", `${label} in ${counted(depth, "sample")} (${percent(depth / rows.length)})`);
      const { name, offset, start } = viewport.genome.at(place);
      const locus = `${prefixed(name)}:${whole(Math.max(Math.round(place - offset), start))}`;
      return [
        el("strong", locus),
        share("Gained", gained),
        share("Lost", lost),
        unknown > 0 && share("Not called", unknown),
      ];
    },
    onClick: (place) => viewport.show(viewport.genome.at(place)),
  });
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
