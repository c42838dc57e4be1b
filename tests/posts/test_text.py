import time
import unicodedata
from datetime import date

import pyarrow as pa
import pytest
from chatterscope.posts.stopwords import is_stop_word
from helpers import coded
from hypothesis import given
from hypothesis import strategies as st

from chatterscope.posts.buckets import BucketSize, days_by_bucket
from chatterscope.posts.text import fold, tokenise, unescape, words


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("İLAÇ AĞRI", "ilaç ağrı"),
        ("ILL", "ill"),
        ("मुझे बुखार", "मुझे बुखार"),
        ("fièvre 😷 грипп", "fièvre грипп"),
        ("@ann Look: https://t.co/x1 #Flu, 39 H1N1!", "look #flu h1n1"),
        ("don’t go to the U.S. l'hôpital", "don't go to the us hôpital"),
    ],
)
def test_words(text, expected, form):
    text = unicodedata.normalize(form, text)
    assert tokenise(pa.array([text]))[0].as_py() == words(text) == expected.split()


def test_a_posts_label_decides_turkish_case():
    tokens = tokenise(pa.array(["SALDIRI", "ILL"]), pa.array(["tr", "en"]))
    assert tokens.to_pylist() == [["saldırı"], ["ill"]]


def test_entities_are_not_words():
    assert tokenise(unescape(pa.array(["cough &amp; chills"]))).to_pylist() == [["cough", "chills"]]


def test_a_link_before_much_punctuation_does_not_hang():
    started = time.process_time()
    assert words("see (http://example.org/a" + "!?" * 30) == ["see"]
    assert time.process_time() - started < 5  # backtracking would take minutes


def test_segmenting():
    pytest.importorskip("icu4py", reason="the `segment` extra is not installed")
    assert len(words("我今天发烧了", segment=True)) > 2


@given(st.lists(st.text(max_size=30), max_size=6))
def test_a_text_tokenises_alike_alone_and_in_company(texts):
    assert tokenise(pa.array(texts, pa.string())).to_pylist() == [words(text) for text in texts]


def test_folding():
    assert {fold(word) for word in ("saldırı", "SALDIRI", "Saldiri")} == {"saldiri"}


def test_only_the_texts_own_function_words_are_stop_words():
    posts = coded(["the war is not over and we die in a fire with the son of it"] * 3)
    stop = posts.terms.filter(is_stop_word(posts.terms, posts.counts(), keep_negations=True))
    assert {"the", "and"} <= set(stop.to_pylist())
    assert not {"war", "die", "son", "fire", "not"} & set(stop.to_pylist())


def test_buckets_count_from_1970():
    assert BucketSize.parse("2 months").start(date(2020, 2, 29)) == date(2020, 1, 1)
    assert BucketSize.parse("1 week").start(date(2012, 10, 31)) == date(2012, 10, 29)


def test_one_absurd_date_opens_no_buckets():
    days = {"1999-01-01": 1, "2020-01-05": 900, "2020-02-05": 900}
    assert list(days_by_bucket(days, BucketSize(1, "month"))) == ["2020-01-01", "2020-02-01"]
