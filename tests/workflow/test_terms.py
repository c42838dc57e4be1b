"""Wherever a user types a term, its count is that of a plain search."""

import json
import random
import re

import plain_search
import pytest
from helpers import POST_HEADER, TOWN, build, chatterscope, configure, rows, write_table

from chatterscope.config import read_config
from chatterscope.explorer.places import Places
from chatterscope.explorer.words import WordsInTime
from chatterscope.pipeline.plan import Plan
from chatterscope.posts.buckets import ALWAYS
from chatterscope.posts.store import Store
from chatterscope.relevance.candidates import Candidates
from chatterscope.settings import Settings, Topic

RANDOM = random.Random(0)
TEXTS = [plain_search.post(RANDOM) for _ in range(600)] + ["covid19 again"] * 200
NAMED = ["地震", "#hurricanesandy", "flood*", "solidarieta"]
PHRASES = list(dict.fromkeys(NAMED + [plain_search.phrase(RANDOM) for _ in range(50)]))


def searched(phrase):
    """Posts and accounts."""
    found = [number for number, text in enumerate(TEXTS) if plain_search.holds(text, phrase)]
    return len(found), len({number % 97 for number in found})


def stated(sentence):
    accounts, posts = re.match(r"(\d+) accounts? said .* in (\d+) post", sentence).groups()
    return int(posts), int(accounts)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("terms")
    posts = [
        [n, f"{2020 + n % 2}-0{1 + n % 3}-01", f"u{n % 97}", text, RANDOM.random(), RANDOM.random()]
        for n, text in enumerate(TEXTS)
    ]
    write_table(folder / "a.csv", POST_HEADER, posts)
    topics = [{"name": f"t{number}", "keywords": [phrase]} for number, phrase in enumerate(NAMED)]
    configure(folder, inputs=["a.csv"], watch=PHRASES, areas=[TOWN], phrases=PHRASES, topics=topics)
    filters = (f"results/relevance/{topic['name']}/summary.json" for topic in topics)
    build(folder, "warnings", "phrases", "embeddings", *filters)
    return folder


def test_the_workflows_files(study):
    expected = {phrase: searched(phrase) for phrase in PHRASES}
    assert all(posts for posts, _ in expected.values())
    mapped = rows(study / "results/phrases/town/_phrases.csv")
    assert {row["phrase"]: stated(row["message"]) for row in mapped} == expected
    watched = rows(study / "results/warnings/watch.csv")
    assert [int(row["posts"]) for row in watched] == [posts for posts, _ in expected.values()]
    for number, phrase in enumerate(NAMED):
        summary = json.loads((study / f"results/relevance/t{number}/summary.json").read_text())
        assert summary["relevant"] == expected[phrase][0]


def test_the_explorer_and_the_library(study):
    results = study / "results"
    places, words = (
        Places(results),
        WordsInTime(results, Settings(**read_config(study / "config.yaml"))),
    )
    for phrase in PHRASES:
        posts, accounts = searched(phrase)
        answer = places.map(phrase, area="town")[0]
        assert stated(answer if isinstance(answer, str) else answer.title) == (posts, accounts)
        assert words.follow(phrase)[0].startswith(f"{posts} post")
        assert (
            Candidates(Store.open(results), ALWAYS, Topic(name="t", keywords=[phrase])).count
            == posts
        )


@pytest.mark.parametrize("phrase", PHRASES[:8])
def test_where(study, phrase):
    assert stated(chatterscope(study, "where", phrase)) == searched(phrase)


def test_near_says_what_it_looked_up_and_offers_the_rest(study):
    note = chatterscope(study, "near", "covid-19").splitlines()[0]
    assert re.search("for “covid-19” this is “covid” .* Try also “covid19”", note)
    assert "nearest to hôpital" in chatterscope(study, "near", "Hopital")
    assert re.search("“flood(s|ing)?”.*Try also “flood", chatterscope(study, "near", "flood*"))
    assert "nearest to 地震" in chatterscope(study, "near", "地震")


def test_a_watch_list_takes_the_starter_list_and_files_among_its_terms(study, monkeypatch):
    monkeypatch.chdir(study)
    (study / "mine.txt").write_text("tornado, warning, watch, hail\nflood, storm, surge\n")
    watch = Plan(Settings(inputs="a.csv", watch=["health", "zorpox", "mine.txt"])).settings.watch
    assert {"fever", "zorpox", "tornado", "watch", "surge"} <= {*watch} and "health" not in watch
