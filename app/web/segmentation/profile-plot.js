// One sample along the genome: probes, segments, and on request the breakpoints before confirmation.

import { colour } from "../charts/canvas.js";
import { signed } from "../common/format.js";
import { clamp, overlap } from "../genome/genome.js";
import { genomeTrack } from "../genome/track.js";
import { CALL_COLOURS, changeOf, describeSegment, isAltered, rankOf, segmentNear } from "./calls.js";
import { EDGE, paintProbes } from "./probe-dots.js";

const LABEL_WIDTH = 54;
const UNCONFIRMED = colour("unconfirmed");

const baselineOf = (segment) => segment.mean - changeOf(segment);
/** Whether it was called against another level than 0, as X and Y may be. */
export const hasOwnBaseline = (segment) => Math.abs(baselineOf(segment)) >= 0.005;

export function profilePlot(viewport, sample, segments, { onPick, signal }) {
  const { genome } = viewport;
  const unconfirmed = sample.chromosomes.flatMap(({ name, breakpoints }) =>
    breakpoints.map((position) => genome.named(name).offset + position),
  );
  const state = { view: genome.whole, shown: [], probes: [], levels: [-1, 1], selected: null, showUnconfirmed: false };
  const plot = genomeTrack(viewport, {
    label: `Probes and segments of ${sample.name}. The table of segments has the same figures.`,
    height: 360,
    signal,
    view: () => state.view,
    y: { title: "log2 ratio", size: 48, range: () => state.levels },
    paint(painter) {
      const y = (level) => clamp(painter.y(level), EDGE, painter.height - EDGE);
      const { selected } = state;
      if (selected) {
        painter.box(painter.x(selected.low) - 3, 0, painter.x(selected.high) + 3, painter.height, colour("selected"));
      }
      paintProbes(painter, state.probes, state.shown, genome);
      painter.horizontal(y(0), colour("zero"));
      if (state.showUnconfirmed) paintUnconfirmed(painter, unconfirmed);
      paintSegments({ ...painter, y }, state.shown);
      paintBaselines({ ...painter, y }, state.shown.filter(hasOwnBaseline));
      labelOffScale(
        painter,
        state.shown.filter(({ mean }) => mean < state.levels[0]),
      );
    },
    describe(place, level, basesPerPixel) {
      const segment = segmentNear(state.shown, place, basesPerPixel);
      return segment && describeSegment(segment);
    },
    onClick(place, level, basesPerPixel) {
      if (genome.holding(state.view)) onPick(segmentNear(state.shown, place, basesPerPixel));
      else viewport.show(genome.at(place));
    },
  });
  const set = (changes) => {
    Object.assign(state, changes);
    plot.redraw();
  };
  return {
    element: plot.element,
    nUnconfirmed: unconfirmed.length,
    set,
    show(view, probes) {
      const shown = segments.filter((segment) => overlap(segment, view));
      set({ view, shown, probes: probes.chromosomes, levels: probes.levels });
    },
  };
}

/** A segment drawn at the edge must not be read as lying there. */
function labelOffScale({ ctx, x, width, height }, segments) {
  Object.assign(ctx, { fillStyle: colour("ink"), textAlign: "center", textBaseline: "bottom" });
  let freeFrom = -Infinity;
  for (const { low, high, mean } of segments) {
    const middle = clamp(x((low + high) / 2), LABEL_WIDTH / 2, width - LABEL_WIDTH / 2);
    if (middle < freeFrom) continue;
    ctx.fillText(`↓ ${signed(mean)}`, middle, height - 2.5 * EDGE);
    freeFrom = middle + LABEL_WIDTH;
  }
}

/** On top, since a normal segment lies on its baseline and would hide it. */
function paintBaselines({ x, y, line, width }, segments) {
  for (const segment of segments) {
    const ends = [segment.low, segment.high].map((place) => [clamp(x(place), 0, width), y(baselineOf(segment))]);
    line(ends, colour("baseline"), 2, [5, 3]);
  }
}

/** One line to a pixel, however many breakpoints share it. */
function paintUnconfirmed({ x, width, dashedVertical }, places) {
  for (const left of new Set(places.map((place) => Math.round(x(place))))) {
    if (left >= 0 && left <= width) dashedVertical(left, UNCONFIRMED);
  }
}

function paintSegments({ x, y, box, dot, width }, segments) {
  const radius = segments.length > width / 2 ? 2.5 : 4;
  for (const segment of segments.toSorted((a, b) => rankOf(a) - rankOf(b))) {
    const [left, right, level] = [Math.max(x(segment.low), -9), Math.min(x(segment.high), width + 9), y(segment.mean)];
    const half = isAltered(segment) ? 2 : 1.25;
    // A call narrower than a dot would vanish as a line.
    if (isAltered(segment) && right - left < 6) dot((left + right) / 2, level, radius, CALL_COLOURS[segment.call]);
    else box(left, level - half, Math.max(right, left + 2), level + half, CALL_COLOURS[segment.call]);
  }
}
