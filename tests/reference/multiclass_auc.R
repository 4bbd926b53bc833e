# Writes multiclass_auc.json with pROC: Rscript tests/reference/multiclass_auc.R
asah <- read.csv("tests/data/asah.csv")
order <- c("5", "4", "3", "1")
classes <- factor(asah$gos6, levels = order)

area <- function(controls, cases) {
  curve <- pROC::roc(controls = controls, cases = cases, direction = "<", quiet = TRUE)
  as.numeric(curve$auc)
}

one_score <- function(score) {
  values <- split(asah[[score]], classes)
  pairs <- combn(order, 2, simplify = FALSE)
  whole <- pROC::multiclass.roc(classes, asah[[score]], direction = "<", quiet = TRUE)
  list(
    score = score,
    auc = as.numeric(whole$auc),
    pairs = lapply(pairs, function(pair) {
      list(first = pair[1], second = pair[2], auc = area(values[[pair[1]]], values[[pair[2]]]))
    })
  )
}

# Any four columns serve as the scores of the four classes.
columns <- c("ndka", "age", "wfns", "s100b")
scores <- as.matrix(asah[columns])
colnames(scores) <- order

jsonlite::write_json(
  list(
    witness = paste("pROC", packageVersion("pROC")),
    class_order = order,
    one_score = lapply(c("s100b", "wfns", "ndka"), one_score),
    several = list(
      scores = columns,
      auc = as.numeric(pROC::multiclass.roc(classes, scores)$auc),
      one_vs_rest = unname(sapply(order, function(own) {
        area(scores[classes != own, own], scores[classes == own, own])
      }))
    )
  ),
  "tests/reference/multiclass_auc.json",
  auto_unbox = TRUE, digits = NA, pretty = TRUE
)
