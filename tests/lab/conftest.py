import pytest

from study.lab.cells import read_cells
from study.lab.choices import Layout, Meaning, Specification
from study.lab.fitting import fit_table
from study.lab.samples import SAMPLES, unpack
from study.lab.table import Table


@pytest.fixture(scope="session")
def read():
    def table(file, layout=None, **meaning):
        content = file.encode() if isinstance(file, str) else file
        return Table(read_cells(content, layout or Layout()), Meaning(**meaning))

    return table


@pytest.fixture(scope="session")
def fit(read):
    """Fits a sample, by its name, or else a table or the text of a file."""

    def fitted(source, *model, **options):
        if source in SAMPLES:
            content, meaning, _ = unpack(SAMPLES[source]())
            source = read(content, **vars(meaning))
        table = source if isinstance(source, Table) else read(source)
        return fit_table(table, Specification(*model, **options))

    return fitted
