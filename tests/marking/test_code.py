"""Model formulas and calls in R are marked by what they mean."""

from random import Random

import pytest

from study.marking.answers import mark_parts
from study.marking.parts import CallPart, ModelPart

COLUMNS = {
    **dict.fromkeys(("N", "E", "x", "d"), "number"),
    "n": "total",
    "A": ["a", "b", "c"],
    "B": ["f", "m"],
    "band": [1, 2, 3],
}
FREQUENCY = "glm(N ~ A + x + offset(log(E)), family = poisson, data = motor)"
FITS = {"fit": FREQUENCY, "big": "glm(N ~ A * x + offset(log(E)), poisson, motor)"}


def outcome(part, typed):
    marked = mark_parts([part], {"p": typed})["p"]
    if marked.verdict == "unreadable":
        return f"?{marked.reason.code}"
    if marked.reason and marked.reason.code == "call_argument":
        return marked.reason.values["name"]
    return marked.reason.code if marked.reason else marked.verdict


@pytest.mark.parametrize(
    ("expected", "typed", "result"),
    [
        ("N ~ A * B", "N~B+A+B:A", "right"),
        ("N ~ A * B", "A*B", "right"),
        ("N ~ A * B", "~ (A + B)^2", "right"),
        ("N ~ A * B", "A + B + A.B", "right"),
        ("N ~ A * B", "N ∼ A × B", "right"),
        ("N ~ A * B", "N ~ A:B", "right"),  # R codes this with a parameter for every cell too
        ("N ~ A * B", "N ~ A/B", "right"),
        ("N ~ A * B", "N ~ A + B", "model_too_small"),
        ("N ~ A * B", "N ~ A * B + x", "model_too_large"),
        ("N ~ A * B", "N ~ A + B + x", "model_other_terms"),
        ("N ~ A * B", "E ~ A * B", "model_response"),
        ("N ~ A * x", "N ~ A:x", "model_too_small"),
        ("N ~ A", "N ~ A - 1", "right"),
        ("N ~ x", "N ~ x - 1", "model_too_small"),
        ("N ~ A", "N ~ factor(A)", "right"),
        ("N ~ factor(band)", "N ~ as.factor(band)", "right"),
        ("N ~ factor(band)", "N ~ band", "model_too_small"),
        ("N ~ x + I(x^2)", "N ~ poly(x, 2)", "right"),
        ("N ~ x + I(x^2)", "N ~ I(x*x) + x", "right"),
        ("N ~ x + I(x^2)", "N ~ x + x^2", "model_too_small"),
        ("N ~ x + I(x^2) + I(x^3)", "N ~ x + I(x^2) + I(x^4)", "model_other_terms"),
        ("N ~ A + offset(log(E))", "N ~ A + offset(E)", "model_offset"),
        ("N ~ A + offset(log(E))", "N ~ A + log(E)", "model_offset"),
        ("N ~ A + offset(log(E))", "m <- glm(N ~ A, poisson, offset = log(E))", "right"),
        ("N ~ A", "claims ~ A", "right"),
        ("N ~ A", "lm (N ~ A, data = motor)", "right"),
        ("N ~ A", "N ~ A  # by area", "right"),
        ("N ~ A", "N ~ A + I(x^400)", "?model_unusable"),
        ("N ~ A", "N ~ I(x^600):I(E^600)", "?model_unusable"),
        ("N ~ A", "N ~ a", "?no_column"),
        ("N ~ A", "N ~ A +", "?model_incomplete"),
        ("N ~ A", "N ~ A B", "?code_syntax"),
        ("N ~ A", "N ~ system('ls')", "?model_function"),
        ("N ~ A", "N ~ log(A)", "?model_term"),
        ("N ~ A", "N ~ factor(x) * factor(E)", "?model_unusable"),
        ("N ~ A", "N ~ " + "A+" * 600 + "A", "?code_too_long"),
    ],
)
def test_a_formula_is_marked_by_its_model(expected, typed, result):
    assert outcome(ModelPart("p", 1, expected, COLUMNS), typed) == result


SEVERITY = 'glm(x ~ A, family = Gamma(link = "log"), weights = N, data = motor)'
DEATHS = "glm(cbind(d, n - d) ~ x, family = binomial, data = motor)"
CODED = "glm(N ~ factor(band), family = poisson, data = motor)"
UPDATE = "update(fit, . ~ . + B)"
ANOVA = 'anova(fit, big, test = "Chisq")'
PREDICT = 'predict(fit, data.frame(A = "b", x = 30, E = 1), type = "response")'
PLOT = 'plot(fitted(fit), residuals(fit, type = "pearson"))'


@pytest.mark.parametrize(
    ("expected", "typed", "result"),
    [
        (FREQUENCY, "m1 <- glm(N~x+A, poisson(), motor, offset=log(E))  # fit", "right"),
        (FREQUENCY, "> m = glm(dat=motor, fam=“poisson”,\n N~x+A+offset(log(E))); m", "right"),
        (FREQUENCY, "summary(glm(formula=N~x+A+offset(log(E)),poisson('log'),motor))", "right"),
        (FREQUENCY, "glm(motor$N ~ motor$A + motor$x + offset(log(motor$E)), poisson)", "right"),
        (FREQUENCY, "glm(N ~ A + x + offset(log(E)), data = motor)", "family"),
        (FREQUENCY, "lm(N ~ A + x + offset(log(E)), motor)", "family"),
        (FREQUENCY, "glm(N ~ A + x + offset(log(E)), poisson(sqrt), motor)", "link"),
        (
            FREQUENCY,
            "glm(N ~ A + x + offset(log(E)), poisson, motor, link = log)",
            "?call_unknown_argument",
        ),
        (FREQUENCY, "glm(N ~ A + x + offset(log(E)), poisson, home)", "data"),
        (FREQUENCY, "glm(N ~ A + x, poisson, motor, offset = E)", "model_offset"),
        (FREQUENCY, "glm(N ~ A + x + offset(log(E)), poisson)", "?call_no_data"),
        (FREQUENCY, "glm(N ~ A + x + offset(log(E), poisson, motor)", "?call_unbalanced"),
        (FREQUENCY, "glm(N ~ A, data = motor, data = motor)", "?call_argument_twice"),
        (FREQUENCY, "glm()", "?model_incomplete"),
        (FREQUENCY, "> glm(N ~ A + x +\n+ offset(log(E)),\n+ family = poisson, motor)", "right"),
        (FREQUENCY, "f <- N ~ A + x +\n  offset(log(E))\nglm(f, poisson, motor)", "right"),
        (FREQUENCY, f"library(MASS)\n{FREQUENCY}", "right"),
        (FREQUENCY, "exp(anova(fit, type = link))", "call_function"),
        (FREQUENCY, "system('ls')", "?call_expected"),
        (FREQUENCY, f"head(motor); {FREQUENCY}", "?call_one_only"),
        (FREQUENCY, "a <- c(1, 1);" + "a <- c(a, a, a);" * 40 + "glm(a)", "?code_too_long"),
        (FREQUENCY, f"(m <- {FREQUENCY})", "right"),
        (FREQUENCY, f"{FREQUENCY} -> m\nsummary(m)", "right"),
        (FREQUENCY, "attach(motor)\nglm(N ~ A + x + offset(log(E)), poisson)", "right"),
        (FREQUENCY, "with(motor, glm(N ~ A + x + offset(log(E)), poisson))", "right"),
        (CODED, "motor$band <- as.factor(motor$band)\nglm(N ~ band, poisson, motor)", "right"),
        (CODED, "b <- factor(motor$band); glm(N ~ b, poisson, motor)", "right"),
        (CODED, "glm(N ~ factor(band, levels = c(3, 1, 2)), poisson, motor)", "right"),
        (CODED, "glm(N ~ band, poisson, motor)", "model_too_small"),
        (PREDICT, "new <- data.frame(A='b', x=30, E=1, N=0)\npredict(fit, new, 'r')", "right"),
        (PREDICT, "p <- predict(fit, data.frame(A='b', x=30, E=1)); exp(p)/(1 + exp(p))", "type"),
        (PLOT, "r <- resid(fit, 'p'); plot(fitted(fit), r); abline(h = 0)", "right"),
        (FREQUENCY, "(" * 50 + FREQUENCY + ")" * 50, "?code_too_deep"),
        (SEVERITY, "glm(x ~ A, Gamma(log), motor, N)", "right"),
        (SEVERITY, "glm(x ~ A, Gamma, motor, N)", "link"),
        (SEVERITY, "glm(x ~ A, gamma(log), motor, N)", "family"),
        (SEVERITY, "glm(x ~ A, Gamma(log), motor)", "model_weights"),
        (DEATHS, "glm(d/n ~ x, binomial(link = logit), motor, weights = n)", "right"),
        (DEATHS, "glm(cbind(d, n) ~ x, binomial, motor)", "model_response"),
        (DEATHS, "glm(d/n ~ x, binomial, motor)", "model_weights"),
        (UPDATE, "update(fit, ~ . + B)", "right"),
        (UPDATE, "glm(N ~ A + B + x + offset(log(E)), poisson, motor)", "right"),
        (UPDATE, "update(big, N ~ . - A:x + B)", "right"),
        (UPDATE, "update(fit, . ~ B)", "model_offset"),
        (UPDATE, "update(model, . ~ . + B)", "?call_no_fit"),
        (ANOVA, "anova(big, fit, test='Chi')", "right"),
        (ANOVA, "anova(fit, big, test='LRT')", "right"),
        (ANOVA, "anova(fit, big, test='F')", "test"),
        (ANOVA, "anova(fit, big, test=Chisq)", "?call_needs_quotes"),
        (ANOVA, "AIC(fit, big)", "call_function"),
        (PREDICT, "predict(fit, type='resp', newdata=list(x=30.0, E=1, A=c('b')))", "right"),
        (PREDICT, "exp(predict(fit, data.frame(A='b', x=30, E=1)))", "right"),
        (PREDICT, "predict(fit, data.frame(A='b', x=30, E=1))", "type"),
        (PREDICT, "predict(fit, data.frame(A='b', x=30), type='response')", "newdata"),
        (PLOT, "plot(resid(fit, 'pearson') ~ fit$fitted.values, main = 'a, (b')", "right"),
        (PLOT, "plot(fit, 1)", "?call_ready_plots"),
        (PLOT, "plot(fitted(fit), rstandard(fit))", "y"),
        ("qqnorm(resid(fit))", "qqnorm(summary(fit)$deviance.resid)", "right"),
        (PLOT, "plot(fitted(fit), resid(fit))", "type"),
        (PLOT, "plot(fitted(fit), fit$residuals)", "type"),
    ],
)
def test_a_call_is_marked_by_its_arguments(expected, typed, result):
    assert outcome(CallPart("p", 1, expected, COLUMNS, FITS), typed) == result


def test_any_mangling_of_a_call_gets_a_verdict():
    random = Random(0)
    calls = [FREQUENCY, SEVERITY, DEATHS, UPDATE, ANOVA, PREDICT, PLOT]
    verdicts = set()
    for _ in range(600):
        call = random.choice(calls)
        start, end = sorted(random.sample(range(len(call)), 2))
        typed = call[:start] + random.choice(["", *"(),=~.$'\"`0-"]) + call[min(end, start + 6) :]
        verdicts.add(mark_parts([CallPart("p", 1, call, COLUMNS, FITS)], {"p": typed})["p"].verdict)
    assert verdicts == {"right", "wrong", "unreadable"}
