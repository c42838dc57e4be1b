"""Function words go in any language, and content words stay."""

import numpy as np
import pyarrow as pa
import pytest
from helpers import words

from chatterscope.posts.function_words import LISTS, is_function_word

# A text, some of its function words, and some of its content words.
TEXTS = {
    "en": (
        "the war is not over and we die in a fire with the son of it, but this time they "
        "have come to care about what you said that he would do",
        "the and with of",
        "war die fire son time come care",
    ),
    "de": (
        "die Stadt war nicht sicher und wir sind mit dem Zug nach Hause, weil es auch dort "
        "ein Feuer gibt, das sich auf eine Schule ausbreitet",
        "und wir auf nicht",
        "stadt feuer",
    ),
    "es": (
        "los niños son de la ciudad y no hay agua para ellos porque el río está muy sucio, "
        "pero todos esperan que llegue una ayuda cuando pueda",
        "que el porque",
        "agua ciudad",
    ),
    "id": ("banjir yang besar itu sudah masuk ke rumah kami dengan cepat", "yang itu", "banjir"),
    "tl": ("ang baha ay nasa mga bahay namin dahil sa ulan ngayon", "ang mga", "baha ulan"),
    "vi": ("lũ đã vào nhà của tôi và không có điện trong đêm", "của và đã", "lũ điện"),
    "hi": ("दिल्ली में लोगों को बुखार है और अस्पताल भी भरे हैं", "में को है", "बुखार अस्पताल"),
    "ar": ("الحريق في المدينة على الجبل هذا من الصباح", "في على من", "الحريق"),
    "fa": ("زلزله در شهر را که دیدم از خانه برای کمک رفتم و این خیلی بد است", "را که از", "زلزله"),
    "ur": ("شہر میں سیلاب ہے اور لوگوں کو پانی کی کمی سے خطرہ بھی تھا", "میں ہے کو", "سیلاب"),
    "bn": ("ঢাকায় বন্যা হয়েছে এবং আমরা সাহায্যের জন্য আছি", "হয়েছে এবং জন্য", "বন্যা"),
    "el": ("Η φωτιά είναι στην πόλη και στους δρόμους", "η είναι στους", "φωτιά"),
    "he": ("יש שריפה על ההר של העיר", "יש על של", "שריפה"),
    "uk": ("це пожежа і вона вже дуже близько від міста, що робити", "це від що", "пожежа"),
    "ko": ("지진 때문에 너무 무섭다 그리고 정전", "때문에 그리고", "지진 정전"),
    "ja": (
        "東京で地震がありました。電車が止まっているので避難しています",
        "で が ので",
        "地震 避難",
    ),
    "zh": ("我们的城市发生了地震，但是他们都在学校", "的 了 但是", "地震 学校"),
    "th": ("ฝนตกที่บ้านของเราและไฟดับแล้ว", "ที่ ของ และ", "ฝน บ้าน"),
}


def dropped(keep_negations=False, **copies):
    tokens = [w for name, n in copies.items() for w in words(TEXTS[name][0], True) * n]
    terms, counts = np.unique(tokens, return_counts=True)
    return set(terms[is_function_word(pa.array(terms), counts, keep_negations)].tolist())


@pytest.mark.parametrize("english", [0, 1, 59])
@pytest.mark.parametrize("language", TEXTS)
def test_a_language_alone_mixed_or_in_a_small_minority(language, english):
    text, function, content = (set(words(part, True)) for part in TEXTS[language])
    gone = dropped(**{"en": english} | {language: 1})
    assert function <= gone and content <= text - gone
    assert not english or not gone & set(TEXTS["en"][2].split())


def test_all_languages_at_once():
    gone = dropped(**dict.fromkeys(TEXTS, 5))
    for _, function, content in TEXTS.values():
        assert set(words(function, True)) <= gone and not gone & set(words(content, True))


def test_a_shared_spelling_goes_where_its_language_dominates():
    assert {"die", "war"} <= dropped(de=50, en=1)


def test_negations_can_stay():
    gone = dropped(keep_negations=True, en=5, de=5, es=5)
    assert "the" in gone and not gone & {"not", "nicht", "no"}


def test_no_terms():
    assert not len(is_function_word(pa.array([], pa.string()), np.zeros(0, int)))


@pytest.mark.parametrize("path", sorted(LISTS.glob("*.txt")), ids=lambda path: path.stem)
def test_lists_are_spelt_as_tokens(path):
    heading, text = path.read_text(encoding="utf-8").split("\n", 1)
    assert "model-written" in heading.lower() and text.count("\n\n") in (1, 2)
    assert [word for word in text.split() if words(word, False) != [word]] == []
