# Writes conventional.json: Rscript tests/reference/conventional.R
suppressMessages({
  library(pROC)
  library(metafor)
  library(jsonlite)
})

asah <- read.csv("tests/data/asah.csv")
asah$y <- as.integer(asah$outcome == "Poor")
asah$band <- cut(asah$age, c(0, 45, 60, 100))
curve_of <- function(rows, score) roc(rows$y, rows[[score]], direction = "<", quiet = TRUE)
first <- curve_of(asah, "s100b")
second <- curve_of(asah, "ndka")

bands <- lapply(split(asah, asah$band), curve_of, "s100b")
cochran <- rma(sapply(bands, auc), sapply(bands, var), method = "FE")
flagged <- mantelhaen.test(table(asah$band, asah$s100b >= 0.22, asah$y))

asah$log_odds <- -2 + 3 * asah$s100b + 0.01 * asah$age
fixed <- glm(y ~ 0 + offset(log_odds), binomial, asah)
free <- glm(y ~ log_odds + offset(log_odds), binomial, asah)
cox <- anova(fixed, free, test = "Rao")

set.seed(1)
write_json(list(
  ndka = as.numeric(ci.auc(second))[-2],
  difference = as.numeric(roc.test(first, second)$conf.int),
  cochran = c(cochran$QE, cochran$QEp),
  mantel_haenszel = c(unname(flagged$statistic), flagged$p.value),
  cox = c(cox$Rao[2], cox$`Pr(>Chi)`[2]),
  slope = unname(confint.default(glm(y ~ log_odds, binomial, asah))[2, ]),
  at_specificity = as.numeric(ci.se(first, 0.9, boot.n = 10000))[-2],
  partial = as.numeric(ci.auc(
    first, partial.auc = c(1, 0.8), reuse.auc = FALSE, method = "bootstrap", boot.n = 10000
  ))[-2]
), "tests/reference/conventional.json", digits = NA, pretty = TRUE)
