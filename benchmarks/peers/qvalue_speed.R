# Time qvalue on p-values that are already in memory. Usage: Rscript qvalue_speed.R DOUBLES.bin
suppressMessages(library(qvalue))
path <- commandArgs(TRUE)[1]
p <- readBin(path, "double", file.size(path) / 8)
cat(min(replicate(3, system.time(qvalue(p, lfdr.out = FALSE))[["elapsed"]])))
