import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.oracle")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# `pytest -m quick`: each way of mining against the oracle or the papers, files in and out, and every page once.
QUICK = (
    "tests/engine/test_against_oracle.py",
    "tests/textbook/test_thesis_examples.py",
    "tests/textbook/test_probabilistic.py",
    "tests/textbook/test_registry.py",
    "tests/window/test_window.py::test_the_thesis_examples_after_every_batch",
    "tests/test_mining.py",
    "tests/formats/test_reading.py",
    "tests/formats/test_writing.py",
    "tests/ui/test_pages.py",
    "tests/test_dependencies.py",
)


def pytest_collection_modifyitems(config, items):
    missing = [entry for entry in QUICK if not (config.rootpath / entry.partition("::")[0]).exists()]
    if missing and config.option.markexpr == "quick":
        raise pytest.UsageError(f"QUICK in tests/conftest.py names files that have moved: {missing}")
    for item in items:
        if item.nodeid.startswith(QUICK):
            item.add_marker("quick")
        if item.nodeid.startswith("tests/browser/"):  # on a busy machine a page can seem settled before it has begun
            item.add_marker(pytest.mark.flaky(reruns=2))
