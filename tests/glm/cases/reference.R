# Fit each model of FOLDER/cases.json and write what R reports to FOLDER/reference.jsonl.
# Needs MASS, nnet, statmod and jsonlite:  LC_ALL=C.UTF-8 Rscript reference.R FOLDER

folder <- commandArgs(trailingOnly = TRUE)[1]
library(MASS)
library(nnet)
library(statmod)

first <- function(values) unname(head(values, 5))

family_code <- function(case) {
  name <- if (case$family == "exponential") "Gamma" else case$family
  if (name == "tweedie") return(call(name, var.power = as.numeric(case$power), link.power = 0))
  arguments <- as.list(as.numeric(case$k))
  if (case$link != do.call(name, arguments)$link) arguments$link <- case$link
  if (length(arguments)) as.call(c(as.name(name), arguments)) else as.name(name)
}

fit_code <- function(fitter, case, ...) {
  code <- as.call(list(as.name(fitter), formula = str2lang(case$formula), ..., data = quote(data)))
  if (!is.null(case$weights)) code$weights <- as.name(case$weights)
  code
}

describe_multinomial <- function(case) {
  fit <- eval(fit_code("multinom", case, reltol = 1e-16, maxit = 5000, trace = FALSE, Hess = TRUE))
  errors <- tryCatch(sqrt(diag(solve(fit$Hessian))), error = function(error) NA)
  list(
    names = I(colnames(coef(fit))), coefficients = unname(coef(fit)),
    standard_errors = matrix(errors, nrow(coef(fit)), byrow = TRUE), deviance = deviance(fit),
    aic = AIC(fit), fitted = first(fitted(fit))
  )
}

describe_glm <- function(case) {
  fit <- eval(fit_code("glm", case, family = family_code(case)), globalenv())
  stopifnot(fit$converged, !fit$boundary)
  exponential <- case$family == "exponential"
  phi <- if (exponential) 1
  report <- summary(fit, dispersion = phi)
  by_name <- function(values) I(unname(setNames(values, rownames(coef(report)))[names(coef(fit))]))
  predicted <- function(type) {
    both <- predict(fit, head(na.omit(data), 5), type = type, se.fit = TRUE, dispersion = phi)
    list(value = first(both$fit), standard_error = first(both$se.fit))
  }
  sequential <- function(test) {
    table <- anova(fit, test = test, dispersion = phi)
    list(df = table$Df[-1], drop = table$Deviance[-1], p_value = table[-1, ncol(table)])
  }
  dropped <- function(test) {
    table <- drop1(fit, test = test, scale = if (exponential) 1 else 0)[-1, ]
    list(
      term = rownames(table), df = table$Df, residual_deviance = table$Deviance,
      aic = if (!exponential) table$AIC, p_value = table[, ncol(table)]
    )
  }
  chosen <- function(...) I(as.character(step(fit, ..., trace = 0)$anova$Step))
  # Where R fails on a smaller model, its table is no reference.
  optional <- function(value) tryCatch(
    withCallingHandlers(value, warning = function(warning) {
      if (grepl("converge|boundary", warning$message)) stop(warning$message)
    }),
    error = function(error) NULL
  )
  # Without its margins, the columns that add1() takes for a term depend on the other candidates.
  hierarchical <- all(attr(terms(fit), "factors") < 2) && attr(terms(fit), "intercept")
  tables <- function(build) optional(lapply(c(Chisq = "Chisq", F = "F"), function(test) {
    lapply(Filter(Negate(is.null), build(test)), I)
  }))
  list(
    names = I(names(coef(fit))), coefficients = I(unname(coef(fit))),
    standard_errors = by_name(coef(report)[, 2]), p_values = by_name(coef(report)[, 4]),
    deviance = fit$deviance, null_deviance = fit$null.deviance, dispersion = report$dispersion,
    df_residual = fit$df.residual, df_null = fit$df.null, iterations = fit$iter,
    aic = if (exponential) {
      2 * fit$rank - 2 * sum(dexp(fit$y, 1 / fitted(fit), log = TRUE))
    } else fit$aic,
    fitted = first(fitted(fit)), leverage = first(hatvalues(fit)),
    pearson_residuals = first(residuals(fit, "pearson")),
    deviance_residuals = first(residuals(fit, "deviance")),
    cooks_distance = first(cooks.distance(fit, dispersion = report$dispersion)),
    predict = optional(list(link = predicted("link"), response = predicted("response"))),
    anova = tables(sequential), drop1 = tables(dropped),
    step = if (!exponential && is.finite(fit$aic)) {
      optional(c(list(backward = chosen()), if (hierarchical) list(both = chosen(scope = ~ .^2))))
    },
    summary = I(capture.output(print(report)))
  )
}

lines <- character()
for (case in jsonlite::read_json(file.path(folder, "cases.json"))) {
  data <- read.csv(file.path(folder, case$data), check.names = FALSE, stringsAsFactors = TRUE)
  describe <- if (case$family == "multinomial") describe_multinomial else describe_glm
  found <- tryCatch(suppressWarnings(describe(case)), error = function(e) list(error = e$message))
  found <- c(list(id = case$id), Filter(Negate(is.null), found))
  lines <- c(lines, jsonlite::toJSON(found, auto_unbox = TRUE, digits = I(11), na = "string"))
}
writeLines(lines, file.path(folder, "reference.jsonl"))
