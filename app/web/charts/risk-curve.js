// The risk of each candidate, with the one that was chosen.

import { significant } from "../common/format.js";
import { chart, nearestIndex } from "./chart.js";
import { colour } from "./canvas.js";

const WHOLE_STEPS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 1e4, 1e5];

/** `current()` gives { values, risks, chosen }, where `chosen` is an index. Candidates are counts, unless `log`. */
export function riskChart({ title, log = false, height, current, signal }) {
  const xRange = () => {
    const ends = [current().values[0], current().values.at(-1)];
    const [low, high] = [Math.min(...ends), Math.max(...ends)];
    const margin = Math.max(0.5, 0.02 * (high - low));
    return log ? [low / 1.1, high * 1.1] : [low - margin, high + margin];
  };
  return chart({
    label: `The risk against the ${title.toLowerCase()}`,
    height,
    signal,
    x: { title, log, range: xRange, ...(!log && { incrs: WHOLE_STEPS }) },
    y: { title: "Risk", size: 62, range: () => decidingRange(current(), log ? 0.7 : 0.9) },
    paint({ x, y, line, dot, dashedVertical }) {
      const { values, risks, chosen } = current();
      const points = values.map((value, at) => [x(value), y(risks[at])]);
      dashedVertical(points[chosen][0], colour("choice"));
      line(points, colour("accent"));
      dot(...points[chosen], 5, colour("choice"));
    },
    describe(value) {
      const { values, risks } = current();
      const at = nearestIndex(values, value);
      return `${title} ${significant(values[at])}: risk ${risks[at].toPrecision(5)}`;
    },
  });
}

/** The worst candidates would flatten the part that decides. */
function decidingRange({ risks, chosen }, share) {
  const ordered = risks.toSorted((a, b) => a - b);
  const least = ordered[0];
  const reach = Math.max(ordered[Math.floor(share * ordered.length)], risks[chosen]) - least || Math.abs(least) || 1;
  return [least - 0.15 * reach, least + 1.5 * reach];
}
