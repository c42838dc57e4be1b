import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from helpers import coded, rows, stored, write_table

from chatterscope.errors import UserError
from chatterscope.posts.buckets import ALWAYS
from chatterscope.relevance import candidates, metrics
from chatterscope.relevance.comparison import NO_LABEL, OWN, Texts, choose, compare_filters
from chatterscope.relevance.features import Features
from chatterscope.relevance.labels import match_labels, post_keys, read_labels, write_sheet
from chatterscope.relevance.lexicons import polarities, read_lexicon
from chatterscope.relevance.topic import Filters
from chatterscope.settings import Settings, Topic

TABLES = json.loads(Path(__file__).with_name("tables_3_and_4.json").read_text())["tables"]
POSTS = pd.DataFrame(
    {
        "id": ["1234567890123456789", "1", "1"],
        "time": pd.to_datetime(["2020-01-01"] * 3),
        "text": ["=1+1", "two\nlines", "three"],
    }
)


@pytest.mark.parametrize("table", TABLES)
def test_the_papers_metrics(table):
    matrix = np.array([*table["matrix"], table.get("unclassified") or [0, 0, 0]])
    expected = table["metrics"]
    names = ["Sensitivity", "Specificity", "PosPredValue", "F1", "F2", "G-Mean"]
    for name, values in zip(names, metrics.class_metrics(matrix).values(), strict=True):
        assert values == pytest.approx([value or 0 for value in expected[name]], abs=1e-6)
    overall = metrics.overall_metrics(matrix, np.array([True, False, False]))
    assert overall["accuracy_classified"] == pytest.approx(expected["accuracy"], abs=1e-6)
    assert overall["accuracy"] == pytest.approx(expected["accuracy_na_as_wrong"], abs=1e-6)
    assert overall["unclassified"] == pytest.approx(expected["na_share"], abs=1e-6)


@pytest.mark.parametrize(
    "content",
    [
        "bad\t-1\ngreat\t3\n",
        "bad\t-1.0\t0.5\t[-1, -1]\r\ngreat\t3.0\t0.7\t[3, 3]\r\n:-D\t2.3\t0.4\t[2, 2]",
        'synonyms,neg value,obj value,pos value\n"bad , poor",0.4,0.3,0.3\ngreat,0,0,1\n',
    ],
    ids=["AFINN", "VADER", "SentiTurkNet"],
)
def test_the_three_lexicon_rules(tmp_path, content):
    (tmp_path / "words").write_text(content)
    rules = polarities(read_lexicon(tmp_path / "words"), coded(["bad", "bad bad great", "d"]))
    assert rules["count"].tolist() == [0, 0, -1]
    assert rules["score"].tolist() == rules["sign"].tolist() == [0, 2, -1]


def compared(texts, labels):
    posts = coded(texts)
    features = Features(posts, np.zeros(len(posts.terms), bool))
    relevant = np.arange(max(labels) + 1) == 0
    given = Texts(features, np.full(len(texts), OWN), np.array(labels), relevant)
    return compare_filters(given, {"keyword": np.zeros(len(texts), int)}), given


def noise(random):
    return " ".join(f"w{number}" for number in random.integers(300, size=6))


def test_every_learner_learns_three_classes():
    random = np.random.default_rng(0)
    truth = random.choice(3, 400, p=[0.6, 0.3, 0.1])
    texts = [f"{['blaze', 'song', 'sale'][label]} {noise(random)}" for label in truth]
    held, given = compared(texts, [*truth[:300], *[NO_LABEL] * 100])
    assert choose(held, given) != "keyword"
    for name in held.predictions.keys() - {"keyword"}:
        assert (held.predictions[name] == truth).mean() > 0.85, name


def test_copies_of_a_text_do_not_flatter_the_scores():
    random = np.random.default_rng(0)
    labels = [*random.integers(2, size=150)] * 4
    held, _ = compared([noise(random) for _ in range(150)] * 4, labels)
    assert all((guess == labels).mean() < 0.65 for guess in held.predictions.values())


def test_the_sheet_survives_a_spreadsheet(tmp_path):
    write_sheet(tmp_path / "sheet.csv", POSTS)
    sheet = rows(tmp_path / "sheet.csv")
    assert not sheet[0]["id"].isdigit() and sheet[0]["text"] == "'=1+1"
    for row, label in zip(sheet, ["Relevant ", "", "other"], strict=True):
        row["label"] = label
    write_table(tmp_path / "filled.csv", sheet[0], [row.values() for row in sheet])
    given, unmatched = match_labels(read_labels([tmp_path / "filled.csv"]), POSTS)
    assert (given.to_dict(), unmatched) == ({0: "relevant", 2: "other"}, 0)


@pytest.mark.parametrize(("id", "cause"), [("1", "fits two posts"), ("1.23E+18", "rounded")])
def test_unclear_ids_are_errors(tmp_path, id, cause):
    write_table(tmp_path / "labels.csv", ["id", "label"], [[id, "relevant"]])
    with pytest.raises(UserError, match=f"line 2.*{cause}"):
        match_labels(read_labels([tmp_path / "labels.csv"]), POSTS)


def test_a_keyed_label_fits_no_other_post_with_its_id(tmp_path):
    write_table(
        tmp_path / "a.csv", ["post_key", "id", "label"], [[post_keys(POSTS)[1], 1, "relevant"]]
    )
    given, unmatched = match_labels(read_labels([tmp_path / "a.csv"]), POSTS[2:])
    assert (len(given), unmatched) == (0, 1)
    moved = POSTS.assign(time=POSTS["time"] + pd.Timedelta(hours=6))  # by the study's zone
    assert match_labels(read_labels([tmp_path / "a.csv"]), moved)[0].to_dict() == {1: "relevant"}


def test_candidates_beyond_the_sample_are_filtered_too(tmp_path, monkeypatch):
    monkeypatch.setattr(candidates, "SAMPLED_CANDIDATES", 100)
    random = np.random.default_rng(0)
    texts = [f"fire {'smoke' if n % 2 else 'song'} {noise(random)}" for n in range(900)]
    store = stored(tmp_path, {"id": [*map(str, range(900))], "text": texts}, shard_posts=400)
    truth = ["other", "relevant"] * 450
    write_table(tmp_path / "labels.csv", ["id", "label"], list(enumerate(truth))[:80])
    topic, settings = Topic(name="t", keywords="fire"), Settings(inputs="x")
    found = candidates.Candidates(store, ALWAYS, topic)
    filters = Filters.learn(found, read_labels([tmp_path / "labels.csv"]), [], {}, topic, settings)
    predictions = pa.concat_tables(filters.predictions(found))
    assert len(filters.sample) < 250
    assert predictions["label"].to_pylist() == truth
    assert predictions["given"].to_pylist() == truth[:80] + [None] * 820
