# Writes calibration.json with rms, glm and sandwich: Rscript tests/reference/calibration.R
asah <- read.csv("tests/data/asah.csv")
y <- as.integer(asah$outcome == "Poor")
# Patients with the same WFNS grade and decade of age stand in for a cluster.
cluster <- asah$wfns * 10 + asah$age %/% 10

errors <- function(fit) {
  last <- length(coef(fit))
  n <- length(y)
  list(
    estimate = unname(coef(fit)[last]),
    model = sqrt(vcov(fit)[last, last]),
    sandwich = sqrt(sandwich::sandwich(fit)[last, last] * n / (n - 1)),
    clustered = sqrt(sandwich::vcovCL(fit, cluster = cluster, type = "HC0")[last, last])
  )
}

case <- function(score, a, b) {
  x <- a + b * asah[[score]]
  exact <- glm.control(epsilon = 1e-14)
  validated <- rms::val.prob(plogis(x), y, pl = FALSE)
  list(
    score = score, a = a, b = b,
    brier = validated[["Brier"]],
    rms_slope = validated[["Slope"]],
    observed_over_expected = sum(y) / sum(plogis(x)),
    intercept = errors(glm(y ~ offset(x), binomial, control = exact)),
    slope = errors(glm(y ~ x, binomial, control = exact))
  )
}

jsonlite::write_json(
  list(
    witness = paste("rms", packageVersion("rms"), "and sandwich", packageVersion("sandwich")),
    cases = list(case("s100b", -1.3, 4), case("wfns", -6, 2), case("age", 1, -0.02))
  ),
  "tests/reference/calibration.json",
  auto_unbox = TRUE, digits = NA, pretty = TRUE
)
