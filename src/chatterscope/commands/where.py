from argparse import Namespace

from chatterscope.errors import UserError
from chatterscope.phrases.atlas import Atlas, area_folder
from chatterscope.phrases.query import where
from chatterscope.space.outline import wrap

_FORMATS = (".csv", ".geojson", ".png", ".svg")
_ROW = "{:<14}{:>9}{:>10}{:>10}{:>8}{:>11}{:>13}"


def main(options: Namespace) -> None:
    if odd := [path for path in options.out if path.suffix not in _FORMATS]:
        raise UserError(f"--out {odd[0]}: the name must end in {', '.join(_FORMATS)}.")
    atlas = Atlas.load(area_folder(options.results, options.area))
    if options.bbox or options.grid or options.start or options.end:
        from chatterscope.phrases.fitting import zoom

        bbox = options.bbox and " ".join(options.bbox)
        atlas = zoom(atlas, bbox=bbox, grid=options.grid, start=options.start, end=options.end)
    answer = where(atlas, " ".join(options.phrase), options.anyway)
    print(*filter(None, [answer.message, answer.finding]), sep="\n")
    if top := answer.top(options.top):
        print(_ROW.format("cell", "lat", "lon", "accounts", "posts", "est. lift", "est. chance"))
    for row in top:
        lon = row["west"] + (row["east"] - row["west"]) % 360 / 2
        place = f"{(row['south'] + row['north']) / 2:.4f}", f"{wrap(lon):.4f}"
        scores = f"{row['lift']:.1f}", f"{row['posterior']:.3f}"
        print(
            _ROW.format(row["cell"], *place, row["phrase_accounts"], row["phrase_posts"], *scores)
        )
    if options.out:
        from chatterscope.report.sections.phrases import save_answer

        save_answer(answer, atlas.corpus.cells, options.out)
