"""Generate any number of posts: themed, long-tailed chatter with the truths mixed in."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chatterscope.synthetic import truths

CHUNK_POSTS = 250_000
POSTS_PER_ACCOUNT = 100
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_THEMES = 50  # those beyond the named ones have only made-up words
_WORDS_PER_THEME = 4000
_DEGREES_PER_KM = 1 / 105


def generate(size: int, seed: int = 0) -> Iterator[pa.Table]:
    """Posts in time order: `id, time, user, text, lat, lon`, and the truths `group` and `label`."""
    city = _City(size, np.random.default_rng(seed))
    edges = np.linspace(_second(truths.FIRST_DAY), _second(truths.END_DAY), size + 1)
    for start in range(0, size, CHUNK_POSTS):
        stop = min(start + CHUNK_POSTS, size)
        seconds = np.sort(city.random.uniform(edges[start], edges[stop], stop - start))
        yield city.posts(np.arange(start, stop), seconds.astype(np.int64))


class _City:
    def __init__(self, size: int, random: np.random.Generator) -> None:
        self.random = random
        self.pastimes = truths.PASTIMES.split()
        groups = len(self.pastimes)
        self.accounts = max(size // POSTS_PER_ACCOUNT // groups, 10) * groups
        activity = random.lognormal(0, 0.8, self.accounts)
        self.activity = np.cumsum(activity) / activity.sum()
        # Territories stand in a ring around the centre, and overlap their neighbours.
        corners = np.reshape(truths.CITY, (2, 2))
        angle = 2 * np.pi * (np.arange(self.accounts) % groups) / groups
        ring = corners.mean(0) + 0.055 * np.column_stack([np.cos(angle), np.sin(angle)])
        self.homes = self._near(ring, km=1.5)
        self.words = pa.array([*_vocabulary(), *truths.FUNCTION_WORDS.split()])
        self.by_rank = _zipf(_WORDS_PER_THEME, 1.45, head=3)
        self.by_theme = _zipf(_THEMES, 1.6, head=6)

    def posts(self, numbers: np.ndarray, seconds: np.ndarray) -> pa.Table:
        size, random = len(numbers), self.random
        account = np.searchsorted(self.activity, random.random(size))
        group = account % len(self.pastimes)
        point = self._near(self.homes[account], km=0.8)
        theme = np.searchsorted(self.by_theme, random.random(size))
        planted = np.full(size, "", object)
        label = np.full(size, None, object)

        def some(share: float, among: np.ndarray | bool = True) -> np.ndarray:
            return np.flatnonzero((random.random(size) < share) & among & (planted == ""))

        def plant(rows: np.ndarray, word: str, company: str = "", count: int = 3) -> None:
            others = random.choice(company.split() or [""], (len(rows), count))
            planted[rows] = [" ".join([word, *row]).strip() for row in others]

        def about(name: str) -> np.ndarray:
            return theme == list(truths.THEMES).index(name)

        first, last = map(_second, truths.INCIDENT_DAYS)
        witnesses = some(0.3, (seconds >= first) & (seconds < last))
        plant(witnesses, truths.INCIDENT_KEYWORD, truths.INCIDENT_WORDS)
        point[witnesses] = self._near(np.tile(truths.INCIDENT_POINT, (len(witnesses), 1)), km=0.4)
        fans = some(0.12, about("music"))
        plant(fans, truths.INCIDENT_KEYWORD, truths.THEMES["music"], 2)
        label[witnesses], label[fans] = "relevant", "other"

        days_ill = (seconds - _second(truths.DISEASE_ONSET)) / 86_400
        ill = some(0.012, (days_ill >= 0) & (random.random(size) < np.exp(-days_ill.clip(0) / 200)))
        plant(ill, truths.DISEASE, truths.DISEASE_WORDS)
        theme[ill] = list(truths.THEMES).index("health")
        changed = seconds >= _second(truths.MOVER_CHANGE)
        plant(some(0.12, np.where(changed, about("computing"), about("weather"))), truths.MOVER)
        for name, site in truths.LANDMARKS.items():
            plant(visitors := some(0.004), name)
            point[visitors] = self._near(np.tile(site, (len(visitors), 1)), km=0.2)
            plant(some(0.001), name)  # and those who only talk of it
        for number, pastime in enumerate(self.pastimes):
            plant(some(0.06, group == number), pastime)
        plant(bot := some(0.01), f"{truths.BOT_PHRASE} deals")
        account[bot], point[bot], group[bot] = self.accounts, truths.BOT_POINT, -1

        has_point = random.random(size) < 0.9
        return pa.table(
            {
                "id": pa.array(10**18 + numbers * 7919).cast(pa.string()),
                "time": pa.array(seconds, pa.timestamp("s", "UTC")),
                "user": _handles(account),
                "text": self._texts(theme, pa.array(planted, pa.string()), account),
                "lat": pa.array(point[:, 1].round(5), mask=~has_point),
                "lon": pa.array(point[:, 0].round(5), mask=~has_point),
                "group": group,
                "label": pa.array(label, pa.string()),
            }
        )

    def _texts(self, theme: np.ndarray, planted: pa.Array, account: np.ndarray) -> pa.Array:
        size, random = len(theme), self.random
        offsets = np.concatenate([[0], np.cumsum(4 + random.poisson(9, size))]).astype(np.int32)
        total = offsets[-1]
        kind = random.random(total)
        off_theme = np.searchsorted(self.by_theme, random.random(total))
        word = np.where(kind < 0.85, np.repeat(theme, np.diff(offsets)), off_theme)
        word = word * _WORDS_PER_THEME + np.searchsorted(self.by_rank, random.random(total))
        function_words = random.integers(_THEMES * _WORDS_PER_THEME, len(self.words), total)
        words = self.words.take(np.where(kind < 0.35, function_words, word))
        body = pc.binary_join(pa.ListArray.from_arrays(offsets, words), " ")
        endings = pa.array(["", "", ".", "!", "?", "...", " 😀", " &amp; more", ", 100%"])
        body = pc.binary_join_element_wise(body, endings.take(random.integers(9, size=size)), "")

        groups = len(self.pastimes)
        friend = random.integers(self.accounts, size=size)
        friend = np.where(random.random(size) < 0.8, friend - (friend - account) % groups, friend)
        mention = pc.binary_join_element_wise("@", _handles(friend % self.accounts), "")
        page = pa.array(random.integers(10**9, size=size)).cast(pa.string())
        link = pc.binary_join_element_wise("https://example.org/", page, "")
        parts = (
            pc.if_else(random.random(size) < 0.3, mention, None),
            pc.if_else(pc.equal(planted, ""), None, planted),
            body,
            pc.if_else(random.random(size) < 0.2, link, None),
        )
        return pc.binary_join_element_wise(*parts, " ", null_handling="skip")

    def _near(self, points: np.ndarray, km: float) -> np.ndarray:
        return points + self.random.normal(0, km * _DEGREES_PER_KM, points.shape)


def _vocabulary() -> Iterator[str]:
    """Each theme's words by rank: its real words first, then made-up ones."""
    real = [words.split() for words in truths.THEMES.values()]
    base = len(_SYLLABLES)
    for theme in range(_THEMES):
        named = real[theme] if theme < len(real) else []
        yield from named
        for rank in range(len(named), _WORDS_PER_THEME):
            number = (theme * _WORDS_PER_THEME + rank) * 104_729 % base**3
            word = "".join(_SYLLABLES[number // base**place % base] for place in range(3))
            yield f"#{word}" if rank % 25 == 24 else word


def _zipf(size: int, exponent: float, head: int) -> np.ndarray:
    weights = (np.arange(size) + head) ** -exponent
    return np.cumsum(weights) / weights.sum()


def _handles(accounts: np.ndarray) -> pa.Array:
    return pc.binary_join_element_wise("synthetic_", pa.array(accounts).cast(pa.string()), "")


def _second(day: str) -> int:
    return int(np.datetime64(day, "s").astype(np.int64))
