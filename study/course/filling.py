"""Puts a question's numbers into its texts, which are Jinja templates with <<angle>> brackets."""

from collections.abc import Mapping
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from math import exp, log, sqrt

from jinja2 import Environment, StrictUndefined, Template

from study.course.text import Text


def places(value: float, decimals: int) -> str:
    """`value` to so many decimal places, with halves rounded up as they are by hand."""
    # Nine figures first: the last digits of a fit are noise, and 0.12345 must not become 0.1234.
    exact = Decimal(f"{value:.9g}")
    rounded = exact.quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP)
    return f"{rounded if rounded else abs(rounded):f}"


def figures(value: float, count: int = 4) -> str:
    """`value` to so many significant figures; a value that needs fewer is not padded."""
    exact = Decimal(f"{value:.9g}")
    text = places(value, max(count - 1 - exact.adjusted(), 0))
    return f"{exact:f}" if Decimal(text) == exact else text


def plain(number: object) -> str:
    """A number as text outside a formula, where it needs no typesetting but a true minus sign."""
    return str(number).replace("-", "−")


def signed(number: object) -> str:
    """A number as a term of a sum."""
    return str(number) if str(number).startswith("-") else f"+{number}"


# TeX has first claim on braces.
_templates = Environment(
    variable_start_string="<<",
    variable_end_string=">>",
    block_start_string="<%",
    block_end_string="%>",
    comment_start_string="<#",
    comment_end_string="#>",
    trim_blocks=True,
    undefined=StrictUndefined,
)
_templates.filters.update(places=places, figures=figures, plain=plain, signed=signed)
_templates.globals.update(exp=exp, log=log, sqrt=sqrt, zip=zip)


@cache
def _compile(source: str) -> Template:
    return _templates.from_string(source)


def fill(text: Text, values: Mapping[str, object]) -> Text:
    return Text(_compile(text.markdown).render(values), text.path, text.line)


def define(text: Text, values: Mapping[str, object]) -> dict[str, object]:
    """The names that a template sets, and its macros."""
    return vars(_compile(text.markdown).make_module(dict(values)))
