"""Errors and warnings. Each has a code and values, so that a page can word it in any language."""

from typing import Any

ERRORS = {
    "formula_too_long": "The formula has {length} characters, and the limit is {limit}.",
    "formula_too_deep": "The formula is nested deeper than the limit of {limit} levels.",
    "too_many_coefficients": "The model has more than the limit of {limit} coefficients.",
    "too_large": (
        "The model has {rows:,} rows and {coefficients:,} coefficients, and their product is "
        "above the limit of {limit:,}. Use fewer terms or fewer rows."
    ),
    "too_many_classes": "A response of {classes} classes is too large to fit on {rows:,} rows.",
    "formula_syntax": "The formula cannot be read at '{found}' (character {position}).",
    "formula_incomplete": "The formula is incomplete. Write it as response ~ terms.",
    "unknown_function": "{name}() is not available in a formula. Choose from: {choices}.",
    "bad_arguments": "{expression} does not have the arguments that this function takes.",
    "bad_term": "{expression} cannot stand here in a formula. Arithmetic goes inside I().",
    "response_as_term": "{expression} is the response, so it cannot also be a term.",
    "unknown_column": "The data has no column called {name}. Its columns are: {choices}.",
    "bad_column": "Column {name} must be one list of numbers, text or logical values.",
    "mixed_column": "Column {name} mixes numbers and text: row {row} holds '{value}'.",
    "unequal_columns": "Column {name} has {length} rows, but the others have {expected}.",
    "no_rows": "No row is left with all its values present and a weight above zero.",
    "not_numeric": "{expression} is text, but numbers are needed here.",
    "not_finite": (
        "{expression} is {value} in row {row}, but must be a finite number (a logarithm needs a "
        "value above zero). Correct or drop such rows: {count} in all."
    ),
    "one_level": "{expression} takes only the value '{level}', but a factor needs two or more.",
    "unknown_level": "{expression} has no level '{level}'. Its levels are: {choices}.",
    "negative_value": "{expression} is {value:g} in row {row}, but cannot be negative.",
    "bad_response": "The response is {value:g} in row {row}, but the {family} family needs {rule}.",
    "response_levels": "A binomial text response needs two levels, but {expression} has: {levels}.",
    "response_columns": "The {family} family cannot take {expression} as its response.",
    "unknown_family": "There is no family called {name}. Choose from: {choices}.",
    "unknown_link": "The {family} family has no link called {name}. Choose from: {choices}.",
    "bad_parameter": "The {family} family needs {rule}.",
    "unused_parameter": "The {family} family takes no {name}.",
    "bad_option": "{name} cannot be {value}. It must be {rule}.",
    "wrong_link": "exp(beta) has this meaning under the {needed} link, but the model's is {link}.",
    "no_likelihood": "The {family} family has no likelihood to compute, and so no AIC.",
    "no_valid_start": "No coefficients give every row a valid {family} mean under the {link} link.",
    "invalid_mean": "No step can be taken from here: some mean is outside the {family} range.",
    "overflow": "The values are too large or too small to compute with. Change their units.",
    "different_data": "The models must share their rows, response and weights to be compared.",
    "different_family": "The models must share their family and link to be tested. Compare AICs.",
    "not_nested": "{smaller} is not a special case of {larger}, so no test applies. Compare AICs.",
    "no_finite_aic": "The model's AIC is {aic}, so AIC cannot choose its terms.",
}

WARNINGS = {
    "separation": (
        "No finite estimate exists for {names}. The data are separated: the likelihood keeps "
        "rising as these coefficients run off to infinity and fit {count} of the rows exactly "
        "(the first is row {row}), as when a level has no claims. The deviance tends to "
        "{deviance:.6g}. Their standard errors and Wald tests mean nothing; any other "
        "coefficient stays valid."
    ),
    "boundary": (
        "The maximum is on the boundary: the fitted mean of row {row} is {mean:g}. The estimates "
        "stand, but the standard errors and Wald tests are invalid."
    ),
    "needs_start": (
        "The usual start gives an invalid mean, so the fit started from the null model (the mean "
        "of y) and halved its steps where needed. R needs start= for this model."
    ),
    "restarted": (
        "Plain IRLS does not settle on the maximum, so the fit started again from the null model "
        "and halved any step that raised the deviance. R's glm() may print other numbers."
    ),
    "not_converged": "The fit did not converge in {iterations} iterations. Do not rely on it.",
    "ill_conditioned": (
        "The columns are nearly collinear, which costs about {digits} of 16 digits. Try centring "
        "the numeric variables, as in I(year - 2000), before taking powers or products."
    ),
    "precision_lost": (
        "The columns are so nearly collinear that the model is beyond double precision as "
        "written, and its numbers are unreliable. Try centring the numeric variables, as in "
        "I(year - 2000), before taking powers or products."
    ),
    "fractional_successes": (
        "Row {row} has {value:g} successes, which is not a whole number. A proportion needs its "
        "number of trials as the weight."
    ),
    "not_estimable": "The data do not determine the prediction for row {row}: a column is aliased.",
}


class Message(Exception):
    """A code and its values, which read as an English sentence. Rows are counted from 1."""

    def __init__(self, code: str, /, **values: Any) -> None:
        super().__init__(code)
        self.code = code
        self.values = values

    def __str__(self) -> str:
        words = {
            name: ", ".join(map(str, value)) if isinstance(value, list) else value
            for name, value in self.values.items()
        }
        return (ERRORS | WARNINGS)[self.code].format(**words)


class GlmError(Message, ValueError):
    """Why the engine refused a formula, its data or a request."""


class GlmWarning(Message, UserWarning):
    """Something that the reader of a fit must know."""


def check_option(name: str, value: object, valid: bool, rule: str) -> None:
    if not valid:
        raise GlmError("bad_option", name=name, value=value, rule=rule)
