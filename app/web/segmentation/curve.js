// How each chromosome's number of segments was chosen.

import { riskChart } from "../charts/risk-curve.js";
import { el, select } from "../common/dom.js";
import { bases, counted } from "../common/format.js";
import { overlap } from "../genome/genome.js";

export function curveCard({ result, sample, signal }, segments, viewport) {
  const { genome } = viewport;
  const { selection, confirm } = result.options;
  const fits = sample.chromosomes.map((fit) => ({ ...fit, ...genome.spanOf({ ...fit, chromosome: fit.name }) }));
  // With `max_gap`, a chromosome is fitted in parts.
  const isPart = (at) => [fits[at - 1]?.name, fits[at + 1]?.name].includes(fits[at].name);
  const nameOf = (fit, at) =>
    `Chromosome ${genome.named(fit.name).label}${isPart(at) ? ` from ${bases(fit.start)}` : ""}`;
  const menu = select(
    fits.map((fit, at) => [at, nameOf(fit, at)]),
    { "aria-label": "Chromosome of the curve", onchange: show },
  );
  // A chromosome of very few probes has no curve to open on.
  menu.value = Math.max(
    0,
    fits.findIndex(({ curve }) => curve.length > 1),
  );
  const caption = el("p.muted.small");
  const current = () => {
    const { curve, dimension } = fits[menu.value];
    return { values: curve.map((risk, at) => at + 1), risks: curve, chosen: dimension - 1 };
  };
  const plot = riskChart({ title: "Number of segments", height: 330, current, signal });

  function show() {
    const fit = fits[menu.value];
    const final = segments.filter((segment) => overlap(segment, fit)).length;
    const chooser = selection === "vf" ? "Cross-validation" : `The criterion (${selection})`;
    const afterwards = confirm ? ` After confirmation against noise and waves: ${final}.` : "";
    caption.textContent = `${chooser} chose ${counted(fit.dimension, "segment")} for ${counted(fit.n_probes, "probe")}.${afterwards}`;
    plot.redraw();
  }

  show();
  return {
    element: el("section.card.curve", el("div.toolbar", el("h2", "Cross-validation"), menu), plot.element, caption),
    followView() {
      const at = fits.findIndex((fit) => overlap(fit, viewport.view));
      if (at < 0 || overlap(fits[menu.value], viewport.view)) return;
      menu.value = at;
      show();
    },
  };
}
