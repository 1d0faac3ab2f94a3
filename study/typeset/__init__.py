"""Finished Markdown to HTML, with the maths typeset and the text direction settled."""

from study.typeset.formulas import Formula, find_formulas
from study.typeset.mathjax import TexError
from study.typeset.prose import checked_formula, render, render_line, sentence, typed_formula

__all__ = [
    "Formula",
    "TexError",
    "checked_formula",
    "find_formulas",
    "render",
    "render_line",
    "sentence",
    "typed_formula",
]
