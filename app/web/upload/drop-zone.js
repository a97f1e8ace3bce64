// Where files come in: dropped, chosen, or as an example.

import { addressOf } from "../common/router.js";
import { getFile } from "../common/api.js";
import { actionButton, button, el } from "../common/dom.js";
import { submitter } from "../jobs/submission.js";

export function dropZone(onFiles) {
  const problem = el("div");
  const onchange = () => {
    onFiles([...picker.files]);
    picker.value = "";
  };
  const picker = el("input", { type: "file", multiple: true, hidden: true, "aria-label": "Files", onchange });
  const example = (label, name, kind, look = "link") => {
    let submit = submitter();
    let file;
    const run = async () => {
      file ??= await getFile(`/v1/examples/${name}`);
      const job = await submit(kind, { file, scale: kind === "segmentation" ? "log2" : null });
      submit = submitter();
      location.hash = addressOf({ jobId: job.id });
    };
    return actionButton(label, problem, run, { class: look });
  };
  const zone = el(
    "div.drop-zone",
    el("h1", "Drop copy-number profiles or p\u2011values here"),
    el(
      "p.muted",
      "Agilent, Affymetrix, Illumina, PennCNV, CNVkit, GATK, QDNAseq, DESeq2, edgeR, limma, PLINK or any table: ",
      "text, Excel or Parquet, gzipped or not.",
    ),
    el(
      "div.actions",
      button("Choose files", () => picker.click(), { class: "primary" }),
      example("Try an example", "tumour", "segmentation", null),
    ),
    el(
      "p.muted.small",
      "More simulated examples: ",
      [example("a cohort", "cohort", "segmentation"), ", ", example("p-values", "p-values", "pi0"), ", "],
      example("a density", "values", "density"),
    ),
    picker,
    problem,
  );
  // Anywhere in the window: a file dropped beside the zone would otherwise replace the page.
  const handle = (event) => {
    if (!zone.isConnected || !event.dataTransfer.types.includes("Files") || event.target.type === "file") return;
    event.preventDefault();
    zone.classList.toggle("dragged-over", event.type === "dragover");
    if (event.type === "drop") onFiles([...event.dataTransfer.files]);
  };
  for (const type of ["dragover", "dragleave", "drop"]) addEventListener(type, handle);
  return zone;
}
