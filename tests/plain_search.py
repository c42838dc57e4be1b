"""Real-looking posts, phrases drawn from them, and a search that shares no code with ours."""

import re
import unicodedata

_SENTENCES = """
The power is on again in Hoboken | no power, no heat and NO water since #Sandy hit
Stuck on the 7 train near Pier 17 | lights on at last!!! #HurricaneSandy | Sandy's surge was 14 feet
flooding on 42nd St: stay home | floods closed the A train | COVID-19 cases rose 7% in the U.S.
covid19 tests are free | Solidarietà a tutti | solidarieta e, dell'acqua alta
¿Dónde está el café? más información | donde hay luz | İstanbul'da SALDIRI oldu
Грипп и температура 39 | मुझे बुखार है | الحمى في المدينة | it's a #flood of e-mails (not water)
今日は大地震でした | #地震 速報です | 昨日の地震は大きかった | 我今天发烧了 | น้ำท่วมกรุงเทพ
l'hôpital est plein | @ann_b | https://example.org/power-on | 😷 | ... | power @bo on
"""
SENTENCES = [part.strip() for part in re.split(r"[|\n]", _SENTENCES) if part.strip()]
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff"
_LETTER = rf"(?:(?![{_UNSPACED}])[\w\u0900-\u0963])"
_GAP = rf"[^\w\u0900-\u0963{_UNSPACED}\0]"


def post(random):
    return " ".join(random.choice(SENTENCES) for _ in range(random.randint(1, 4)))


def phrase(random):
    """A few words or characters of a sentence, as someone might type them."""
    sentence = random.choice(
        [s for s in SENTENCES if re.search(r"\w", s) and not re.search("[@/]", s)]
    )
    if run := re.search(f"[{_UNSPACED}]{{3,}}", sentence):
        start = random.choice([n for n, c in enumerate(run[0][:-1]) if c.isalpha()])
        return run[0][start : start + random.randint(1, 3)]
    words = [word.strip("¿?,!:()%") for word in sentence.split()]
    start = random.randrange(len(words))
    typed = " ".join(words[start : start + random.randint(1, 3)])
    if random.random() < 0.2 and re.search(r"(^| )#?[a-z]{4,}$", typed):
        typed = typed[:-1] + "*"
    return random.choice([str, str.upper, _bare])(typed)


def holds(text, typed):
    text = re.sub(r"https?://\S+|@\w+", "\0", _bare(text))
    typed = _bare(typed)
    if re.match(f"[{_UNSPACED}]", typed):
        return re.search(f"{_GAP}*".join(typed), text) is not None
    words = [re.escape(word.rstrip(".*")) for word in re.split(r"[ ,:-]+", typed)]
    ending = "" if typed.endswith("*") else f"(?!{_LETTER})"
    # A letter of `U.S.` is no word, and nor is the end of `it's`.
    start = rf"(?<!{_LETTER})(?<!\b\w\.)(?<!\w'(?=s\b|da\b))" * (not typed.startswith("#"))
    return re.search(start + f"{_GAP}+".join(words) + ending, text) is not None


def _bare(text):
    text = unicodedata.normalize("NFKD", text.replace("İ", "i").lower().replace("ı", "i"))
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", text))
