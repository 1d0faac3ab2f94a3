"""`glm-study fit`: fits a model to a file."""

import argparse
import codecs
import gc
import os
from pathlib import Path

from study.commands import Commands
from study.commands.files import read_up_to
from study.lab.choices import ENCODINGS, MAX_BYTES, Layout


def add_to(commands: Commands) -> None:
    fit = commands.add_parser(
        "fit",
        help="fit a model to a CSV or Excel file, and print R's summary",
        description="Fits a model and prints R's summary. Remarks go to standard error.",
        epilog="Example: glm-study fit motor.csv "
        '"claims ~ area + offset(log(exposure))" --family poisson',
    )
    fit.add_argument("file", type=Path, metavar="FILE", help="a CSV or Excel file")
    fit.add_argument("formula", metavar="FORMULA", help="as in R, in quotes")

    model = fit.add_argument_group("the model")
    model.add_argument(
        "--family",
        default="gaussian",
        help="gaussian (the default), poisson, binomial, Gamma, exponential, inverse.gaussian, "
        "quasipoisson, quasibinomial, tweedie, negative.binomial or multinomial",
    )
    model.add_argument("--link", help="as in R; by default the family's own")
    model.add_argument("--weights", metavar="COLUMN", help="the prior weights")
    model.add_argument("--power", type=float, help="the Tweedie's")
    model.add_argument("--k", type=float, help="the negative binomial's")
    model.add_argument("--dispersion", type=float, help="if it is known, and not to be estimated")

    file = fit.add_argument_group("reading the file")
    file.add_argument("--encoding", type=_encoding, help=", ".join(ENCODINGS.values()))
    file.add_argument("--sheet", help="by default the first that holds a table")
    file.add_argument("--header-row", type=int, metavar="N", help="the row of the column names")
    file.add_argument("--decimal", choices=".,", metavar="MARK", help="a point or a comma")
    _repeatable(file, "--missing", "TEXT", "another way in which a missing value is written")
    _repeatable(file, "--factor", "COLUMN", "a column to read as a factor")
    _repeatable(file, "--base", "COLUMN=LEVEL", "a factor's base level")

    more = fit.add_argument_group("more results")
    more.add_argument("--anova", action="store_true", help="the analysis of deviance")
    more.add_argument("--relativities", action="store_true", help="effects, with 95%% intervals")
    more.add_argument("--compare", metavar="FORMULA", help="test against this model")
    _repeatable(more, "--predict", "COLUMN=VALUE", "a new risk, with one of these for each column")
    more.add_argument(
        "--save", type=Path, metavar="FOLDER", help="write the results, the data and an R script"
    )
    fit.set_defaults(run=_fit)


def _repeatable(group: argparse._ArgumentGroup, flag: str, metavar: str, help: str) -> None:
    group.add_argument(flag, action="append", default=[], metavar=metavar, help=help)


def _encoding(text: str) -> str:
    try:
        name = codecs.lookup(text).name.replace("-", "_").removesuffix("_sig")
    except LookupError:
        name = text
    name = {"iso8859_1": "cp1252", "iso8859_8": "cp1255", "ascii": "utf_8"}.get(name, name)
    if (name := name.removesuffix("_le").removesuffix("_be")) not in ENCODINGS:
        raise argparse.ArgumentTypeError(f"choose from {', '.join(ENCODINGS.values())}")
    return name


def _fit(arguments: argparse.Namespace) -> None:
    from concurrent.futures import ThreadPoolExecutor

    file = read_up_to(arguments.file, MAX_BYTES + 1)
    # The fit is mostly counting, which more threads only slow while they wait for work.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()  # nearly all that importing allocates is kept, so collecting would only cost time
    from study.lab.cells import read_cells

    layout = Layout(arguments.encoding, arguments.sheet, arguments.header_row)
    # Arrow reads outside Python's lock, so it can do so while the engine is imported.
    cells = ThreadPoolExecutor(1).submit(read_cells, file, layout)
    from study.lab.terminal import run

    gc.freeze()
    gc.enable()
    run(cells.result, arguments)
