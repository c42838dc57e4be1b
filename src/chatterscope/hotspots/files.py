"""The files in `hotspots/{topic}/`."""

import json
from pathlib import Path

import pandas as pd

from chatterscope.hotspots.maps import Survey
from chatterscope.hotspots.study import SIMILARITY, WINDOWS, Study
from chatterscope.space.geojson import write_features
from chatterscope.tables.export import write_rows


def write_study(folder: Path, survey: Survey, study: Study) -> None:
    def write(path: Path, table: pd.DataFrame, **notes: str) -> None:
        path.parent.mkdir(exist_ok=True)
        rows = table.drop(columns="key").to_dict("records")
        write_features(path, survey.in_degrees(table), rows, **notes)

    write(folder / "hotspots.geojson", study.default["rate"], message=study.message)
    write(folder / "gi_star.geojson", study.default["gi_star"])
    write(folder / "populated.geojson", survey.populated())
    for kind, family in (("filters", study.filters), ("windows", study.windows)):
        for name, maps in family.items():
            for statistic, table in maps.items():
                write(folder / kind / f"{name}.{statistic}.geojson", table)
    write_rows(folder / "similarity.csv", SIMILARITY, study.similarity)
    write_rows(folder / "windows.csv", WINDOWS, study.window_similarity)
    summary = {"message": study.message, "band_m": study.band_m, "box": survey.projection.box}
    (folder / "summary.json").write_text(json.dumps(summary, indent=1))
