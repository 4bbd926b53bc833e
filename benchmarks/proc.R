# Times one job in pROC, from the data frame to the answer: Rscript proc.R JOB TABLE.csv RESAMPLES
# Prints the seconds that do not depend on the number of resamples, then those of one resample.
suppressMessages(library(pROC))
arguments <- commandArgs(trailingOnly = TRUE)
table <- data.table::fread(arguments[2])
resamples <- as.integer(arguments[3])
options(pROCProgress = list(name = "none"))

curve <- function(score, ...) roc(table$y, score, levels = 0:1, direction = "<", ...)
top <- function(score) curve(score, partial.auc = c(1, 0.9))
seconds <- function(work) system.time(work)[["elapsed"]]

times <- suppressWarnings(switch(arguments[1],
  cutoff = c(
    seconds(a <- curve(table$s0)),
    seconds(ci.coords(a, "best", ret = "threshold", best.policy = "random", boot.n = resamples))
  ),
  partial = c(
    seconds(a <- top(table$s0)),
    seconds(ci.auc(a, method = "bootstrap", boot.n = resamples))
  ),
  paired_partial = c(
    seconds({ a <- top(table$s0); b <- top(table$s1) }),
    seconds(roc.test(a, b, method = "bootstrap", boot.n = resamples))
  ),
  delong = c(min(replicate(3, seconds(roc.test(curve(table$s0), curve(table$s1), method = "delong")))), 0)
))
cat(times[1], times[2] / resamples)
