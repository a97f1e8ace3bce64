// The kinds of job that the server offers.

import { KINDS } from "/generated/kinds.js";

export const KIND_CHOICES = Object.entries(KINDS).map(([name, { label }]) => [name, label]);
export const OPTION_NAMES = new Set(Object.values(KINDS).flatMap(({ options }) => options))
  .add("probe_map")
  .add("reference");
export const kindLabel = (kind) => KINDS[kind].label;
export { KINDS };
