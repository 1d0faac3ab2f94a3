"""What a call in R asks for, so that calls are compared by their arguments, not their spelling."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import glm
from glm.syntax import NAME
from study.marking.models import Columns, Specified, parse, plain_factors, specify
from study.marking.r_syntax import STRING, Call, read_call, statements, substituted, unquoted
from study.notation.reason import Reason, Unreadable

GLM = ("formula", "family", "data", "weights", "subset", "offset")
# Arguments that leave the model, or the values plotted, as they are.
GLM_EXTRAS = ("na.action", "start", "control", "maxit", "epsilon", "trace", "model", "x", "y")
RESIDUALS = ("deviance", "pearson", "working", "response")
ALIASES = {
    "resid": "residuals",
    "residuals.glm": "residuals",
    "predict.glm": "predict",
    "fitted.values": "fitted",
    "anova.glm": "anova",
    "list": "data.frame",
}
GUIDES = ("abline(", "qqline(", "grid(")
INVERSE_LINKS = (
    ("logit", r"exp\((.*)\)/\((?:1\+exp\(\1\)|exp\(\1\)\+1)\)"),
    ("logit", r"1/\(1\+exp\(-(.*)\)\)"),
    ("logit", r"plogis\((.*)\)"),
    ("log", r"exp\((.*)\)"),
    ("inverse", r"1/(predict.*)"),
)
FUNCTIONS = "glm, update, anova, drop1, AIC, predict, fitted, residuals, plot, qqnorm"


@dataclass(frozen=True)
class Request:
    function: str
    arguments: Mapping[str, object]


def difference(expected: object, typed: object, name: str = "") -> Reason | None:
    """The first way in which the typed request is not the expected one."""
    if isinstance(expected, Specified) and isinstance(typed, Specified):
        return expected.difference(typed)
    if isinstance(expected, Request) and isinstance(typed, Request):
        if expected.function != typed.function:
            return Reason("call_argument", {"name": name}) if name else Reason("call_function")
        for key in {**expected.arguments, **typed.arguments}:
            if found := difference(expected.arguments.get(key), typed.arguments.get(key), key):
                return found
        return None
    return None if expected == typed else Reason("call_argument", {"name": name})


def formula_in(text: str) -> str:
    """The formula of a call of glm or lm, if more than the formula was written."""
    code = text.partition("#")[0]
    call = read_call(statements(text)[-1][1]) if re.search(r"\bg?lm\s*\(", code) else None
    return _with_offset(call.matched(GLM)) if call and call.function in ("glm", "lm") else code


@dataclass(frozen=True)
class Workspace:
    """What R is taken to hold: one data frame's columns, and the fits made from it."""

    columns: Columns
    fits: Mapping[str, str]
    attached: str = ""  # the data frame, once its columns can be named without it

    def read(self, text: str) -> Request:
        """What the last statement asks for, after those that prepare it. Raises `Unreadable`."""
        lines = statements(text) or [("", "")]
        while len(lines) > 1 and _only_shows(lines[-1], [name for name, _ in lines]):
            lines.pop()
        (name, value), *rest = lines
        if not rest:
            return self._request(value)
        later = "\n".join(f"{target} <- {code}" if target else code for target, code in rest)
        column = re.escape(name.rpartition("$")[2])
        if value.startswith(("library(", "require(")):
            return self.read(later)
        if found := re.fullmatch(rf"attach\(\s*({NAME})\s*\)", value):
            return replace(self, attached=found[1]).read(later)
        if re.fullmatch(rf"factor\(\s*(?:{NAME}\$)?{column}\s*\)", plain_factors(value)):
            return self._with_factor(name.rpartition("$")[2]).read(later)
        if not name or "$" in name or name in self.fits:
            raise Unreadable("call_one_only")
        return self.read(substituted(later, name, value))

    def _with_factor(self, name: str) -> "Workspace":
        values = self.columns.get(name, "")
        if isinstance(values, str):
            raise Unreadable("model_term", term=f"factor({name})")
        return replace(self, columns={**self.columns, name: [*map(str, values)]})

    def _request(self, text: str) -> Request:
        for link, inverse in INVERSE_LINKS:
            if found := re.fullmatch(inverse, re.sub(rf"({STRING})|\s", r"\1", text)):
                return self._inverted(self._request(found[1]), link)
        text = text.removesuffix("$fit") if text.endswith(")$fit") else text
        text = re.sub(rf"^summary\(({NAME})\)\$deviance\.resid$", r"residuals(\1)", text)
        if part := re.fullmatch(rf"({NAME})\$(fitted[.a-z]*|resid[a-z]*|linear[.a-z]*|aic)", text):
            calls = {"f": "fitted({})", "l": "predict({})", "a": "AIC({})"}
            text = calls.get(part[2][0], "residuals({}, 'working')").format(part[1])
        if not (call := read_call(text)):
            raise Unreadable("call_expected", names=FUNCTIONS)
        call = replace(call, function=ALIASES.get(call.function, call.function))
        match call.function:
            case "" | "summary" | "print" | "round" | "signif" if call.unnamed:
                return self._request(call.unnamed[0])
            case "glm" | "lm" | "update":
                return self._model(self._glm_arguments(call))
            case "anova" | "drop1" | "AIC":
                return self._comparison(call)
            case "predict" | "fitted" | "residuals":
                return self._values(call)
            case "with" if len(call.unnamed) == 2:
                return replace(self, attached=call.unnamed[0])._request(call.unnamed[1])
            case "rstandard" | "rstudent":
                return Request(call.function, {})
            case "plot" | "qqnorm":
                return self._plot(call)
        raise Unreadable("call_expected", names=FUNCTIONS)

    def _fit(self, name: str) -> str:
        if name not in self.fits:
            raise Unreadable("call_no_fit", name=name, names=", ".join(self.fits) or "—")
        return name

    def _arguments_of(self, fit: str) -> dict[str, str]:
        call = read_call(self.fits[fit])
        assert call, "a fit is given by its call"
        return self._glm_arguments(call)

    def _glm_arguments(self, call: Call) -> dict[str, str]:
        if call.function != "update":
            return call.matched([each for each in GLM if (call.function, each) != ("lm", "family")])
        changes = call.matched(["object", "formula.", *GLM[1:]])
        arguments = self._arguments_of(self._fit(changes.pop("object", "")))
        old = parse(arguments["formula"], self.columns)
        left, _, right = unquoted(changes.pop("formula.", ". ~ .")).partition("~")
        response = old.response.text if left.strip() in ("", ".") else left
        new = parse(f"{response} ~ {right}", old).text
        kept = "".join(f" + {offset.text}" for offset in old.offsets) + " - 1" * (not old.intercept)
        dot = f"({' + '.join(old.labels) or '1'})"
        expanded = re.sub(NAME, lambda name: dot if name[0] == "." else name[0], new)
        return arguments | changes | {"formula": expanded + kept * (expanded != new)}

    def _model(self, arguments: dict[str, str]) -> Request:
        frames = {found[1] for found in re.finditer(rf"({NAME})\$", " ".join(arguments.values()))}
        bare = {key: re.sub(rf"{NAME}\$", "", text) for key, text in arguments.items()}
        formula = parse(_with_offset(bare), self.columns)
        model = specify(formula, self.columns, bare.get("weights"))
        if not (data := bare.pop("data", "") or next(iter(frames), self.attached)):
            raise Unreadable("call_no_data")
        family, link = _family(bare.pop("family", "gaussian"))
        if unknown := [key for key in bare if key not in (*GLM, *GLM_EXTRAS)]:
            raise Unreadable("call_unknown_argument", name=unknown[0])
        asked = {"family": family, "link": link, "formula": model, "data": data}
        return Request("glm", asked | {"subset": bare.get("subset")})

    def _comparison(self, call: Call) -> Request:
        named = Call("", [each for each in call.arguments if each[0]]).matched(["object", "test"])
        fits = frozenset(map(self._fit, [*call.unnamed, *filter(None, [named.pop("object", "")])]))
        test = _option(named.pop("test", "''"), ("Chisq", "LRT", "F", "Rao", "Cp"))
        asked = {"object": fits, "test": "Chisq" if test == "LRT" else test}
        return Request(call.function, asked | named)

    def _values(self, call: Call) -> Request:
        predicts = call.function == "predict"
        found = call.matched(["object", *["newdata"] * predicts, "type"])
        asked: dict[str, object] = {"object": self._fit(found.pop("object", ""))}
        if call.function == "residuals":
            kind = _option(found.pop("type", "'deviance'"), RESIDUALS)
            return Request("residuals", asked | {"type": kind} | found)
        kind = found.pop("type", "'link'" if predicts else "'response'")
        asked["newdata"] = self._new_risk(found.pop("newdata", ""), str(asked["object"]))
        found.pop("se.fit", "")
        return Request("predict", asked | {"type": _option(kind, ("link", "response"))} | found)

    def _new_risk(self, text: str, fit: str) -> object:
        """The values in data.frame(...) that the fit uses, or else the name of a data frame."""
        call = read_call(text)
        if not call or ALIASES.get(call.function, call.function) != "data.frame":
            return text
        formula = parse(_with_offset(self._arguments_of(fit)), self.columns)
        nodes = (*formula.variables.values(), *formula.offsets)
        used = {name for node in nodes for name in node.columns()}
        return {name: _literal(value) for name, value in call.arguments if name in used}

    def _inverted(self, inner: Request, link: str) -> Request:
        """A predictor put through the inverse of the fit's own link is the mean."""
        is_mean = (inner.function, inner.arguments.get("type")) == ("predict", "link") and (
            self.read(self.fits[str(inner.arguments["object"])]).arguments["link"] == link
        )
        return replace(inner, arguments={**inner.arguments, "type": is_mean and "response"})

    def _plot(self, call: Call) -> Request:
        if call.unnamed and call.unnamed[0] in self.fits:  # R's own set of plots
            raise Unreadable("call_ready_plots", name=call.unnamed[0])
        axes = ["y"] if call.function == "qqnorm" else ["x", "y"]
        drawn = [each for each in call.arguments if each[0] in ("", *axes)]
        found = Call("", drawn).matched(axes)
        if "~" in found.get("x", ""):
            found["y"], _, found["x"] = (side.strip() for side in found["x"].partition("~"))
        return Request(call.function, {axis: self._request(text) for axis, text in found.items()})


def _only_shows(line: tuple[str, str], assigned: list[str]) -> bool:
    """Whether a statement only prints what was made, or adds a guide line to its plot."""
    shown = re.fullmatch(rf"(?:(?:summary|print)\(\s*)?({NAME})\s*\)?", line[1])
    return not line[0] and (line[1].startswith(GUIDES) or bool(shown and shown[1] == assigned[-2]))


def _with_offset(arguments: Mapping[str, str]) -> str:
    offset = f" + offset({arguments['offset']})" if "offset" in arguments else ""
    return unquoted(arguments.get("formula", "")) + offset


def _family(text: str) -> tuple[str, str | None]:
    call = read_call(text)
    name = call.function if call else unquoted(text)
    link = call and unquoted(call.matched(["link"]).get("link", ""))
    try:
        return name, link or glm.family(name).link(None).name
    except glm.GlmError:
        return name, None


def _option(text: str, options: Sequence[str]) -> str:
    """R completes an option from its start."""
    if (given := unquoted(text)) == text:
        raise Unreadable("call_needs_quotes", word=text)
    return next((option for option in options if given and option.startswith(given)), given)


def _literal(text: str) -> str | float:
    call = read_call(text)
    if call and call.function in ("c", "factor", "as.factor") and len(call.unnamed) == 1:
        return _literal(call.unnamed[0])
    try:
        return float(unquoted(text).removesuffix("L"))
    except ValueError:
        if unquoted(text) == text:
            raise Unreadable("call_needs_quotes", word=text) from None
        return unquoted(text)
