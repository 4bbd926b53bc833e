# Runs pROC as a witness: Rscript proc.R TABLES.csv FIGURES.json
# The CSV has the columns table, y, a, b, site and direction. Figures are named as in agreement.py.
suppressMessages(library(pROC))
paths <- commandArgs(trailingOnly = TRUE)

REGIONS <- list(c("specificity", 0.9, 1), c("specificity", 0.55, 0.85), c("sensitivity", 0.7, 0.95))

figures <- function(rows) {
  sign <- if (rows$direction[1] == "higher") 1 else -1
  curve <- function(score, kept = TRUE) {
    roc(rows$y[kept], score[kept], levels = 0:1, direction = if (sign > 0) "<" else ">")
  }
  a <- curve(rows$a)
  b <- curve(rows$b)
  best <- function(...) {
    found <- coords(a, "best", ret = c("tp", "fp", "threshold", "ppv", "npv"), ...)
    found[order(-found$tp, -found$fp), ]
  }
  youden <- best(best.method = "youden")
  paired <- roc.test(a, b, method = "delong")
  found <- list(
    auc = auc(a), auc_se = sqrt(var(a)), auc_interval = ci.auc(a, method = "delong")[c(1, 3)],
    mann_whitney = wilcox.test(a$cases, a$controls, exact = FALSE)$p.value,
    youden = youden, closest_topleft = best(best.method = "closest.topleft"),
    cost = best(best.method = "youden", best.weights = c(3, 0.2)),
    sensitivity_at_specificity = coords(a, 0.8, input = "specificity")$sensitivity,
    specificity_at_sensitivity = coords(a, 0.8, input = "sensitivity")$specificity,
    paired_statistic = paired$statistic, paired_p = paired$p.value,
    paired_interval = paired$conf.int, covariance = cov(a, b),
    one_sided_p = roc.test(a, b, method = "delong", alternative = "greater")$p.value,
    binormal_auc = tryCatch(auc(smooth(a, n = 2)), error = function(e) NA)
  )
  for (region in REGIONS) {
    partial <- function(correct) {
      auc(a, partial.auc = as.numeric(region[2:3]), partial.auc.focus = region[1],
          partial.auc.correct = correct)
    }
    found$partial_area <- c(found$partial_area, partial(FALSE))
    found$mcclish <- c(found$mcclish, partial(TRUE))
  }
  if (min(table(rows$y, rows$site)) >= 2) {
    sites <- lapply(1:2, function(site) curve(rows$a, rows$site == site))
    found$unpaired_p <- roc.test(sites[[1]], sites[[2]], paired = FALSE)$p.value
  }
  lapply(found, function(figure) if (is.data.frame(figure)) figure else as.numeric(figure))
}

tables <- read.csv(paths[1])
found <- suppressWarnings(lapply(split(tables, tables$table), figures))
lines <- vapply(found, jsonlite::toJSON, "", digits = NA, na = "null")
writeLines(c("{", paste0('"', names(found), '": ', lines, collapse = ",\n"), "}"), paths[2])
