"""Tell damage that leaves a CSV file well-formed: a pair of stray quotes, or a cut last value."""

import re
from collections.abc import Sequence

_SELDOM_IN_PROSE = "\t|"
_LANDMARK = re.compile(r"(?=.{5,45}$)(?:\D*\d){5}")  # a date, a long id or a coordinate
_NUMBER = re.compile(r"[-+]?(\d+)(?:[.,](\d+))?")
_UNFINISHED_NUMBER = re.compile(r"[-+]|[-+]?\d+[.,]")
_FEW, _MANY = 3, 50


def swallows_rows(lines: Sequence[str], cells: Sequence[str], separator: str, width: int) -> bool:
    """Whether `lines`, which parse as the one record `cells`, are really a row each.

    Of a real record's lines, only one can hold its date in the date's place. Rows all do.
    """
    split = [line.rstrip("\n").split(separator) for line in lines if line.strip()]
    wide = [row for row in split if len(row) >= min(width, len(cells))]
    enough = max(2, len(split) / 2)
    if len(wide) < enough:
        return False
    all_full = all(len(row) == width for row in split)
    if all_full and separator in _SELDOM_IN_PROSE:
        return True
    # Separators in the text shift the cells after it, so those are counted from the end.
    broken = next((place for place, cell in enumerate(cells) if "\n" in cell), 0)
    landmarks = [
        place if place < broken else place - len(cells)
        for place, cell in enumerate(cells[:width])
        if "\n" not in cell and len(cells) - place <= width and _LANDMARK.match(cell)
    ]
    if not landmarks:  # in prose, a space follows the comma
        return all_full and not any(cell.startswith(" ") for row in split for cell in row)
    for place in landmarks:
        found = [row[place] for row in wide if _LANDMARK.match(row[place])]
        if len(found) >= enough and [*map(_outline, found)].count(_outline(cells[place])) >= enough:
            return True
    return False


def looks_cut(value: str, others: Sequence[str]) -> bool:
    """Whether a file's very last value reads as only the start of one like its column's others."""
    if not value or not others:
        return False
    numbers = [number for other in others if (number := _NUMBER.fullmatch(other))]
    if len(numbers) >= 0.9 * len(others):
        if _UNFINISHED_NUMBER.fullmatch(value):
            return True
        if (number := _NUMBER.fullmatch(value)) and any(other[2] for other in numbers):
            return _lacks_digits(number, numbers)
    if len(others) < _FEW or not all(map(_LANDMARK.match, others)):
        return False
    start, *forms = (re.sub(r"[^\W\d]", "a", re.sub(r"\d", "9", v)) for v in (value, *others))
    return len(set(forms)) == 1 and forms[0] != start and forms[0].startswith(start)


def _lacks_digits(number: re.Match[str], others: Sequence[re.Match[str]]) -> bool:
    if not number[2] and len(number[1]) < min(len(other[1]) for other in others):
        return True
    # One decimal fewer is most often a dropped zero, unless many values show that none is dropped.
    missing = min(len(other[2] or "") for other in others) - len(number[2] or "")
    return (missing > 1 and len(others) >= _FEW) or (missing == 1 and len(others) >= _MANY)


def _outline(cell: str) -> str:
    """`9-9-9` for any ISO date."""
    return re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "9", cell.strip(' "-')))
