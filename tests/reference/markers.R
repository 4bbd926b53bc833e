# Writes markers.json from the table of follow_up.R: Rscript tests/reference/markers.R
suppressMessages({
  library(survival)
  library(rms)
  library(logistf)
  library(survey)
  library(jsonlite)
})

study <- read.csv("tests/reference/follow_up.csv")
study$status <- as.integer(study$status == 1)
study$site <- c("a", "b", "c")[study$subject %% 3 + 1]
exact <- glm.control(1e-13)
of_fit <- function(fit, rows) {
  list(coefficient = unname(coef(fit)[rows]), se = unname(sqrt(diag(vcov(fit)))[rows]))
}

logistic <- glm(status ~ risk + other + site, binomial, study, control = exact)
known <- glm(status ~ site, binomial, study, control = exact)
clustered <- svyglm(formula(logistic), svydesign(~subject, data = study, weights = ~1),
  family = quasibinomial, control = exact
)
set.seed(1)
validated <- rms::validate(lrm(formula(logistic), study, x = TRUE, y = TRUE), B = 4000)

cox <- coxph(Surv(months, status) ~ risk + other + site, study)
cox_known <- coxph(Surv(months, status) ~ site, study)

# In the first rows, only events reach a risk of 0.75.
separated <- transform(study[1:40, ], high = as.integer(risk >= 0.75 & status == 1))
firth <- logistf(status ~ high + other, separated,
  control = logistf.control(xconv = 1e-10, gconv = 1e-10), plcontrol = logistpl.control(xconv = 1e-9)
)

thin <- study[1:30, ]
terms <- scale(thin[c("risk", "other", "months", "subject")]) * sqrt(30 / 29)
shrunk <- lapply(2^(7:-1), function(penalty) {
  lrm(status ~ ., data.frame(status = thin$status, terms), penalty = 1, penalty.matrix = diag(penalty, 4), eps = 1e-10, x = TRUE)
})
aic <- sapply(seq_along(shrunk), function(at) {
  risk <- predict(shrunk[[at]], type = "fitted")
  information <- crossprod(cbind(1, terms) * sqrt(risk * (1 - risk)))
  df <- sum(diag(solve(information + diag(c(0, rep(2^(8 - at), 4))), information)))
  2 * df - 2 * sum(dbinom(thin$status, 1, risk, log = TRUE))
})

answers <- list(
  logistic = c(of_fit(logistic, -1), added = deviance(known) - deviance(logistic)),
  logistic_risks = unname(fitted(logistic)[1:5]),
  clustered = of_fit(clustered, -1),
  optimism = list(
    auc = validated["Dxy", "optimism"] / 2,
    slope = validated["Slope", "optimism"],
    brier = validated["B", "optimism"]
  ),
  cox = c(of_fit(cox, 1:4), added = 2 * (cox$loglik[2] - cox_known$loglik[2])),
  cox_risks = 1 - c(summary(survfit(cox, study[1:5, ]), times = 24)$surv),
  cox_clustered = of_fit(update(cox, cluster = subject), 1:4),
  firth = lapply(firth[c("coefficients", "ci.lower", "ci.upper", "prob")], function(x) unname(x[-1])),
  ridge = list(penalty = 2^(8 - which.min(aic)), coefficient = unname(coef(shrunk[[which.min(aic)]])[-1]))
)
write_json(answers, "tests/reference/markers.json", digits = 12, auto_unbox = TRUE, pretty = TRUE)
