"""The config as one typed model: its defaults, its checks and the text of its reference."""

import codecs
import re
from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

import regex
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from chatterscope.posts.buckets import BucketSize, Span


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | dict | int | float) else value


def _split(value: Any) -> Any:
    """A list whose brackets were left out."""
    return value.split(",") if isinstance(value, str) else _listed(value)


def _lowered(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _path(path: str) -> str:
    return str(Path(path).expanduser())


def _name(name: str) -> str:
    if not regex.fullmatch(
        r"\w[\w .-]{0,59}", name
    ):  # unlike `re`, it takes accents and vowel signs
        raise ValueError("a name becomes a folder, so use up to 60 letters, digits, spaces, - or _")
    return name


def check_box(box: tuple[float, float, float, float]) -> tuple[float, float, float, float]:
    west, south, east, north = box
    order = "a box is west, south, east, north, in degrees"
    if not (max(abs(west), abs(east)) <= 180 and max(abs(south), abs(north)) <= 90):
        raise ValueError(f"this is off the globe, or latitude and longitude are swapped: {order}")
    if south >= north:
        raise ValueError(f"south is not below north, so they look swapped: {order}")
    # A box may cross the 180th meridian, but one that circles most of the globe is a slip.
    if west == east or (west > east and east + 360 - west > 180):
        raise ValueError(f"west is not left of east, so they look swapped: {order}")
    return box


def _language(code: str) -> str:
    if not re.fullmatch(r"[a-z]{2,3}([-_]\w+)?", code):
        raise ValueError(f"{code!r} is not a language code, such as en or tr")
    return code


def _zone(zone: str) -> str:
    try:
        return ZoneInfo(zone).key
    except (KeyError, ValueError, OSError):
        raise ValueError(f"{zone!r} is not a time zone, such as America/New_York") from None


Zone = Annotated[str, AfterValidator(_zone)]
File = Annotated[str, Field(min_length=1), AfterValidator(_path)]
Files = Annotated[list[File], BeforeValidator(_listed)]
Words = Annotated[list[str], BeforeValidator(_split)]
WordsOrFile = list[str] | File
Name = Annotated[str, AfterValidator(_name)]
Box = Annotated[tuple[float, float, float, float], AfterValidator(check_box)]
Language = Annotated[str, BeforeValidator(_lowered), AfterValidator(_language)]
Column = Literal[
    "id", "time", "text", "author", "handle", "lang", "lat", "lon", "repost", "reply_to"
]
_POST_COLUMNS = {
    *("id", "time", "author", "handle", "news", "text", "tokens", "lang", "lat", "lon", "box"),
    *("ties", "key"),
}


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        coerce_numbers_to_str=True,
        str_strip_whitespace=True,
        allow_inf_nan=False,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _empty_keys_take_defaults(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {_lowered(key): value for key, value in given.items() if value is not None}

    def forget_unset(self) -> None:
        for name, value in list(self):
            # An empty key stands for None, so such a key may have been given.
            if name not in self.model_fields_set and value is not None:
                del self.__dict__[name]
            for inner in value if isinstance(value, list) else [value]:
                if isinstance(inner, Section):
                    inner.forget_unset()


class Period(Section):
    start: date | None = Field(None, description="First day.")
    end: date | None = Field(None, description="Last day, included.")

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.start and self.end and self.start > self.end:
            raise ValueError("start is after end")
        return self

    def span(self, timezone: str) -> Span:
        return Span.of_days(self.start, self.end, timezone)


class Input(Section):
    path: File = Field(description="A file, a folder or a glob.")
    columns: dict[Column, str] = Field({}, description="Headers that are not recognised, by field.")
    timezone: Zone | None = Field(None, description="Zone of times that name none; UTC if unset.")
    dates: Literal["day-first", "month-first"] | None = Field(
        None, description="How to read 01/02/2020, where the file does not show it."
    )
    encoding: str = Field("utf-8", description="Text encoding, such as `cp1252` or `utf-16`.")

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str) -> str:
        try:
            return codecs.lookup(encoding).name
        except LookupError:
            raise ValueError(f"{encoding!r} is not an encoding, such as cp1252") from None


class Accounts(Section):
    exclude: WordsOrFile = Field([], description="Handles or ids whose posts are filtered out.")
    news: WordsOrFile = Field([], description="News accounts, beyond those told by their names.")
    not_news: WordsOrFile = Field([], description="Accounts whose names only look like news.")


class Corpus(Period):
    area: Name | None = Field(None, description="Use only posts with a point in this area.")


class Embeddings(Section):
    vocabulary: int = Field(15_000, ge=10, le=200_000, description="Most terms to embed.")
    dimensions: int = Field(100, ge=2, le=1000, description="Length of a vector.")
    window: int = Field(5, ge=1, le=50, description="Context words on each side.")
    min_count: int = Field(5, ge=1, description="Fewest uses of a term, over all buckets.")
    ridge: float = Field(10, gt=0, description="λ, the pull towards zero.")
    symmetry: float = Field(100, ge=0, description="γ, the pull between word and context vectors.")
    smoothing: float = Field(50, ge=0, description="τ, the pull between adjacent buckets.")
    sweeps: int = Field(5, ge=1, description="Passes of the solver over all buckets.")
    similarity_sets: Files = Field([], description="Files of `word word score` to score against.")
    baseline: bool = Field(False, description="Also train and score word2vec on each bucket.")


class Classifiers(Section):
    clusters: int = Field(8, ge=2, description="k for k-means.")
    folds: int = Field(5, ge=3, description="Cross-validation folds.")
    epochs: Annotated[list[Annotated[int, Field(ge=1)]], BeforeValidator(_listed)] = Field(
        [5], min_length=1, description="Score the network after each of these numbers of epochs."
    )
    grid: bool = Field(
        False, description="Try both feature sets, with and without clusters, on both splits."
    )
    score: Files = Field([], description="Other results folders to score with the trained models.")


class Warnings(Section):
    alarm: float = Field(3, gt=0, description="Score at which a term alarms.")
    watch: float = Field(2, gt=0, description="Score at which a term is worth watching.")
    rise: float = Field(3, ge=2, description="Times its earlier share that a term must pass.")
    history: int = Field(12, ge=1, le=400, description="Earlier buckets that make the baseline.")
    min_history: int = Field(6, ge=1, description="Earlier buckets needed for any level.")

    @model_validator(mode="after")
    def _reachable(self) -> Self:
        if self.min_history > self.history:
            raise ValueError("min_history is above history, so nothing could ever alarm")
        return self


class Area(Period):
    name: Name = Field(description="Names the area's folder of maps.")
    bbox: Box | None = Field(None, description="West, south, east, north. May cross 180°.")
    boundary: File | None = Field(None, description="A GeoJSON outline, in place of `bbox`.")
    grid: int = Field(10, ge=1, le=500, description="Cells along each side, for phrase maps.")
    cells: File | None = Field(None, description="GeoJSON polygons, in place of the grid.")

    @model_validator(mode="after")
    def _has_one_outline(self) -> Self:
        if (self.bbox and self.boundary) or not (self.bbox or self.boundary or self.cells):
            raise ValueError("give either bbox or boundary")
        return self


class PhraseModel(Section):
    smoothing: Literal["kneser-ney", "interpolated"] = Field(
        "kneser-ney", description="`interpolated` mixes plain bigram and unigram shares."
    )
    frequent_stop_words: int = Field(
        0, ge=0, description="Drop this many top words (the paper: 200), not function words."
    )
    cell_weight: float | None = Field(
        None, gt=0, lt=1, description="λ, a cell's weight against the area; chosen if unset."
    )
    area_words: float | None = Field(
        None, gt=0, description="μ, the area's pseudo-words for a first word; chosen if unset."
    )
    account_limit: int = Field(
        1, ge=0, description="Times one account counts for a word or pair in a cell; 0: no limit."
    )
    estimate_unsaid: bool = Field(
        False, description="Map a phrase that nobody said from its words, as the paper does."
    )


class Window(Period):
    name: Name = Field(description="Names the window's map.")


class Topic(Period):
    name: Name = Field(description="Names the topic's folders.")
    area: Name | None = Field(None, description="Where to map it; without one, relevance only.")
    keywords: Words = Field([], description="Whole words or phrases; `*` for any ending.")
    labels: Files = Field([], description="Tables of `id,label`; later files win.")
    training: Files = Field([], description="Tables of `text,label`, one for each other event.")
    relevant: Words = Field(["relevant"], min_length=1, description="Labels that are relevant.")
    lexicons: Files = Field(
        [], description="SentiTurkNet, AFINN or VADER files, for the lexicon rules."
    )
    place_names: WordsOrFile = Field([], description="Names that filters must not learn from.")
    keep_news: bool = Field(False, description="Keep the posts of news accounts.")
    filter: str | None = Field(
        None, description="Use this filter; chosen by cross-validation if unset."
    )
    to_label: int = Field(100, ge=1, description="Posts to ask labels for in each round.")
    themes: int = Field(5, ge=0, description="LDA topics within the relevant posts.")
    hexagon_m: float = Field(
        500, ge=50, le=500_000, description="Flat side to flat side, in metres."
    )
    band_m: float | None = Field(None, gt=0, description="Gi* distance band; automatic if unset.")
    windows: list[Window] = Field([], description="Periods to map separately and compare.")


class Community(Period):
    name: Name = Field(description="Names the folder of results.")
    area: Name | None = Field(None, description="Take the people from this area's posts.")
    visits: File | None = Field(None, description="Or from `person,lat,lon`, and perhaps `event`.")
    ties: File | None = Field(None, description="With `visits`: a table of `person,other`.")
    truth: File | None = Field(None, description="A table of `person,group` to score against.")
    method: Literal["leiden", "spectral"] | None = Field(
        None, description="`spectral` if `groups` is given, or else `leiden`."
    )
    groups: int | None = Field(None, ge=1, le=1000, description="How many, for `spectral`.")
    finish: Literal["k-means", "k-medoids", "mixture", "threshold"] = Field(
        "k-means", description="How `spectral` turns eigenvectors into groups."
    )
    distance: Literal["centroid", "min", "p50", "p75", "p90", "max", "mean"] = Field(
        "centroid", description="Between two people's points."
    )
    symmetriser: Literal["min", "max", "mean", "weighted"] = Field(
        "max", description="Joins a distance's two directions."
    )
    norm: float = Field(2, ge=1, le=20, description="p of the Lp distance between points.")
    regions: File | None = Field(None, description="GeoJSON polygons that barriers keep apart.")
    passages: File | None = Field(None, description="GeoJSON points or lines that join regions.")
    social: Literal["binary", "logarithmic"] = Field("binary", description="A tie's weight.")
    alpha: float = Field(0.85, ge=0, le=1, description="α, the weight of ties against geography.")
    table: bool = Field(False, description="With `truth`: score every distance at several α.")
    min_size: int = Field(10, ge=5, description="Smaller communities are never shown.")

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        faults = {
            "give either area or visits": bool(self.area) == bool(self.visits),
            "ties go with visits": self.ties and not self.visits,
            "start and end go with area": self.visits and (self.start or self.end),
            "spectral needs groups": self.method == "spectral" and not self.groups,
            "leiden finds the number of groups itself": self.method == "leiden" and self.groups,
            "regions and passages go together": bool(self.regions) != bool(self.passages),
            "table needs truth": self.table and not self.truth,
        }
        if any(faults.values()):
            raise ValueError("; ".join(fault for fault, found in faults.items() if found))
        return self

    @property
    def files(self) -> list[str | None]:
        return [self.visits, self.ties, self.truth, self.regions, self.passages]


class Synthetic(Section):
    posts: int = Field(150_000, ge=1000, description="Posts to generate into `demo/`.")


class Settings(Section):
    inputs: Annotated[list[Input], BeforeValidator(_listed)] = Field(
        [], description="Files, folders and globs, each a path or a section."
    )
    results: File = Field("results", description="The folder for everything that is built.")
    seed: int = Field(0, ge=0, lt=2**31, description="Seeds every random choice.")
    pseudonym_key: File = Field("chatterscope.key", description="The key's file; made if absent.")
    languages: Annotated[list[Language], BeforeValidator(_listed)] = Field(
        [], description="Keep only these languages; all if unset."
    )
    keep_reposts: bool = Field(False, description="Keep reposts, with their original's text.")
    keep_columns: Words = Field([], description="More columns to carry from dumps into `posts/`.")
    timezone: Zone = Field("UTC", description="Zone of the study's days, dates and buckets.")
    collected_until: datetime | None = Field(
        None, description="When collecting last stopped; the time of the last post if unset."
    )
    segment: bool = Field(
        True, description="Split Chinese, Japanese, Thai and the like into words for the models."
    )
    stop_words: WordsOrFile | None = Field(None, description="In place of the function words.")
    accounts: Accounts = Field(default_factory=Accounts, description="Lists of accounts.")
    corpus: Corpus = Field(
        default_factory=Corpus, description="Posts behind embeddings and warnings."
    )
    bucket: str = Field("1 month", description="N hour(s), day(s), week(s), month(s) or year(s).")
    embeddings: Embeddings = Field(default_factory=Embeddings, description="Aligned word vectors.")
    watch: WordsOrFile = Field([], description="Watch terms, files of them, or `health`.")
    classifiers: Classifiers = Field(default_factory=Classifiers, description="Term classifiers.")
    warnings: Warnings = Field(default_factory=Warnings, description="Early warning.")
    areas: Annotated[list[Area], BeforeValidator(_listed)] = Field([], description="Places to map.")
    phrases: Words = Field([], description="Each is mapped in each area.")
    phrase_model: PhraseModel = Field(default_factory=PhraseModel, description="The cells' models.")
    topics: Annotated[list[Topic], BeforeValidator(_listed)] = Field(
        [], description="Topics to filter and map."
    )
    communities: Annotated[list[Community], BeforeValidator(_listed)] = Field(
        [], description="People to group by their ties and places."
    )
    min_accounts: int = Field(3, ge=2, description="No map singles out fewer accounts than this.")
    synthetic: Synthetic | None = Field(None, description="Generate the demo's posts.")

    @field_validator("inputs", mode="before")
    @classmethod
    def _paths_as_sections(cls, inputs: Any) -> Any:
        return [item if isinstance(item, dict) else {"path": item} for item in _listed(inputs)]

    @field_validator("bucket")
    @classmethod
    def _known_bucket(cls, bucket: str) -> str:
        return str(BucketSize.parse(bucket))

    @classmethod
    def partial(cls, given: dict[str, Any]) -> "Settings":
        """Only these settings. To use any other is an error, as a job would not follow it."""
        settings = cls.model_validate(given, context="partial")
        settings.forget_unset()
        return settings

    @model_validator(mode="after")
    def _hangs_together(self, info: ValidationInfo) -> Self:
        if info.context == "partial":
            return self
        from_posts = self.topics or self.areas or self.watch or not self.communities
        if not self.inputs and from_posts:
            raise ValueError("`inputs` must name your dumps")
        for kind in ("areas", "topics", "communities"):
            names = [item.name.casefold() for item in getattr(self, kind)]
            if repeated := [name for name in names if names.count(name) > 1]:
                raise ValueError(f"two {kind} are named {repeated[0]}")
        areas = [area.name for area in self.areas]
        users: list[Corpus | Topic | Community] = [self.corpus, *self.topics, *self.communities]
        for user in users:
            if user.area and user.area not in areas:
                raise ValueError(f"the area {user.area} is not among `areas`: {areas}")
        if taken := [name for name in self.keep_columns if name.lower() in _POST_COLUMNS]:
            raise ValueError(f"keep_columns: `posts/` has a column {taken[0]} already")
        if self.phrases and not self.areas:
            raise ValueError("`phrases` are mapped in `areas`, and there are none")
        results = Path(self.results).resolve()
        if Path.cwd().is_relative_to(results):
            raise ValueError("`results` must be a folder of its own")
        if Path(self.pseudonym_key).resolve().is_relative_to(results):
            raise ValueError(
                "`pseudonym_key` must lie outside `results`, which gets copied and deleted"
            )
        if set(self.results) & set("{}"):
            raise ValueError("Snakemake cannot write to a `results` folder with braces in its name")
        return self

    @property
    def buckets(self) -> BucketSize:
        return BucketSize.parse(self.bucket, self.timezone)

    def area_of(self, user: Corpus | Topic | Community) -> Area | None:
        return self.area(user.area) if user.area else None

    def area(self, name: str) -> Area:
        return next(area for area in self.areas if area.name == name)

    def topic(self, name: str) -> Topic:
        return next(topic for topic in self.topics if topic.name == name)

    def community(self, name: str) -> Community:
        return next(community for community in self.communities if community.name == name)
