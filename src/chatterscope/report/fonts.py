"""Find installed fonts for a text, in whichever scripts it is written."""

import unicodedata
from collections import defaultdict
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from fontTools.unicodedata import script, script_name
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

HOUSE_FONT = "DejaVu Sans"  # comes with Matplotlib
_SYMBOLS = ("Zyyy", "Zinh", "Zzzz")


class Fonts(NamedTuple):
    families: tuple[str, ...]  # in the order in which to try them
    missing: frozenset[str]  # the names of the scripts that they leave as boxes


@cache
def fonts_for(text: str) -> Fonts:
    house = font_manager.get_font(font_manager.findfont(HOUSE_FONT))
    by_script = defaultdict(set)
    for character in text:
        if not character.isascii() and _has_glyph(character):
            by_script[script(character)].add(character)
    families, missing = [HOUSE_FONT], set()
    for code, characters in sorted(by_script.items()):
        lacking = characters - _covered(house, characters)
        while lacking:
            family, face = _best_font(frozenset(lacking), frozenset(characters))
            if not _covered(face, lacking):
                missing.add("some symbols" if code in _SYMBOLS else script_name(code))
                break
            # Arabic letters join only within one font, so that font must get all of them.
            families.insert(0 if code == "Arab" else len(families), family)
            lacking -= _covered(face, lacking)
    return Fonts(tuple(dict.fromkeys(families)), frozenset(missing))


def _has_glyph(character: str) -> bool:
    is_selector = "\ufe00" <= character <= "\ufe0f"
    return not is_selector and unicodedata.category(character) not in ("Cc", "Cf")


def _covered(face: FT2Font, characters: set[str] | frozenset[str]) -> set[str]:
    return {character for character in characters if face.get_char_index(ord(character))}


def _best_font(lacking: frozenset[str], wanted: frozenset[str]) -> tuple[str, FT2Font]:
    best, most = (HOUSE_FONT, _installed()[HOUSE_FONT]), (0, 0)
    for family, face in _installed().items():
        if (found := len(_covered(face, lacking))) and (
            coverage := (found, len(_covered(face, wanted)))
        ) > most:
            best, most = (family, face), coverage
            if coverage == (len(lacking), len(wanted)):
                break
    return best


@cache
def _installed() -> dict[str, FT2Font]:
    """Each family's plainest face, with sans-serif families first."""
    manager = font_manager.fontManager
    # Matplotlib lists the fonts once and for all, so it misses one installed on our advice.
    for path in sorted(set(font_manager.findSystemFonts()) - {f.fname for f in manager.ttflist}):
        with suppress(OSError, RuntimeError, ValueError):  # broken, or only bitmaps
            manager.addfont(path)

    def plainness(entry: font_manager.FontEntry) -> tuple[object, ...]:
        weight = font_manager.weight_dict.get(str(entry.weight)) or int(entry.weight)
        fancy = entry.style != "normal", entry.stretch != "normal", abs(weight - 400)
        return *fancy, "Sans" not in entry.name, entry.name, entry.fname

    faces: dict[str, FT2Font] = {}
    for entry in sorted(manager.ttflist, key=plainness):
        # A last-resort font has a box for every character.
        if entry.name not in faces and "lastresort" not in entry.name.replace(" ", "").lower():
            with suppress(OSError, RuntimeError):  # removed since it was listed
                faces[entry.name] = FT2Font(entry.fname, face_index=entry.index)
    return faces
