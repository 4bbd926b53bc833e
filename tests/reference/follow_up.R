# Writes follow_up.csv, which is made up, and follow_up.json: Rscript tests/reference/follow_up.R
suppressMessages({
  library(riskRegression)
  library(survival)
  library(prodlim)
  library(jsonlite)
})

set.seed(15)
n <- 300
x <- rnorm(n)
ends <- cbind(rexp(n, 0.03), rexp(n, 0.03 * exp(x)), rexp(n, 0.01))
# Whole months and rounded scores, so that events tie with each other and with censoring.
study <- data.frame(
  months = ceiling(apply(ends, 1, min)),
  status = max.col(-ends) - 1,
  risk = round(plogis(1.2 * x - 0.3), 2),
  other = round(x + rnorm(n)),
  subject = sample(120, n, replace = TRUE)
)
write.csv(study, "tests/reference/follow_up.csv", row.names = FALSE, quote = FALSE)

horizon <- 24
risk_among <- function(rows) {
  fit <- summary(survfit(Surv(months, factor(status, 0:2)) ~ 1, rows), times = horizon)
  list(estimate = fit$pstate[2], se = fit$std.err[2], at_risk = sum(rows$months >= horizon))
}
figures <- function(rows) {
  # Score would drop someone censored exactly at the horizon, who was seen event-free there.
  later <- transform(rows, months = months + 0.01 * (status == 0))
  scored <- Score(
    list(risk = rows$risk, other = plogis(rows$other)), Hist(months, status) ~ 1, later,
    times = c(12, horizon), cause = 1, null.model = FALSE
  )
  list(
    auc = scored$AUC$score[, c("model", "times", "AUC", "se")],
    difference = scored$AUC$contrasts[times == horizon, c("delta.AUC", "se")],
    brier = scored$Brier$score[model == "risk" & times == horizon, c("Brier", "se")],
    everyone = risk_among(rows),
    flagged = risk_among(rows[rows$risk >= 0.4, ]),
    not_flagged = risk_among(rows[rows$risk < 0.4, ])
  )
}

single <- transform(study, status = as.integer(status == 1))
ranking <- function(...) {
  found <- concordance(Surv(months, status) ~ risk, single, reverse = TRUE, ymax = horizon, ...)
  list(estimate = found$concordance, se = sqrt(found$var))
}
answers <- list(
  competing = figures(study),
  single = figures(single),
  harrell = ranking(),
  harrell_of_clusters = ranking(cluster = single$subject),
  uno = ranking(timewt = "n/G2")
)
write_json(answers, "tests/reference/follow_up.json", digits = 12, auto_unbox = TRUE, pretty = TRUE)
