// A result of a kind that has no view of its own: its warnings and its downloads.

import { fill } from "../common/dom.js";
import { notices, readingNotes } from "../common/input-report.js";
import { exportBar, provenance, resultHeader } from "./shared.js";

export function show(main, { job, result }) {
  fill(
    main,
    resultHeader(job),
    notices("warning", result.warnings ?? []),
    readingNotes(result.input),
    exportBar(job),
    provenance(job, result),
  );
}
