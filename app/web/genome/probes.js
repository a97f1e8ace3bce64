// A sample's probes, thinned by the server.

import { get } from "../common/api.js";

const PLOT_COLUMNS = 700;
let kept = {};

export function probesIn(job, sample, region, signal) {
  return get(`${job.links.self}/probes`, { sample, region, columns: PLOT_COLUMNS }, signal);
}

/** Kept for the last sample asked for, so it can be asked for ahead of need, and zooming out takes no request. */
export function allProbes(job, sample) {
  if (kept.id !== job.id || kept.sample !== sample) {
    kept = { id: job.id, sample, probes: probesIn(job, sample) };
    kept.probes.catch(() => (kept = {}));
  }
  return kept.probes;
}
