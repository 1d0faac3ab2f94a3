import pytest


@pytest.fixture(params=["sqlite", "postgresql"])
def database_kind(request):
    """Every test here that uses a database runs on both."""
    return request.param
