"""Planted outbreaks alarm, once. Their look-alikes do not."""

from itertools import takewhile

import numpy as np
import pytest
from helpers import coded, stored

from chatterscope.alarms.examples import add_quotations
from chatterscope.alarms.findings import findings
from chatterscope.alarms.judging import Judge
from chatterscope.alarms.tables import WarningTables
from chatterscope.alarms.timeline import plan_steps, take_snapshots
from chatterscope.alarms.volume import ears
from chatterscope.embeddings import counts
from chatterscope.embeddings.bucket_index import buckets_in
from chatterscope.embeddings.copies import Copies
from chatterscope.posts.buckets import BucketSize
from chatterscope.posts.stop_words import StopWords
from chatterscope.settings import Warnings
from chatterscope.space.located import Selection
from chatterscope.synthetic.generator import generate
from chatterscope.tables import piles

SIZE, MONTH = 4000, BucketSize(1, "month")
FIRST = MONTH.named("2020-01-01")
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


@pytest.fixture(scope="module")
def warn(tmp_path_factory):
    """Warnings for eight calm months and then the given ones. Equal months are counted once."""
    folder = tmp_path_factory.mktemp("buckets")

    def tables(*months, watch=WATCH, past=8, until=None, shard_posts=10**9, version=""):
        months = [*map(calm, range(past)), *months]
        starts = [MONTH.span(FIRST + number).start for number in range(len(months) + 1)]
        posts = [
            (start, *post) for start, month in zip(starts, months, strict=False) for post in month
        ]
        columns = dict(zip(("time", "text", "author"), zip(*posts, strict=True), strict=True))
        store = stored(tmp_path_factory.mktemp("store"), columns, shard_posts)
        buckets = []
        for bucket, parts in buckets_in(Selection(store), MONTH, folder, version):
            if not bucket.path.exists():
                counts.count_bucket(bucket, parts, 5, StopWords())
            buckets.append(bucket)
        steps = plan_steps(buckets, folder, version)
        done = len([*takewhile(lambda step: step.path.exists(), steps)])
        take_snapshots(steps, done, lambda path: path, 12, 5, 0)
        judge = Judge(watch, Warnings(), MONTH)
        judgements = judge.judge(steps)
        add_quotations([row for one in judgements for row in one.terms], store, MONTH, True)
        return WarningTables.of(judgements, judge, until or starts[-1])

    return tables


def names(tables):
    return [alarm.names for alarm in tables.alarms]


def said(tables):
    return " ".join(findings(tables, MONTH, 3).sentences)


def test_calm_months_rank_ten_terms_and_raise_nothing(warn):
    found = warn()
    assert {row.level for row in found.terms if row.bucket >= "2020-07"} == {"none"}
    assert len(found.terms) == 7 * 10
    assert found.watch_posts["unheard of"] == 0 < found.watch_posts["fever"]
    assert "No alarm in the 2 bucket(s) that could be judged" in said(found)


def test_one_story_is_one_alarm_across_terms_and_buckets(warn):
    first = calm(8) + saying("zorpox quenby", 25) + saying("zorpox", 15)
    second = calm(9) + saying("zorpox lockdown", 60) + saying("zorpox", 60)
    found = warn(first, second)
    assert [(alarm.names, alarm.peak_posts) for alarm in found.alarms] == [("zorpox", 120)]
    assert [(r.term, r.level, r.status) for r in found.terms if r.story] == [
        ("zorpox", "alarm", "new"),
        ("quenby", "watch", "facet"),
        ("zorpox", "alarm", "continuing"),
        ("lockdown", "watch", "facet"),
    ]


def test_a_second_disease_is_not_hidden_by_the_first(warn):
    second = calm(9) + saying("zorpox", 900) + saying("quixitis", 40)
    assert names(warn(calm(8) + saying("zorpox", 900), second)) == ["zorpox", "quixitis"]


@pytest.mark.parametrize(
    "listed", [["zorpox", "quixitis"], ["ZORPOX", "zorp*", "Quixítis", "quixitis"]]
)
def test_listing_a_disease_does_not_hide_it_or_alarm_by_itself(warn, listed):
    month = calm(8) + saying("zorpox", 40) + saying("quixitis", 40, symptoms=())
    assert names(warn(month, watch=[*WATCH, *listed])) == ["zorpox"]


def test_a_watch_term_of_several_words_or_with_any_ending(warn):
    month = calm(8) + saying("zorpox sore throat", 40, symptoms=())
    found = warn(month, watch=[*WATCH, "sore thr*", "😷"])
    assert (found.watch_posts["sore throat"], found.watch_posts["sore thr*"]) == (40, 40)
    assert found.watch_posts["😷"] is None
    assert (
        "zorpox" in names(warn(month))[0] and "zorpox" in names(warn(month, watch=["sore thr*"]))[0]
    )
    assert not warn(month, watch=["throat sore"]).alarms


def test_cutting_the_corpus_changes_no_earlier_warning(warn):
    first = calm(8) + saying("zorpox", 30)
    short, long = warn(first), warn(first, calm(9) + saying("zorpox", 300), calm(10))
    assert short.alarms and long.terms[: len(short.terms)] == short.terms
    assert long.volume[:9] == short.volume


def test_a_gap_in_collection_ends_a_story(warn):
    first, later = calm(8) + saying("zorpox", 30), calm(9) + saying("zorpox", 300)
    assert names(warn(first, later)) == ["zorpox"]
    assert names(warn(first, *[[]] * 5, later)) == ["zorpox", "zorpox"]


def test_a_plateau_does_not_end_a_story_and_a_decline_does(warn):
    def after(level):
        months = [saying("zorpox", 200), *(saying("zorpox", level) for _ in range(8))]
        months.append(saying("zorpox", 2000))
        return names(warn(*(calm(8 + n % 4) + month for n, month in enumerate(months))))

    assert (after(150), after(20)) == (["zorpox"], ["zorpox", "zorpox"])


def test_every_alarm_is_reported_but_no_word_of_two_accounts(warn):
    pair = calm(8) + saying("zorpox", 15, user="one") + saying("zorpox", 15, user="two")
    assert "Alarm: a word that fewer than 3 accounts used" in said(warn(pair))
    grown = findings(warn(pair, calm(9) + saying("zorpox", 300)), MONTH, 3)
    assert grown.sentences[0].startswith("Alarm: zorpox, from 2020-09-01 and still running")
    assert [row.bucket for row in grown.quoted] == ["2020-10-01"]


def test_too_little_evidence_is_no_all_clear(warn):
    early = warn(calm(3) + saying("zorpox", 300), past=3)
    assert [row.level for row in early.terms if row.term == "zorpox"] == ["too early to judge"]
    assert "No alarm is possible yet" in said(early) and "such as zorpox" in said(early)
    assert "1 bucket(s) hold too few posts to judge" in said(warn(calm(8)[:2]))
    assert (
        said(warn(watch=["unheard of"]))
        == "No alarm is possible: no watch term occurs in the posts."
    )


def test_a_quotation_that_loses_its_term_gives_way_to_another(warn):
    check_ins = [(f"fever cough w{n} I'm at Zorpox Hall", f"c{n}") for n in range(8)]
    found = warn(calm(8) + check_ins + saying("zorpox call 917-555-0142", 30))
    [row] = (row for row in found.terms if row.term == "zorpox")
    assert len(row.examples) == 3
    assert all(text.startswith("zorpox call […]") for text in row.examples)


def test_a_bucket_too_large_to_hold_gives_the_same_counts_and_alarm(warn, monkeypatch):
    month = (
        calm(8) + saying("zorpox", 12) + [("zorpox gives you fever", user) for user in USERS[:90]]
    )
    whole = warn(month)
    monkeypatch.setattr(piles, "PILE_ROWS", 2000)
    monkeypatch.setattr(counts, "_HELD_POSTS", 100)
    in_parts = warn(month, shard_posts=1500, version="parts")
    assert names(whole) == ["zorpox"] and in_parts == whole
    monkeypatch.setattr(counts, "PAIRED_TOKENS", 15_000)
    sampled = warn(month, shard_posts=1500, version="sampled")
    assert names(sampled) == ["zorpox"] and sampled.volume == whole.volume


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
def test_look_alikes_raise_no_alarm(warn, extra):
    assert not warn(calm(8) + extra).alarms


def test_a_thin_or_an_unfinished_bucket_raises_no_alarm(warn):
    found = warn(calm(8, 0.01), calm(9), calm(10, 0.25))
    assert not found.alarms and not any(row.signal for row in found.volume)


def test_an_outbreak_in_a_quarter_full_bucket_is_provisional(warn):
    until = MONTH.span(FIRST + 8).start + 7 * 86_400
    [alarm] = warn(calm(8, 0.25) + saying("zorpox", 10), until=until).alarms
    assert (alarm.names, alarm.provisional) == ("zorpox", True)


def test_ears_is_c2():
    hits = [100, 300, 200, 400, 100, 300, 200, 999, 999, 800]
    expected = (800 - np.mean(hits[:7])) / np.std(hits[:7], ddof=1)
    assert ears(hits, [10**5] * 10) == pytest.approx(expected, rel=0.01)
    assert ears(hits[:9], [10**5] * 9) is None


def test_repeated_passages_and_texts():
    posts = coded(["a b c d", "x a b c", "a b", "c d a", "b c d", "a b", "b a", ""])
    copies = Copies(len(posts), len(posts.tokens), passage_words=3)
    for part in (slice(0, 3), slice(3, 8)):
        copies.add(posts.keep_posts(part))
    assert copies.kinds().tolist() == [0, 1, 0, 0, 1, 2, 0, 2]
