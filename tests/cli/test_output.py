"""Output that cannot be whole says so."""

import os
import subprocess
import sys

import pytest

from ufim.cli.app import run
from ufim.samples import FOLDER

LIMITED = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200)); from ufim.cli import main; main()"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on file size to stand for a full disk.")
@pytest.mark.parametrize("unbuffered", ["1", ""])
@pytest.mark.parametrize(
    "command", ["mine --algorithm uf-growth", "stream --batch-size 6 --window 1 --algorithm suf-growth"]
)
def test_a_full_disk_is_an_error(command, unbuffered, tmp_path):
    line = [sys.executable, "-B", "-c", LIMITED, *command.split(), FOLDER / "example-3.1.txt", "--min-count", "0.1"]
    with (tmp_path / "out.csv").open("wb") as out:
        env = os.environ | {"PYTHONUNBUFFERED": unbuffered}
        done = subprocess.run(line, stdout=out, stderr=subprocess.PIPE, text=True, env=env)
    assert done.returncode and "File too large" in done.stderr and "Traceback" not in done.stderr


def test_empty_transactions_in_spmf_are_told(tmp_path, capsys):
    (path := tmp_path / "data.txt").write_text("a:1\n{}\nb:1\n")
    assert run(["generate", "--over", str(path), "--to", "spmf"]) == 0
    assert "will skip the 1 written as @EMPTY" in capsys.readouterr().err
