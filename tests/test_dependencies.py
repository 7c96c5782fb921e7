"""pyproject.toml declares what the package imports."""

import ast
import re
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
REQUIREMENTS = {
    re.match(r"[\w-]+", line)[0].removesuffix("-py").replace("-", "_"): line for line in PROJECT["dependencies"]
}
CLUSTER_EXTRA = {"dask", "distributed"}


@pytest.fixture(scope="module")
def imported():
    modules = set()
    for path in [ROOT / "app.py", *ROOT.glob("pages/*.py"), *ROOT.glob("ufim/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                modules.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                modules.add(node.module)
    return modules


def test_every_imported_package_is_declared(imported):
    packages = {module.partition(".")[0] for module in imported} - sys.stdlib_module_names - {"ufim"}
    assert packages - CLUSTER_EXTRA <= set(REQUIREMENTS)


def test_a_package_whose_private_parts_we_import_has_an_upper_bound(imported):
    private = re.compile(r"numba\.core|streamlit\.(runtime|web)|.*\._")
    packages = {module.partition(".")[0] for module in imported if private.match(module)} - {"ufim"}
    assert not [name for name in packages if "<" not in REQUIREMENTS[name]]
