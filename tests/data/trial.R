# Writes trial.RData, in this folder: columns and objects that rdata's own writer cannot make.
trial <- data.frame(y = factor(c("no", "yes", NA)), day = as.Date("2024-03-31") + c(0, NA, Inf))
trial$z <- scale(1:3)
trial$pairs <- matrix(1:6, 3)
trial$vital <- haven::labelled_spss(c(1, 2, 9), c(Alive = 1, Dead = 2), na_values = 9)
doubled <- function(x) 2 * x
save(doubled, trial, file = "trial.RData")
