"""People from the user's tables of visits and ties, and their known groups."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chatterscope.communities.people import People
from chatterscope.communities.ties import SharedEvents, pair_counts
from chatterscope.errors import UserError
from chatterscope.posts.coded import positions
from chatterscope.tables.export import unescaped
from chatterscope.tables.keys import distinct_pairs
from chatterscope.tables.numbers import parse_numbers, without_missing
from chatterscope.tables.reader import Headers, read_table
from chatterscope.tables.rows import flags

MAX_EVENT_PAIRS = 50_000_000
_PERSON = ["person", "person_id", "user", "user_id", "account", "name", "id"]
_VISITS = {
    "person": _PERSON,
    "lat": ["lat", "latitude"],
    "lon": ["lon", "lng", "long", "longitude"],
}
_TIES = {"person": [*_PERSON, "source", "from"], "other": ["other", "friend", "target", "to"]}
_TRUTH = {"person": _PERSON, "group": ["group", "community", "truth", "label"]}


def read_people(visits_path: str, ties_path: str | None = None) -> People:
    visits = _read(visits_path, _VISITS, {"event": ["event", "event_id"]})
    lon, lat = (parse_numbers(visits[axis].combine_chunks()) for axis in ("lon", "lat"))
    located = (np.abs(lat) <= 90) & (np.abs(lon) <= 180)
    given = [without_missing(visits[axis].combine_chunks()).is_valid() for axis in ("lon", "lat")]
    if (faulty := ~located & flags(pc.or_(*given))).any():
        raise UserError(
            f"{visits_path}, line {visits['line'][faulty.argmax()]}: lat and lon are not degrees "
            "on the globe. Are they swapped?"
        )
    located &= (lat != 0) | (lon != 0)
    if not located.any():
        raise UserError(f"{visits_path} holds no points.")
    ends = _read(ties_path, _TIES).select(list(_TIES)).columns if ties_path else []
    every = [column.combine_chunks() for column in (visits["person"], *ends)]
    names = pc.unique(pa.concat_arrays(every))
    person, *tied = (positions(column, names) for column in every)

    event = pc.dictionary_encode(without_missing(visits["event"].combine_chunks())).indices
    attendance = person[flags(event.is_valid())], event.drop_null().to_numpy()
    _refuse_too_many_pairs(*attendance, visits_path)
    met = SharedEvents(len(names))
    met.add(*attendance)
    ties = met.ties()
    if tied:
        if len(tied[0]) and np.min(tied) > person.max():
            raise UserError(f"{ties_path} names nobody from {visits_path}: are the ids alike?")
        ties = ties.maximum(pair_counts(tied[0], tied[1], len(names)).sign())
    points = person[located], lon[located], lat[located]
    return People.of(names.to_pylist(), *points, ties, met.sampled)


def read_truth(path: str, names: list[str]) -> np.ndarray:
    """Each person's group as a number, or -1."""
    table = _read(path, _TRUTH)
    table = table.filter(table["group"].is_valid())
    place = positions(names, [*map(unescaped, table["person"].to_pylist())])
    if (place < 0).all():
        raise UserError(f"{path} names none of the people. Their ids look like {names[0]}.")
    groups = pc.dictionary_encode(pc.utf8_lower(table["group"].combine_chunks())).indices
    return np.append(groups.to_numpy(), -1)[place]


def _refuse_too_many_pairs(person: np.ndarray, event: np.ndarray, path: str) -> None:
    sizes = np.bincount(distinct_pairs(event, person)[0], minlength=1)
    if sizes @ (sizes - 1) // 2 > MAX_EVENT_PAIRS:
        raise UserError(
            f"The events in {path} tie over {MAX_EVENT_PAIRS:,} pairs of people, and one holds "
            f"{sizes.max():,}. Leave the `event` of such crowds empty."
        )


def _read(path: str, required: Headers, optional: Headers | None = None) -> pa.Table:
    table = read_table(Path(path), required, optional)
    for name in sorted(required.keys() & {"person", "other"}):
        if table[name].null_count:
            line = table["line"].filter(table[name].is_null())[0]
            raise UserError(f"{path}, line {line}: `{name}` is empty.")
        # A column of numbers with blanks is often saved as 12.0.
        whole = pc.replace_substring_regex(table[name], r"^(\d+)\.0$", r"\1")
        table = table.set_column(table.column_names.index(name), name, whole)
    return table
