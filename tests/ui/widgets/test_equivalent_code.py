import shlex

import ufim
from ufim.ui.state import Dataset
from ufim.ui.widgets.equivalent_code import reading_code, shell_command


def test_names_stay_text_in_the_equivalent_code():
    name = "it's $(x); `y`.csv"
    data = Dataset(ufim.Database.from_transactions([]), "", {}, source={"path": name, "probability": "", "item": None})
    words = shlex.split(shell_command(data, {"include": [name, "b"], "maximal": True, "min_len": 1}, "mine"))
    assert words == ["ufim", "mine", name, "--probability", "", "--include", name, "--include", "b", "--maximal"]
    assert reading_code(data) == f"db = ufim.read({name!r}, probability='')"
