# Writes studies.json from the tables of the eight studies: Rscript tests/reference/studies.R
suppressMessages({
  library(pROC)
  library(survival)
  library(riskRegression)
  library(prodlim)
  library(survey)
  library(jsonlite)
})

read <- function(name, ...) read.csv(file.path("tests/data", name), ...)
curve <- function(ill, score) roc(ill, score, direction = "<", quiet = TRUE)
area <- function(ill, score) as.numeric(auc(curve(ill, score)))
with_t <- function(estimate, error, df) estimate + c(0, -1, 1) * qt(0.975, df) * error

paper <- with(read("asah.csv"), {
  poor <- outcome == "Poor"
  curves <- lapply(list(s100b, ndka, wfns), curve, ill = poor)
  best <- coords(curves[[1]], "best")
  list(
    aucs = sapply(curves, auc),
    p_values = combn(curves, 2, function(two) roc.test(two[[1]], two[[2]])$p.value),
    rates = c(best$sensitivity, best$specificity),
    ages = quantile(age[!poor], 1:3 / 4, names = FALSE)
  )
})

panel <- local({
  tumours <- read.csv("server/rocwise/examples/breast_cancer.csv")
  tumours$ill <- tumours$diagnosis == "malignant"
  first <- tumours[1:369, ]
  second <- tumours[-(1:369), ]
  markers <- first[2:31]
  aucs <- sort(sapply(markers, area, ill = first$ill), decreasing = TRUE)
  p_values <- sapply(markers, function(marker) wilcox.test(marker ~ first$ill)$p.value)
  model <- suppressWarnings(glm(reformulate(names(aucs)[1:5], "ill"), binomial, first))
  test <- roc.test(
    curve(second$ill, predict(model, second)), curve(second$ill, second[[names(aucs)[1]]])
  )
  list(
    best = names(aucs)[1:5], useful = sum(p.adjust(p_values, "BH") < 0.05),
    aucs = unname(test$estimate), p_value = test$p.value
  )
})

added_value <- local({
  patients <- transform(read("studies/pbc.csv"),
    mayo = 0.871 * log(bili) - 2.53 * log(albumin) + 0.039 * age + 2.38 * log(protime) + 0.859 * edema,
    event = as.integer(status > 0)
  )
  patients <- patients[!is.na(patients$copper + patients$mayo), ]
  without <- coxph(Surv(time, event) ~ age + sex + mayo, patients, x = TRUE)
  full <- coxph(Surv(time, event) ~ age + sex + mayo + log2(copper), patients, x = TRUE)
  scored <- Score(list(full), Surv(time, event) ~ 1, patients, times = 1826, null.model = FALSE)
  list(
    hazard_ratio = exp(coef(full))[["log2(copper)"]],
    chi_squared = 2 * (full$loglik[2] - without$loglik[2]), auc = scored$AUC$score$AUC
  )
})

validation <- local({
  patients <- transform(read("studies/pbc3.csv", sep = ";"),
    index = 2.53 * (log10(bili) - 1.53) - 0.085 * (alb - 34.3) + 0.04 * (age - 55) + 0.65 * gibleed
  )
  patients <- transform(patients[!is.na(patients$index), ], risk = 1 - exp(-0.035 * 3 * exp(index)))
  deaths <- function(rows) predict(prodlim(Hist(days, status) ~ 1, rows), times = 1096, cause = 2)[[1]]
  scored <- function(rows) {
    Score(list(rows$risk), Hist(days, status) ~ 1, rows, times = 1096, cause = 2, null.model = FALSE)
  }
  treated <- patients$risk >= 0.2
  among_treated <- deaths(patients[treated, ])
  list(
    auc = scored(patients)$AUC$score$AUC,
    second_hospital = scored(patients[patients$unit == 2, ])$AUC$score$AUC,
    brier = scored(patients)$Brier$score$Brier,
    observed_over_expected = deaths(patients) / mean(patients$risk),
    net_benefit = mean(treated) * (among_treated - (1 - among_treated) * 0.2 / 0.8)
  )
})

# Obuchowski and Rockette (1995), with DeLong's covariances and the degrees of freedom of Hillis (2007).
readers <- local({
  ratings <- read("studies/van_dyke.csv")
  ratings <- ratings[order(ratings$case), ]
  cells <- expand.grid(reader = 1:5, treatment = 1:2)
  curves <- lapply(split(ratings, ratings[c("reader", "treatment")]), function(each) curve(each$truth, each$rating))
  covariances <- outer(1:10, 1:10, Vectorize(function(i, j) if (i == j) NA else cov(curves[[i]], curves[[j]])))
  other_reader <- outer(cells$reader, cells$reader, "!=")
  same_treatment <- outer(cells$treatment, cells$treatment, "==")
  shared <- mean(covariances[other_reader & same_treatment]) - mean(covariances[other_reader & !same_treatment])
  differences <- matrix(sapply(curves, auc), 5) %*% c(1, -1)
  mean_square <- stats::var(differences)[1] / 2
  total <- mean_square + 5 * max(shared, 0)
  df <- 4 * (total / mean_square)^2
  list(difference = with_t(mean(differences), sqrt(2 * total / 5), df), df = df)
})

survey <- local({
  people <- transform(read("studies/nhanes2.csv"),
    low = as.integer(zinc < 70), points = diabetes + highbp + (race == 2) + (region == 3)
  )
  design <- svydesign(~psuid, strata = ~stratid, weights = ~finalwgt, nest = TRUE, data = people)
  design <- subset(design, !is.na(low + points))
  masses <- svytable(~ points + low, design)
  rate <- function(formula, rows) {
    found <- svyciprop(formula, rows, method = "logit")
    c(found[[1]], confint(found))
  }
  list(
    auc = sum(masses[, 2] * (cumsum(masses[, 1]) - masses[, 1] / 2)) / prod(colSums(masses)),
    sensitivity = rate(~ I(points >= 2), subset(design, low == 1)),
    specificity = rate(~ I(points < 2), subset(design, low == 0))
  )
})

# Nadeau and Bengio (2003), for two repeats of ten folds.
folds <- local({
  rows <- merge(read("studies/pima_predictions.csv"), read("studies/pima_labels.csv"))
  aucs <- sapply(split(rows, rows$model), function(model) {
    sapply(split(model, model[c("rep", "fold")]), function(each) area(each$type == "Yes", each$prob))
  })
  gain <- aucs[, "logistic"] - aucs[, "tree"]
  list(
    aucs = unname(colMeans(aucs)),
    logistic_minus_tree = with_t(mean(gain), sqrt(stats::var(gain) * (1 / 20 + 1 / 9)), 19)
  )
})

drift <- local({
  months <- lapply(list.dirs("tests/data/studies/flights", recursive = FALSE), function(month) {
    do.call(rbind, lapply(list.files(month, full.names = TRUE), nanoparquet::read_parquet))
  })
  flights <- do.call(rbind, months)
  flagged <- function(cutoff, rows) weighted.mean(rows$score >= cutoff, rows$sample_weight)
  cutoffs <- unique(flights$score)
  lowest <- min(cutoffs[sapply(cutoffs, flagged, flights) <= 0.01])
  list(
    caught = sum(flights$delayed[flights$score >= lowest]),
    aucs = sapply(months, function(rows) area(rows$delayed, rows$score)),
    flagged = sapply(months, flagged, cutoff = 0.00992)
  )
})

write_json(
  mget(c("paper", "panel", "added_value", "validation", "readers", "survey", "folds", "drift")),
  "tests/reference/studies.json",
  auto_unbox = TRUE, digits = 10, pretty = TRUE
)
