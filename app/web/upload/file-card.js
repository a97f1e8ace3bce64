// One chosen file: how it is read, the controls that correct that, and what is wrong with it.

import { post, submitJob } from "../common/api.js";
import { button, el, fill, problemNote, select } from "../common/dom.js";
import { bytes } from "../common/format.js";
import { KIND_CHOICES, kindLabel, KINDS } from "../common/kinds.js";
import { field, optionSchemas, optionsForm } from "../common/options-form.js";
import { readingFacts, readingNotes } from "../common/input-report.js";
import { plainTable } from "../common/table.js";
import { withUploadLimit } from "./upload-limit.js";

const MOST_PREVIEW_COLUMNS = 40;

export class FileCard {
  /** "busy", "ready" or "refused". */
  state = "busy";
  /** Resolves when the server has said how it reads the file under the present options. */
  inspected;
  kind = "segmentation";

  #file;
  // As last inspected, so that a job reads the file just as the card says.
  #fields;
  #onChange;
  #request = new AbortController();
  #forms = new Map();
  #status = el("span.file-status", { role: "status" });
  #progress = el("progress", { "aria-label": "Upload" });
  #outcome = el("div");
  #preview = el("div.preview");
  #options = el("div");
  #kindMenu = select([["", "as detected"], ...KIND_CHOICES]);
  #probeMap = el("input", { type: "file" });
  #corrections = el(
    "details",
    { onchange: () => this.inspect() },
    el("summary", "Correct how it is read"),
    this.#preview,
    el(
      "div.fields",
      field("Analysis", { input: this.#kindMenu }, "What to do with the file."),
      field("Probe map", { input: this.#probeMap }, "The probes' coordinates, for a profile that has none."),
    ),
    this.#options,
  );

  constructor(file, { onChange, onRemove }) {
    this.#file = file;
    this.#onChange = onChange;
    const remove = button("Remove", () => onRemove(this), { class: "quiet", "aria-label": `Remove ${file.name}` });
    const head = el("div.file-head", el("h2", file.name), el("span.muted", bytes(file.size)), this.#status, remove);
    this.element = el("li.card.file", head, this.#progress, this.#outcome, this.#corrections);
  }

  inspect() {
    this.inspected = this.#inspect();
  }

  /** The job, or null if the file itself was refused. A fault in `options` is thrown. */
  async submit(options) {
    try {
      return await this.#send((fields, settings) => submitJob(this.kind, { ...fields, ...options }, settings));
    } catch (error) {
      if (error.name === "AbortError") return null;
      this.#enter("ready", `Ready: ${kindLabel(this.kind)}`);
      if (Object.hasOwn(options, error.field)) throw error;
      this.#outcome.prepend(problemNote(error));
      return null;
    }
  }

  discard() {
    this.#request.abort();
    this.element.remove();
  }

  async #inspect() {
    try {
      const kind = this.#kindMenu.value;
      const corrections = this.#forms.get(kind || this.kind)?.values();
      this.#fields = { ...corrections, file: this.#file, probe_map: this.#probeMap.files[0] };
      const inspect = (fields, settings) => post("/v1/inspect", { ...fields, kind: KINDS[kind]?.readsAs }, settings);
      const inspection = await this.#send(inspect);
      await this.#offerCorrections(inspection);
      fill(this.#outcome, readingFacts(inspection.input), readingNotes(inspection.input));
      this.#enter("ready", `Ready: ${kindLabel(this.kind)}`);
    } catch (error) {
      if (error.name === "AbortError") return;
      const again = error.status !== 422 && error.status !== 413 && button("Try again", () => this.inspect());
      fill(this.#outcome, problemNote(error), again);
      // If the options cannot be fetched either, the note above has already said why.
      await this.#offerCorrections(error).catch(() => {});
      this.#enter("refused", "Cannot be read");
    }
  }

  #send(send) {
    this.#request.abort();
    const { signal } = (this.#request = new AbortController());
    const onProgress = (share) => {
      if (share < 1) this.#progress.value = share;
      else this.#progress.removeAttribute("value");
      this.#status.textContent = share < 1 ? "Uploading…" : "Reading…";
    };
    this.#outcome.querySelector("[role=alert]")?.remove();
    this.#progress.value = 0;
    this.#enter("busy", "Waiting…");
    return withUploadLimit(() => send(this.#fields, { signal, onProgress }));
  }

  #enter(state, text) {
    this.state = this.element.dataset.state = state;
    this.#status.textContent = text;
    this.#progress.hidden = state !== "busy";
    this.#onChange();
  }

  /** From an inspection or a refusal. Both have the table's first rows, if a table was found. */
  async #offerCorrections({ kind, column_names: names = [], preview = [], input, field: faulty }) {
    this.kind = this.#kindMenu.value || (kind ?? this.kind);
    const { reading } = await optionSchemas(this.kind);
    if (!this.#forms.has(this.kind)) this.#forms.set(this.kind, optionsForm(reading));
    const form = this.#forms.get(this.kind);
    if (!form.element.parentNode) fill(this.#options, form.element);
    for (const [name] of reading) if (/columns?$/.test(name)) form.suggest(name, names);
    form.suggest("samples", input?.samples ?? []);
    form.blame(faulty);
    this.#probeMap.ariaInvalid = String(faulty === "probe_map");
    this.#corrections.open ||= faulty === "probe_map";
    const columns = names.slice(0, MOST_PREVIEW_COLUMNS).map((label, at) => ({ label, value: (row) => row[at] ?? "" }));
    fill(this.#preview, names.length > 0 && plainTable("First rows", columns, preview.slice(0, 4)));
  }
}
