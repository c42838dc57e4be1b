import time
import unicodedata

import pyarrow as pa
import pytest
from helpers import words
from hypothesis import given
from hypothesis import strategies as st

from chatterscope.posts.stop_words import content_terms
from chatterscope.posts.text import fold, unescape
from chatterscope.posts.words import Words


def tokenise(*arguments):
    return Words.of(*arguments).token_lists()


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
    assert len(words("我今天发烧了")) > 2


@given(st.lists(st.text(max_size=30), max_size=6))
def test_a_text_tokenises_alike_alone_and_in_company(texts):
    assert tokenise(pa.array(texts, pa.string())).to_pylist() == [words(text) for text in texts]


def test_folding():
    assert {fold(word) for word in ("saldırı", "SALDIRI", "Saldiri")} == {"saldiri"}


def kept(texts, stop_words=None, **options):
    posts = content_terms(Words.of(texts), stop_words, **options)
    return posts.terms.take(posts.tokens).to_pylist()


def test_only_the_texts_own_function_words_are_stop_words():
    left = kept(
        ["the war is not over and we die in a fire with the son of it"] * 3, keep_negations=True
    )
    assert {"war", "die", "son", "fire", "not"} <= set(left)
    assert not {"the", "and"} & set(left)


def test_stop_words_match_as_keywords_do():
    text = "RT the Città lolz of New York is new の きのこ"
    stop = ["RT", "The", "citta", "lol*", "new york", "の", "😷"]
    assert kept([text], stop) == ["of", "is", "new", "きのこ"]
