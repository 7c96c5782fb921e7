import pytest

from ufim.engine import tiers


@pytest.fixture(autouse=True, scope="module")
def compiled():
    """Small data would run as plain Python. With NUMBA_DISABLE_JIT=1, it still does."""
    with tiers.forced(interpreted=False):
        yield
