# Prints the values that test_results.py quotes. Run in this folder:  Rscript literals.R

show <- function(name, values) {
  cat(name, jsonlite::toJSON(unname(values), digits = I(10), auto_unbox = TRUE), "\n")
}
severity <- read.csv("r/severity.csv")

fit <- glm(y ~ x + g, Gamma("log"), severity)
half_width <- qt(0.95, fit$df.residual) * coef(summary(fit))[2, 2]
show("T_INTERVAL", coef(fit)[2] + c(-1, 1) * half_width)
show("SCALED", deviance(fit) / summary(fit)$dispersion)
show("KNOWN_P", coef(summary(fit, dispersion = 0.25))[-1, 4])

show("ODDS", exp(confint.default(glm(y ~ x, binomial, read.csv("r/lapse.csv"))))[2, ])

fit <- lm(y ~ log(x) + g, severity)
show("MEAN_INTERVAL", predict(fit, data.frame(x = 2, g = "car"), interval = "confidence")[2:3])

test <- anova(glm(y ~ x, Gamma, severity), glm(y ~ x * g, Gamma, severity), test = "F")
show("F_TEST", unlist(test[2, 5:6]))

print(anova(glm(y ~ x * g + I(2 * x), Gamma, severity), test = "F"))

null <- glm(N ~ offset(log(E)), poisson, read.csv("r/motor.csv"))
chosen <- step(null, ~ (area + sex + fuel + age)^2, direction = "forward", trace = 0)
show("FORWARD", as.character(chosen$anova$Step))
show("FORWARD_AIC", AIC(chosen))

print(summary(nnet::multinom(plan ~ x + g, read.csv("r/plans.csv"), reltol = 1e-16, trace = FALSE)))
