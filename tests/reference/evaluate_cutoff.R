# Writes evaluate_cutoff.json with pROC and base R: Rscript tests/reference/evaluate_cutoff.R
asah <- read.csv("tests/data/asah.csv")
poor <- asah$outcome == "Poor"

wilson <- function(hits) {
  c(mean(hits), prop.test(sum(hits), length(hits), correct = FALSE)$conf.int)
}

point <- function(cutoff, direction) {
  higher <- direction == "higher"
  curve <- pROC::roc(poor, asah$s100b, direction = if (higher) "<" else ">", quiet = TRUE)
  flagged <- if (higher) asah$s100b >= cutoff else asah$s100b <= cutoff
  counts <- pROC::coords(curve, cutoff, input = "threshold", ret = c("tp", "fp", "tn", "fn"))
  list(
    cutoff = cutoff, direction = direction, counts = as.list(counts),
    rates = list(
      sensitivity = wilson(flagged[poor]), specificity = wilson(!flagged[!poor]),
      ppv = wilson(poor[flagged]), npv = wilson(!poor[!flagged]), accuracy = wilson(flagged == poor)
    )
  )
}

# The score interval from its definition, with the constrained maximum found numerically.
tango <- function(first, second) {
  n <- length(first)
  gained <- sum(first & !second)
  lost <- sum(second & !first)
  excess <- function(delta) {
    fit <- function(q) gained * log(q + delta) + lost * log(q) + (n - gained - lost) * log(1 - 2 * q - delta)
    q <- optimize(fit, c(max(0, -delta), (1 - delta) / 2), maximum = TRUE, tol = 1e-12)$maximum
    (gained - lost - n * delta)^2 / (n * (2 * q + delta * (1 - delta))) - qchisq(0.95, 1)
  }
  estimate <- (gained - lost) / n
  ends <- sapply(c(-0.99, 0.99), function(end) uniroot(excess, sort(c(estimate, end)), tol = 1e-12)$root)
  list(difference = c(estimate, ends), p_value = mcnemar.test(first, second, correct = FALSE)$p.value)
}

first <- asah$s100b >= 0.2
second <- asah$ndka >= 11
by_gender <- function(right, rows) {
  test <- chisq.test(right[rows], asah$gender[rows], correct = FALSE)
  list(statistic = unname(test$statistic), p_value = test$p.value)
}

jsonlite::write_json(
  list(
    points = list(point(0.2, "higher"), point(0.1, "higher"), point(0.13, "lower")),
    paired = list(
      sensitivity = tango(first[poor], second[poor]),
      specificity = tango(!first[!poor], !second[!poor])
    ),
    by_gender = list(sensitivity = by_gender(second, poor), specificity = by_gender(!second, !poor))
  ),
  "tests/reference/evaluate_cutoff.json",
  auto_unbox = TRUE, digits = NA, pretty = TRUE
)
