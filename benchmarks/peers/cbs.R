# Circular binary segmentation by DNAcopy, with its defaults.
#   Rscript cbs.R PROBES.tsv OUT.seg
# The columns after `position` are the samples. Prints the seconds spent between reading and writing.
suppressPackageStartupMessages(library(DNAcopy))
paths <- commandArgs(trailingOnly = TRUE)
table <- read.delim(paths[1], check.names = FALSE)
ratios <- table[(which(names(table) == "position") + 1):ncol(table)]

set.seed(1)
started <- proc.time()[["elapsed"]]
arrays <- suppressWarnings(CNA(data.matrix(ratios), table$chromosome, table$position, sampleid = names(ratios)))
segments <- segment(smooth.CNA(arrays), verbose = 0)$output
cat(proc.time()[["elapsed"]] - started)

write.table(segments, paths[2], quote = FALSE, sep = "\t", row.names = FALSE)
