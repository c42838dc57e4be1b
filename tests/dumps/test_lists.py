"""No entry of a list is lost, and a real header is no entry."""

import openpyxl
import pytest

from chatterscope.tables.lists import read_list


@pytest.mark.parametrize("name", ["list.txt", "list.csv"])
@pytest.mark.parametrize(
    "text",
    [
        "tornado, warning, watch, hail\nflood, storm, surge",
        "watch, warning",
        "watch\nwarning",
        "watch, warning\nflood, surge",
        "tornado\nwatch, warning\nflood, surge",
        "bank, account, fraud\nscam, theft, loss",
        "long, term\nshort, sharp",
        "word",
    ],
)
def test_no_term_vanishes(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert read_list(tmp_path / name) == text.replace("\n", ", ").split(", ")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "term\nflu\ncough"),
        ("a.txt", "Words\nflu\ncough"),
        ("a.csv", "word\nflu\ncough"),
        ("a.txt", "watch,notes\nflu,common, in winter\ncough,"),
        ("a.txt", "My list\nnote;Term\nx, y;flu\n;cough"),
        ("a.txt", "keyword\tICD chapter\nflu\tx\ncough\ty"),
        ("a.csv", "id,account,followers\n1,flu,3\n2,cough,4"),
    ],
)
def test_headers(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert read_list(tmp_path / name) == ["flu", "cough"]


@pytest.mark.parametrize(
    "rows", [[["tornado"], ["watch"]], [["Term", "Note"], ["tornado", "x"], ["watch"]]]
)
def test_workbooks(tmp_path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read_list(tmp_path / "a.xlsx") == ["tornado", "watch"]
