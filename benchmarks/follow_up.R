# Prints the seconds that R takes for an AUC at a horizon of 1 and for Harrell's concordance, each
# with its standard error: Rscript follow_up.R TABLE.csv
suppressMessages({
  library(riskRegression)
  library(survival)
  library(prodlim)
})
table <- data.table::fread(commandArgs(trailingOnly = TRUE)[1])
once <- function() system.time({
  Score(list(table$s0), Hist(t, y) ~ 1, table, times = 1, metrics = "auc", null.model = FALSE)
  concordance(Surv(t, y) ~ s0, table, reverse = TRUE, ymax = 1)
})[["elapsed"]]
cat(median(replicate(3, once())))
