"""Planted outbreaks alarm, once. Their look-alikes do not."""

from dataclasses import replace
from datetime import date

import numpy as np
import pyarrow as pa
import pytest
from chatterscope.alarms.outlook import warn
from chatterscope.alarms.watch import watch_terms
from helpers import coded

from chatterscope.alarms.levels import Bars
from chatterscope.alarms.snapshots import Snapshot, repeats_a_passage
from chatterscope.alarms.volume import ears
from chatterscope.embeddings.counts import Bucket
from chatterscope.posts.buckets import BucketSize
from chatterscope.posts.store import account_numbers
from chatterscope.posts.text import quotable
from chatterscope.synthetic.generator import generate

SIZE, MONTH = 4000, BucketSize(1, "month")
WATCH = ["fever", "cough", "virus", "rash", "sore throat", "unheard of"]
CALM = next(generate(20 * SIZE)).slice(0, 12 * SIZE)  # from before the generator's own outbreak
TEXTS, USERS = CALM["text"].to_pylist(), CALM["user"].to_pylist()
RANDOM = np.random.default_rng(0)


def calm(month, share=1):
    part = slice(month * SIZE, int((month + share) * SIZE))
    return list(zip(TEXTS[part], USERS[part], strict=True))


def saying(words, count, user=None, symptoms=("fever", "cough", "virus", "rash")):
    def text():
        filler = [RANDOM.choice(TEXTS[number].split()) for number in RANDOM.integers(9000, size=5)]
        return " ".join([words, *RANDOM.choice(symptoms or [""], 2), *filler])

    return [(text(), user or USERS[RANDOM.integers(9000)]) for _ in range(count)]


def followed(past, *months, last_day=31):
    trail = list(past)
    for posts in months:
        texts, users = zip(*posts, strict=True)
        bucket = Bucket.count(coded(texts), account_numbers(pa.array(users)), 5)
        start = str(MONTH.start(date(2020, 1, 1), len(trail)))
        bucket = replace(bucket, origin={"end": f"2020-12-{last_day:02}"})
        trail.append((start, bucket, Snapshot.take(bucket, [step[2] for step in trail])))
    return trail


@pytest.fixture(scope="module")
def past():
    return followed([], *map(calm, range(8)))


def outlook(trail, watch=WATCH):
    return warn(trail, watch_terms(watch), Bars(), MONTH)


def alarms(trail, watch=WATCH):
    return [(alarm["names"], alarm["opened"]) for alarm in outlook(trail, watch).alarms]


def test_calm_months_rank_ten_terms_and_raise_nothing(past):
    found = outlook(past)
    assert {row["level"] for row in found.terms} == {"none"}
    assert len(found.terms) == 7 * 10
    assert found.watch_posts["unheard of"] == 0 < found.watch_posts["fever"]


def test_one_story_is_one_alarm_across_terms_and_buckets(past):
    first = calm(8) + saying("zorpox quenby", 25) + saying("zorpox", 15)
    second = calm(9) + saying("zorpox lockdown", 60) + saying("zorpox", 60)
    found = outlook(followed(past, first, second))
    assert [(alarm["names"], alarm["peak_posts"]) for alarm in found.alarms] == [("zorpox", 120)]
    rows = [(r["term"], r["level"], r["status"]) for r in found.terms if r["story"]]
    assert rows == [
        ("zorpox", "alarm", "new"),
        ("quenby", "watch", "facet"),
        ("zorpox", "alarm", "continuing"),
        ("lockdown", "watch", "facet"),
    ]


def test_a_second_disease_is_not_hidden_by_the_first(past):
    months = (
        calm(8) + saying("zorpox", 900),
        calm(9) + saying("zorpox", 900) + saying("quixitis", 40),
    )
    assert [name for name, _ in alarms(followed(past, *months))] == ["zorpox", "quixitis"]


def test_listing_a_disease_does_not_hide_it_or_alarm_by_itself(past):
    trail = followed(past, calm(8) + saying("zorpox", 40) + saying("quixitis", 40, symptoms=()))
    assert alarms(trail, [*WATCH, "zorpox", "quixitis"]) == [("zorpox", "2020-09-01")]


def test_a_watch_term_of_several_words(past):
    trail = followed(past, calm(8) + saying("zorpox sore throat", 40, symptoms=()))
    assert outlook(trail).watch_posts["sore throat"] == 40
    assert "zorpox" in alarms(trail)[0][0]
    assert not alarms(trail, ["throat sore"])


def test_cutting_the_corpus_changes_no_earlier_warning(past):
    first = calm(8) + saying("zorpox", 30)
    short = outlook(followed(past, first))
    long = outlook(followed(past, first, calm(9) + saying("zorpox", 300), calm(10)))
    assert short.alarms and long.terms[: len(short.terms)] == short.terms
    assert long.volume[:9] == short.volume


@pytest.mark.parametrize(
    "extra",
    [
        [(f"zorpox {text} w{n}", user) for n, (text, user) in enumerate(calm(11, 0.5))],
        saying("zorpox", 900, user="bot") + saying("zorpox", 1),
        saying("pizza", 2000, user="bot"),
        [("zorpox gives you fever and cough", user) for user in USERS[:900]],
        [
            (f"w{n} zorpox gives you fever and a cough so share it w{n}", USERS[n])
            for n in range(900)
        ],
    ],
    ids=["viral word", "bot", "bot with a common word", "copies", "varied copies"],
)
def test_look_alikes_raise_no_alarm(past, extra):
    assert not alarms(followed(past, calm(8) + extra))


def test_a_gap_or_an_unfinished_bucket_raises_no_alarm(past):
    found = outlook(followed(past, calm(8, 0.01), calm(9), calm(10, 0.25), last_day=7))
    assert not found.alarms and not any(row["signal"] for row in found.volume)


def test_an_outbreak_in_a_quarter_full_bucket_is_provisional(past):
    [alarm] = outlook(followed(past, calm(8, 0.25) + saying("zorpox", 10), last_day=7)).alarms
    assert (alarm["names"], alarm["provisional"]) == ("zorpox", True)


def test_ears_is_c2():
    hits = [100, 300, 200, 400, 100, 300, 200, 999, 999, 800]
    expected = (800 - np.mean(hits[:7])) / np.std(hits[:7], ddof=1)
    assert ears(hits, [10**5] * 10) == pytest.approx(expected, rel=0.01)
    assert ears(hits[:9], [10**5] * 9) is None


def test_repeated_passages():
    texts = ["a b c d", "x a b c", "a b", "c d a", "b c d"]
    assert repeats_a_passage(coded(texts), 3).tolist() == [False, True, False, False, True]


def test_examples_lead_to_no_post_or_spot():
    texts = ["ill\nagain http://t.co/x", "flu shot (@ 12 Elm St)", "help 40.7128, -74.0060"]
    assert quotable(pa.array(texts)) == ["ill again", "flu shot", "help"]
    texts = [
        "I’m at Home (Queens)",
        "now the mayor of Elm Flats",
        "a (at Elm)",
        "40°44'54N 73°59'08W",
    ]
    assert quotable(pa.array(texts)) == ["", "now", "a", ""]
