// Each sample's calls along the genome, a row for each.

import { colour } from "../charts/canvas.js";
import { el } from "../common/dom.js";
import { overlap } from "../genome/genome.js";
import { genomeTrack } from "../genome/track.js";
import { CALL_COLOURS, changeOf, describeSegment, isAltered, rankOf, segmentNear } from "../segmentation/calls.js";
import { marginWidth, NARROWEST, pixelsOf, snapped } from "./cohort-pixels.js";

const [TALLEST_ROW, NAMED_ROW, MAP_HEIGHT, AXIS_HEIGHT] = [26, 13, 560, 36];
const LONGEST_NAME = 14;

/** Each row is a sample's { name, segments, unassessed }, placed on the genome. */
export function heatMap(viewport, rows, { onOpen, signal }) {
  const rowHeight = Math.min(TALLEST_ROW, MAP_HEIGHT / rows.length);
  const isNamed = rowHeight >= NAMED_ROW;
  const marksOf = (spansOf) => rows.flatMap((each, row) => spansOf(each).map((span) => ({ span, row })));
  const unassessed = marksOf((row) => row.unassessed);
  const calls = marksOf((row) => row.segments.filter(isAltered)).sort((a, b) => rankOf(a.span) - rankOf(b.span));
  const inView = (marks) => marks.filter(({ span }) => overlap(span, viewport.view));
  const rowAt = (level) => rows[Math.floor(level)];
  const longest = innerWidth < 700 ? LONGEST_NAME - 5 : LONGEST_NAME;
  const shortened = ({ name }) => (name.length > longest ? `…${name.slice(1 - longest)}` : name);
  const named = { splits: () => rows.map((row, at) => at + 0.5), values: () => rows.map(shortened) };
  return genomeTrack(viewport, {
    label: "Heat map of each sample's calls along the genome. The table of samples leads to each.",
    height: Math.round(rowHeight * rows.length) + AXIS_HEIGHT,
    signal,
    banded: false,
    view: () => viewport.view,
    y: {
      size: marginWidth(),
      downwards: true,
      range: () => [0, rows.length],
      grid: { show: false },
      ...(isNamed && named),
    },
    paint(painter) {
      painter.box(0, 0, painter.width, painter.height, colour("band"));
      const shade = colour("unassessed");
      for (const mark of inView(unassessed)) painter.box(...cornersOf(painter, mark), shade);
      paintCalls(painter, inView(calls));
      if (isNamed) rows.forEach((row, at) => painter.horizontal(snapped(painter.y(at)) + 0.5, "white"));
    },
    describe(place, level, basesPerPixel) {
      const row = rowAt(level);
      if (!row) return null;
      const segment = segmentNear(row.segments, place, basesPerPixel);
      return [el("div", el("strong", row.name)), segment ? describeSegment(segment) : "No values here"];
    },
    onClick(place, level) {
      if (rowAt(level)) onOpen(rowAt(level).name);
      else viewport.show(viewport.genome.at(place));
    },
  });
}

/** A focal call is drawn wider than it is, into its neighbour. It goes on last and opaque, or it would be lost there. */
function paintCalls(painter, marks) {
  const focal = [];
  for (const mark of marks) {
    const { call } = mark.span;
    const [left, top, right, bottom] = cornersOf(painter, mark);
    if (right - left <= NARROWEST) {
      focal.push([left, top, right, bottom, CALL_COLOURS[call]]);
    } else {
      painter.ctx.globalAlpha = Math.min(1, 0.3 + Math.abs(changeOf(mark.span)));
      painter.box(left, top, right, bottom, CALL_COLOURS[call]);
    }
  }
  painter.ctx.globalAlpha = 1;
  for (const each of focal) painter.box(...each);
}

function cornersOf(painter, { span, row }) {
  const [left, right] = pixelsOf(painter, span);
  const top = snapped(painter.y(row));
  return [left, top, right, Math.max(snapped(painter.y(row + 1)), top + 1)];
}
