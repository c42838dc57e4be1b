"""A damaged table gives its rows, or sets them aside by line."""

import csv
import io

import pytest
from helpers import read

from chatterscope.tables import delimited
from chatterscope.tables.reader import read_table

ORDERS = ["id date text lat lon", "date text", "text date", "text user date"]


def table(texts, order, separator=","):
    header = order.split()
    rows = [header]
    for number, text in enumerate(texts):
        cells = {"id": number, "date": f"2020-03-14 09:{number % 60:02}:00", "text": text}
        cells |= {"user": "ann", "lat": 40.7128, "lon": f"-74.{1001 + number}"}
        rows.append([str(cells[name]) for name in header])
    return rows, "".join(separator.join(row) + "\n" for row in rows)


@pytest.fixture(params=["fast", "careful", "small blocks"])
def any_path(request, monkeypatch):
    if request.param == "careful":
        monkeypatch.setattr(delimited, "_split_regular", lambda *_: None)
    if request.param == "small blocks":
        monkeypatch.setattr(delimited, "whole_lines", lambda b, _: b"".join(b).splitlines(True))


@pytest.mark.parametrize("apart", [1, 30])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("order", ORDERS)
def test_two_stray_quotes_swallow_no_rows(tmp_path, any_path, order, separator, apart):
    texts = [f"post {number}" for number in range(40)]
    texts[3], texts[3 + apart] = '"so it begins', 'snow of 12"'
    posts, tally = read(tmp_path / "a.csv", table(texts, order, separator)[1])
    assert ([post["text"] for post in posts], tally.rejects) == (texts, [])


def test_a_ragged_row_between_stray_quotes_is_set_aside_alone(tmp_path, any_path):
    texts = ['"one', "two", "three, and more", "four", 'five"']
    posts, tally = read(tmp_path / "a.csv", table(texts, ORDERS[0])[1])
    assert (len(posts), [line for _, line, _ in tally.rejects]) == (4, [4])


def test_stray_quotes_in_different_columns(tmp_path, any_path):
    content = 'date,user,text\n2020-03-14,"a,one\n2020-03-14,b,two\n2020-03-14,c,three"\n'
    assert len(read(tmp_path / "a.csv", content)[0]) == 3


def test_stray_quotes_in_a_table_without_dates(tmp_path, any_path):
    (tmp_path / "a.csv").write_text('text,label\n"a,yes\nb,no\nc",no\n"d, e\nf",yes\n')
    found = read_table(tmp_path / "a.csv", {"text": ["text"]})["text"].to_pylist()
    assert found == ['"a', "b", 'c"', "d, e\nf"]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("order", ORDERS)
def test_real_line_breaks_stay_in_one_post(tmp_path, any_path, order, separator):
    texts = ["high\nfever, cough", "a, b\nc, d\ne, f", "a,b,c\nd,e,f,g,h\ni,j,k", 'he said\n\n"no"']
    texts.append("cases\n12000, up\n14000, up\n2020-03-13 was worse")
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(table(texts, order)[0])
    assert [post["text"] for post in read(tmp_path / "a.csv", file.getvalue())[0]] == texts


@pytest.mark.parametrize(("order", "most"), [(ORDERS[0], 7), ("text date", 18)])
def test_a_file_cut_inside_its_last_value(tmp_path, order, most):
    whole = table(["fever"] * 60, order)[1].rstrip("\n")
    assert len(read(tmp_path / "a.csv", whole)[0]) == 60
    for lost in range(1, most + 1):
        posts, tally = read(tmp_path / "a.csv", whole[:-lost])
        assert (len(posts), [line for _, line, _ in tally.rejects]) == (59, [61])
        assert tally.notes() == ["the file is cut short or damaged"]


@pytest.mark.parametrize(
    ("values", "whole"),
    [
        (["-74.006", "-7"], False),
        (["-74.006", "-74", "-73.9", "-7"], False),
        (["-74.006", "-74."], False),
        (["-74.006", '"-7"'], True),
        (["-74.006", "-73.9"], True),
        (["-74.006", "-74.123", "-74.321", "-73.99"], True),
        (["-74.006", "2.35", "-7"], True),
        (["120", "310", "455", "7"], True),
        (["-74.006", ""], True),
        (["-7"], True),
    ],
)
def test_a_last_line_is_judged_by_its_column(tmp_path, values, whole):
    content = "date,text,x" + "".join(f"\n2020-03-14,fever,{value}" for value in values)
    assert len(read(tmp_path / "a.csv", content)[0]) == len(values) - (not whole)
