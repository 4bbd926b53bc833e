# Writes designs.json from the table of follow_up.R: Rscript tests/reference/designs.R
suppressMessages({
  library(survey)
  library(metafor)
  library(cvAUC)
  library(pROC)
  library(jsonlite)
})

study <- read.csv("tests/reference/follow_up.csv")
study <- transform(study,
  ill = as.integer(status == 1), weight = 1 + subject %% 7 + 3 * (other > 0),
  stratum = subject %% 4, centre = subject %% 6, flagged = as.integer(risk >= 0.5)
)
weighted_auc <- function(weights, rows) {
  ill <- rows$ill == 1
  wins <- (sign(outer(rows$risk[ill], rows$risk[!ill], "-")) + 1) / 2
  drop(weights[ill] %*% wins %*% weights[!ill]) / sum(weights[ill]) / sum(weights[!ill])
}
of_design <- function(design) {
  auc <- withReplicates(as.svrepdesign(design), weighted_auc)
  sensitivity <- svymean(~flagged, subset(design, ill == 1))
  fit <- svyglm(ill ~ qlogis(risk), subset(design, risk > 0 & risk < 1), family = quasibinomial)
  list(
    auc = c(coef(auc), SE(auc)), sensitivity = c(coef(sensitivity), SE(sensitivity)),
    slope = c(coef(fit)[2], SE(fit)[2])
  )
}

# Each centre's score is made better or worse, so that they truly differ.
spread <- transform(study, risk = risk + 0.12 * (centre - 3) * ill)
curves <- lapply(split(spread, spread$centre), \(rows) roc(rows$ill, rows$risk, direction = "<", quiet = TRUE))
aucs <- sapply(curves, auc)
pooled <- rma(qlogis(aucs), sapply(curves, var) / (aucs * (1 - aucs))^2, test = "adhoc", control = list(threshold = 1e-10))
by_centre <- with(subset(study, ill == 1), table(centre, flagged))
folds <- ci.cvAUC(study$risk, study$ill, folds = study$centre)

write_json(list(
  weights = of_design(svydesign(~1, weights = ~weight, data = study)),
  strata = of_design(svydesign(~1, strata = ~stratum, weights = ~weight, data = study)),
  survey = of_design(svydesign(~subject, strata = ~stratum, weights = ~weight, data = study)),
  pooled = list(
    auc = plogis(c(pooled$b, pooled$ci.lb, pooled$ci.ub)),
    prediction = plogis(c(pooled$b) + c(-1, 1) * qt(0.975, 4) * sqrt(pooled$tau2 + pooled$se^2))
  ),
  trend = prop.trend.test(by_centre[, 2], rowSums(by_centre))$p.value,
  folds = folds$cvAUC,
  exact = binom.test(26, 41)$conf.int,
  odds_ratio = with(summary(escalc("OR", ai = 26, bi = 15, ci = 14, di = 58), transf = exp), c(yi, ci.lb, ci.ub))
), "tests/reference/designs.json", auto_unbox = TRUE, digits = 12, pretty = TRUE)
