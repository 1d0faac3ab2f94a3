"""What a call in R asks for, so that calls are compared by their arguments, not their spelling."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import glm
from glm.syntax import NAME
from study.marking.models import Columns, Specified, parse, specify
from study.marking.r_syntax import Call, read_call, statement, unquoted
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


@dataclass(frozen=True)
class Workspace:
    """What R is taken to hold: one data frame's columns, and the fits made from it."""

    columns: Columns
    fits: Mapping[str, str]

    def read(self, text: str) -> Request:
        """Raises `Unreadable`."""
        return self._request(statement(text))

    def _request(self, text: str) -> Request:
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
            case "exp" | "plogis" if len(call.unnamed) == 1:
                return self._inverted(self._request(call.unnamed[0]), call.function)
            case "plot" | "qqnorm":
                return self._plot(call)
        raise Unreadable("call_expected", names=FUNCTIONS)

    def _fit(self, name: str) -> str:
        if name not in self.fits:
            raise Unreadable("call_no_fit", name=name, names=", ".join(self.fits) or "—")
        return name

    def _glm_arguments(self, call: Call) -> dict[str, str]:
        if call.function != "update":
            return call.matched([each for each in GLM if (call.function, each) != ("lm", "family")])
        changes = call.matched(["object", "formula.", *GLM[1:]])
        earlier = read_call(self.fits[self._fit(changes.pop("object", ""))])
        assert earlier, "a fit is given by its call"
        arguments = self._glm_arguments(earlier)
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
        formula = unquoted(bare.pop("formula", ""))
        if "offset" in bare:
            formula += f" + offset({bare.pop('offset')})"
        model = specify(parse(formula, self.columns), self.columns, bare.pop("weights", None))
        if not (data := bare.pop("data", "") or next(iter(frames), "")):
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
        asked["newdata"] = _new_risk(found.pop("newdata", ""))
        found.pop("se.fit", "")
        return Request("predict", asked | {"type": _option(kind, ("link", "response"))} | found)

    def _inverted(self, inner: Request, function: str) -> Request:
        """exp(predict(fit)) is the mean, if the link is the logarithm."""
        if inner.arguments.get("type") == "link":
            link = self.read(self.fits[str(inner.arguments["object"])]).arguments["link"]
            if (function, link) in (("exp", "log"), ("plogis", "logit")):
                return replace(inner, arguments={**inner.arguments, "type": "response"})
        return replace(inner, arguments={**inner.arguments, "type": function})

    def _plot(self, call: Call) -> Request:
        axes = ["y"] if call.function == "qqnorm" else ["x", "y"]
        drawn = [each for each in call.arguments if each[0] in ("", *axes)]
        found = Call("", drawn).matched(axes)
        if "~" in found.get("x", ""):
            found["y"], _, found["x"] = (side.strip() for side in found["x"].partition("~"))
        return Request(call.function, {axis: self._request(text) for axis, text in found.items()})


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


def _new_risk(text: str) -> object:
    """The values in data.frame(...), or else the name of a data frame."""
    call = read_call(text)
    if not call or ALIASES.get(call.function, call.function) != "data.frame":
        return text
    return {name: _literal(value) for name, value in call.arguments if name != "stringsAsFactors"}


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
