# From a table with a column `p` to the same table with q-values.
# Usage: Rscript qvalue_table.R IN.tsv OUT.tsv [numeric]. Being told the column's type makes R read much faster.
suppressMessages(library(qvalue))
arguments <- commandArgs(TRUE)
table <- read.delim(arguments[1], colClasses = arguments[3])
table$q_value <- qvalue(table$p, lfdr.out = FALSE)$qvalues
write.table(table, arguments[2], sep = "\t", quote = FALSE, row.names = FALSE)
