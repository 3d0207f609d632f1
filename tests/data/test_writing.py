import pytest

from mlbasics.data.writing import csv_text, replacing


def test_text_that_looks_like_a_formula_stays_text():
    row = ["=1+1", "+A1", "@x", "-", " =1", "-1", "+1.5e3", "a=b", -2]
    assert csv_text([row]) == "'=1+1,'+A1,'@x,'-,' =1,-1,+1.5e3,a=b,-2\n"


def test_an_interrupted_write_leaves_the_old_file_alone(tmp_path):
    path = tmp_path / "out.csv"
    with replacing(path) as scratch:
        scratch.write_text("old")

    def interrupted():
        with replacing(path) as scratch:
            scratch.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
