# R's side of engine.py. Loads a table, then answers each number on stdin with that many fits:
# CPU seconds for one, and the deviance.

arguments <- commandArgs(trailingOnly = TRUE)
data <- read.csv(arguments[1], stringsAsFactors = arguments[5] == "factors")
formula <- as.formula(arguments[2])
family <- get(arguments[3])(link = arguments[4])

fit_once <- function() {
  fit <- glm(formula, family, data)
  list(coefficients = coef(summary(fit))[, 1:2], deviance = deviance(fit))
}

input <- file("stdin", "r")
while (length(repeats <- as.integer(readLines(input, 1)))) {
  time <- system.time(for (each in seq_len(repeats)) result <- fit_once())
  cat((time[["user.self"]] + time[["sys.self"]]) / repeats, format(result$deviance, digits = 15), "\n")
  flush(stdout())
}
