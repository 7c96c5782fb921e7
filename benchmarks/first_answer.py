"""Time `ufim mine` as a whole process, with an empty cache of machine code and with a full one.

python benchmarks/first_answer.py
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from workloads import timed

import ufim
from ufim.engine import warm_up
from ufim.formats import to_bytes

GARAGE = Path(__file__).parent.parent / "sample_data" / "garage.csv"


def mine(arguments: list[str], *, is_first: bool) -> None:
    with tempfile.TemporaryDirectory() as empty:
        environment = {**os.environ, "NUMBA_CACHE_DIR": empty} if is_first else None
        command = [str(Path(sys.executable).with_name("ufim")), "mine", *arguments]
        subprocess.run(command, env=environment, check=True, capture_output=True)


def main() -> None:
    warm_up()
    with tempfile.TemporaryDirectory() as folder:
        large = Path(folder) / "large.csv"
        large.write_bytes(to_bytes(ufim.generate(100_000), "csv"))
        small = [str(GARAGE), "--min-support=5%", "--min-probability=0.9", "--maximal"]
        print("| Question | First run | Later runs |\n|---|--:|--:|")
        for name, arguments, first_runs in [
            ("The README's, on 600 transactions", small, 3),
            ("100,000 synthetic transactions, at 0.5%", [str(large), "--min-support=0.5%"], 1),
        ]:
            first = timed(mine, arguments, is_first=True, rounds=first_runs)[0]
            print(f"| {name} | {first:.2f} s | {timed(mine, arguments, is_first=False)[0]:.2f} s |")


if __name__ == "__main__":
    main()
