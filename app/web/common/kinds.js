// The kinds of job that the server offers.

import { KINDS } from "/generated/kinds.js";

export const KIND_CHOICES = Object.entries(KINDS).map(([name, { label }]) => [name, label]);
export const kindLabel = (kind) => KINDS[kind].label;
export { KINDS };
