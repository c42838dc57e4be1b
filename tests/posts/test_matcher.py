import plain_search
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chatterscope.errors import UserError
from chatterscope.posts.matcher import Matcher
from chatterscope.posts.words import Words


@settings(max_examples=150)
@given(st.randoms(use_true_random=True), st.booleans())
def test_every_phrase_is_found_where_a_plain_search_finds_it(random, segment):
    texts = [plain_search.post(random) for _ in range(30)]
    phrases = [plain_search.phrase(random) for _ in range(8)]
    term, post = Matcher.checked(phrases).holders(Words.of(texts, segment=segment))
    found = [(phrases[n], texts[at]) for n, at in zip(term, post, strict=True)]
    assert found == [(p, text) for p in phrases for text in texts if plain_search.holds(text, p)]


@pytest.mark.parametrize(
    ("typed", "matching", "other"),
    [
        ("saldırı", "SALDIRI oldu", "saldırılar"),
        ("flood*", "#Floods", "noahsflood"),
        ("#sandy", "oh #SANDY!", "sandy"),
        ("sandy", "#sandy's wrath", "#sandyhelp"),
        ("sandy hook", "Sandy-Hook", "Sandy's hook"),
        ("power on", "power, on", "power @ann on"),
        ("covid-19", "COVID 19", "covid cases"),
        ("don", "Don's", "don't"),
        ("u.s.", "the U.S. army", "tell us"),
        ("地震", "大地震だ", "地下の震え"),
    ],
)
def test_the_rule(typed, matching, other):
    assert Matcher([typed]).posts(Words.of([matching, other])).tolist() == [True, False]


def test_no_phrase_runs_from_one_post_into_the_next():
    assert not Matcher(["storm surge", "地震"]).posts(Words.of(["storm", "surge 地", "震"])).any()


@pytest.mark.parametrize("typed", ["😷", "fl*od", "*", "@ann", "", "a " * 51])
def test_what_cannot_be_searched_for_is_refused(typed):
    with pytest.raises(UserError, match="cannot be searched for"):
        Matcher.checked([typed])


def test_a_models_words_match_by_the_same_rule():
    terms = pa.array(["città", "covid", "flu", "infected", "infection", "sore", "us"])
    marked = Matcher(["CITTA", "COVID-19", "#flu", "infect*", "sore throat", "U.S."]).among(terms)
    assert marked.tolist() == [True] * 5 + [False, True]
