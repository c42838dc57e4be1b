import re
from argparse import Namespace
from pathlib import Path

from chatterscope.errors import UserError
from chatterscope.phrases.atlas import Atlas
from chatterscope.phrases.query import where

_FORMATS = (".csv", ".geojson", ".png", ".svg")


def main(options: Namespace) -> None:
    if odd := [path for path in options.out if path.suffix not in _FORMATS]:
        raise UserError(f"--out {odd[0]}: the name must end in {', '.join(_FORMATS)}.")
    atlas = Atlas.load(area_folder(options.results, options.area))
    if options.bbox or options.grid or options.start or options.end:
        from chatterscope.phrases.fitting import zoom

        bbox = options.bbox and re.findall(r"[^\s,;\[\]]+", " ".join(options.bbox))
        posts = sorted((options.results / "posts").glob("*.parquet"))
        atlas = zoom(
            atlas, posts, bbox=bbox, grid=options.grid, start=options.start, end=options.end
        )
    answer = where(atlas, " ".join(options.phrase), options.anyway)
    print(answer.message)
    if top := answer.top(options.top):
        print(
            f"{'cell':<14}{'lat':>9}{'lon':>10}{'posterior':>11}{'lift':>7}{'accounts':>10}{'posts':>8}"
        )
    for row in top:
        lon = row["west"] + (row["east"] - row["west"]) % 360 / 2
        print(
            f"{row['cell']:<14}{(row['south'] + row['north']) / 2:>9.4f}{(lon + 180) % 360 - 180:>10.4f}"
            f"{row['posterior']:>11.3f}{row['lift']:>7.1f}{row['phrase_accounts']:>10,}{row['phrase_posts']:>8,}"
        )
    if options.out:
        from chatterscope.report.sections.phrases import save_answer

        save_answer(answer, atlas.corpus.cells, options.out)


def area_folder(results: Path, name: str | None) -> Path:
    areas = {path.name: path for path in sorted(results.glob("work/areas/[!.]*"))}
    if not areas:
        raise UserError(f"{results} holds no areas: add `areas` and build the `phrases` target.")
    if name is None and len(areas) == 1:
        [name] = areas
    if name not in areas:
        raise UserError(f"Choose an area with --area: {', '.join(areas)}.")
    return areas[name]
