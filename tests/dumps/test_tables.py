"""Tables as people save them give the clean file's posts, or a message."""

import io

import openpyxl
import pandas as pd
import pytest
from helpers import read

from chatterscope.errors import UserError
from chatterscope.tables.export import read_frame, write_rows
from chatterscope.tables.lists import read_list

CLEAN = (
    "id,created_at,user,text,lat,lon\n"
    "1234567890123456789,2020-03-14 09:30:00,ann,high fever,41.5,29.25\n"
    "1234567890123456790,2020-03-15 21:00:00,bo,dry cough,,\n"
)


def dated(first, second):
    return CLEAN.replace("2020-03-14 09:30:00", first).replace("2020-03-15 21:00:00", second)


VARIANTS = {
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + CLEAN,
    "title": "My export\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,,,\n\n"),
    "header case": CLEAN.replace("id,created_at,user,text", "ID,Created At,USER, Text "),
    "joined files": CLEAN + CLEAN.splitlines()[0],
    "day first": dated("14/03/2020 09:30", "15/03/2020 21:00"),
    "month first": dated("3/14/2020 9:30 AM", "3/15/2020 9:00 PM"),
    "month names": dated("14 Mar 2020 09:30", "15 March 2020 21:00"),
    "offsets": dated("2020-03-14T12:30:00+03:00", "2020-03-15T21:00:00Z"),
    "unix time": dated("1584178200", "1584306000000"),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_variants(tmp_path, name):
    posts, tally = read(tmp_path / "a.csv", VARIANTS[name])
    assert posts == read(tmp_path / "b.csv", CLEAN)[0]
    assert tally.counts["records"] == len(posts) == 2


@pytest.mark.parametrize("kind", ["parquet", "excel", "json"])
def test_other_containers(tmp_path, kind):
    frame, file = pd.read_csv(io.StringIO(CLEAN), dtype={"id": str}), io.BytesIO()
    getattr(frame, f"to_{kind}")(file, **{"orient": "records"} if kind == "json" else {})
    assert read(tmp_path / "a", file.getvalue())[0] == read(tmp_path / "b.csv", CLEAN)[0]


def test_own_columns_and_zone(tmp_path):
    source = {"columns": {"text": "said", "time": "when"}, "timezone": "America/New_York"}
    [post], _ = read(tmp_path / "a.csv", "when,said\n2020-07-01 12:00,hot\n", source)
    assert (post["text"], post["time"].hour) == ("hot", 16)


def test_ids_with_blanks_keep_every_digit(tmp_path):
    posts, _ = read(tmp_path / "a.csv", CLEAN.replace("1234567890123456790", ""))
    assert posts[0]["id"] == "1234567890123456789"
    assert posts[1]["id"]


def test_rounded_ids_keep_both_posts_and_warn(tmp_path):
    text = "id,created_at,text\n1.4E+18,2020-03-14,one\n1.4E+18,2020-03-14,two\n"
    posts, tally = read(tmp_path / "a.csv", text)
    assert len({post["key"] for post in posts}) == len({post["id"] for post in posts}) == 2
    assert "rounded" in tally.notes()[0]


def test_a_workbooks_long_numbers_are_not_taken_for_ids(tmp_path):
    book = openpyxl.Workbook()
    for row in (["id", "date", "text"], [1234567890123456789, "2020-03-14", "one"]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert "rounded" in read(tmp_path / "a.xlsx")[1].notes()[0]


def test_quoted_line_breaks(tmp_path):
    [post], _ = read(tmp_path / "a.csv", 'date,text\n2020-03-14,"high\nfever"\n')
    assert post["text"].split() == ["high", "fever"]


@pytest.mark.parametrize(
    ("content", "remedy"),
    [
        (dated("01/02/2020", "03/02/2020"), "dates: day-first"),
        (CLEAN.replace("fever", "fièvre").encode("cp1252"), "encoding"),
        (CLEAN.encode("utf-16"), "encoding"),
        (CLEAN.replace("created_at", "when"), "columns"),
        (dated("soon", "later"), "unreadable"),
    ],
)
def test_what_stops_the_run(tmp_path, content, remedy):
    with pytest.raises(UserError, match=remedy):
        read(tmp_path / "a.csv", content)


@pytest.mark.parametrize(
    "text",
    ["flu\nsore throat\n", "\ufeffflu\r\n\r\nsore throat", "Term;note\nflu;x\nsore throat;y\n"],
)
def test_lists(tmp_path, text):
    (tmp_path / "list.txt").write_bytes(text.encode())
    assert read_list(tmp_path / "list.txt") == ["flu", "sore throat"]


def test_exported_text_is_no_formula_and_reads_back(tmp_path):
    texts = ["=1+1", "@sum", "-2", "'=x", "null", "plain"]
    write_rows(tmp_path / "a.csv", ["text"], [[text] for text in texts])
    assert not any(line[0] in "=@-" for line in (tmp_path / "a.csv").read_text().splitlines())
    assert read_frame(tmp_path / "a.csv", ["text"])["text"].tolist() == texts
