# Writes sample_size.json with pROC: Rscript tests/reference/sample_size.R
one <- function(auc, ratio, power, confidence = 0.95, alternative = "two_sided") {
  found <- pROC::power.roc.test(
    auc = auc, kappa = ratio, power = power, sig.level = 1 - confidence,
    alternative = sub("_", ".", alternative)
  )
  list(
    options = list(
      auc = auc, controls_per_case = ratio, power = power, confidence = confidence,
      alternative = alternative
    ),
    n_positive = found$ncases, n_negative = found$ncontrols, power = power
  )
}

fixed <- function(auc, positives, negatives) {
  list(
    options = list(auc = auc, n_positive = positives, n_negative = negatives),
    n_positive = positives, n_negative = negatives,
    power = pROC::power.roc.test(auc = auc, ncases = positives, ncontrols = negatives)$power
  )
}

two <- function(auc, other, correlation, ratio) {
  curves <- list(
    A1 = sqrt(2) * qnorm(auc), B1 = 1, A2 = sqrt(2) * qnorm(other), B2 = 1,
    rn = correlation, ra = correlation, delta = abs(auc - other)
  )
  found <- pROC::power.roc.test(curves, power = 0.8, kappa = ratio)
  list(
    options = list(auc = auc, other_auc = other, correlation = correlation, controls_per_case = ratio),
    n_positive = found$ncases, n_negative = found$ncontrols, power = 0.8
  )
}

jsonlite::write_json(
  list(
    one(0.73, 1.7, 0.9), one(0.6, 1, 0.8), one(0.8, 0.3, 0.95, 0.99),
    one(0.95, 10, 0.9, alternative = "one_sided"), fixed(0.73, 41, 72), fixed(0.6, 30, 300),
    two(0.85, 0.75, 0, 1), two(0.75, 0.85, 0.6, 2), two(0.97, 0.92, 0.6, 1)
  ),
  "tests/reference/sample_size.json",
  auto_unbox = TRUE, digits = NA, pretty = TRUE
)
