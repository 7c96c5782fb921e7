import ufim
from ufim.cli.app import run


def test_course(tmp_path, capsys):
    assert run(["course", "-o", str(tmp_path / "c.html"), "--explorer", "https://class.example/"]) == 0
    assert '"explorer": "https://class.example"' in (tmp_path / "c.html").read_text(encoding="utf-8")
    assert run(["course", "-o", str(tmp_path / "c.html"), "--explorer", "class"]) == 1
    assert "http://" in capsys.readouterr().err


def test_homework_writes_a_sheet_data_and_a_key(tmp_path):
    (tmp_path / "class.txt").write_text("Zoë A\r\n\r\n../B\r\n", encoding="utf-16")
    assert run(["homework", "--students", str(tmp_path / "class.txt"), "-o", str(tmp_path / "week/1")]) == 0
    written = [path for path in tmp_path.rglob("*.*") if path.name != "class.txt"]
    assert len(written) == 6 and all(path.is_relative_to(tmp_path / "week/1") for path in written)
    found = ufim.mine(ufim.read(tmp_path / "week/1/Zoë A.txt"), min_count=1)
    assert f"Frequent itemsets: {len(found)}<" in (tmp_path / "week/1/keys/Zoë A.html").read_text(encoding="utf-8")


def test_homework_never_replaces_the_list_of_students(tmp_path, capsys):
    (tmp_path / "Kim.txt").write_text("Kim\n")
    assert run(["homework", "--students", str(tmp_path / "Kim.txt"), "-o", str(tmp_path)]) == 1
    assert "is an input" in capsys.readouterr().err and (tmp_path / "Kim.txt").read_text() == "Kim\n"
    assert not (tmp_path / "Kim.html").exists()
