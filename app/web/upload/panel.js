// Where files are chosen, and wait in batches to be run.

import { addressOf } from "../common/router.js";
import { el } from "../common/dom.js";
import { Batch } from "./batch.js";
import { dropZone } from "./drop-zone.js";

export function uploadPanel() {
  let latest;
  const handlers = {
    onFocusLost: () => panel.querySelector("button").focus(),
    // Unless the person has since gone elsewhere, or on to other files.
    onOnlyJob(job) {
      if (panel.isConnected && !panel.querySelector("[data-state=busy], [data-state=ready]")) {
        location.hash = addressOf({ jobId: job.id });
      }
    },
  };

  function add(files) {
    if (!files.length) return;
    if (!latest?.takesFiles) {
      latest = new Batch(handlers);
      panel.append(latest.element);
    }
    for (const file of files) latest.add(file);
  }

  const panel = el("section.upload", dropZone(add));
  return panel;
}
