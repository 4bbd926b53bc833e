# Prints the seconds of rms::validate, scaled to 2,000 resamples: Rscript markers.R TABLE.csv RESAMPLES
# Without RESAMPLES, those of caTools::colAUC on a matrix that is already in memory.
arguments <- commandArgs(trailingOnly = TRUE)
table <- as.data.frame(data.table::fread(arguments[1]))
seconds <- function(work) system.time(work)[["elapsed"]]

if (length(arguments) > 1) {
  suppressMessages(library(rms))
  resamples <- as.integer(arguments[2])
  fit <- lrm(reformulate(names(table)[-1], "y"), table, x = TRUE, y = TRUE)
  cat(seconds(validate(fit, B = resamples)) * 2000 / resamples)
} else {
  markers <- as.matrix(table[-1])
  cat(median(replicate(5, seconds(caTools::colAUC(markers, table$y)))))
}
