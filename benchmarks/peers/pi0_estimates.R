# π₀ by qvalue and fdrtool, for tables of m p-values stored end to end. A method that fails gives NA.
# Usage: Rscript pi0_estimates.R DOUBLES.bin M
suppressMessages({
  library(qvalue)
  library(fdrtool)
})
arguments <- commandArgs(TRUE)
tables <- matrix(readBin(arguments[1], "double", file.size(arguments[1]) / 8), nrow = as.integer(arguments[2]))
methods <- list(
  smoother = function(p) pi0est(p)$pi0,
  bootstrap = function(p) pi0est(p, pi0.method = "bootstrap")$pi0,
  abh = function(p) pval.estimate.eta0(p, method = "adaptive", diagnostic.plot = FALSE),
  fdrtool = function(p) fdrtool(p, statistic = "pvalue", plot = FALSE, verbose = FALSE)$param[, "eta0"]
)
attempt <- function(p, method) tryCatch(suppressWarnings(unname(method(p))), error = function(error) NA)
write.csv(data.frame(lapply(methods, function(method) apply(tables, 2, attempt, method))), row.names = FALSE, na = "")
