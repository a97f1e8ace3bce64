# From a table with a column `p` to the same table with q-values. Usage: Rscript qvalue_table.R IN.tsv OUT.tsv
suppressMessages(library(qvalue))
paths <- commandArgs(TRUE)
table <- read.delim(paths[1], colClasses = c(p = "numeric"))
table$q_value <- qvalue(table$p, lfdr.out = FALSE)$qvalues
write.table(table, paths[2], sep = "\t", quote = FALSE, row.names = FALSE)
