import json

import numpy as np
from helpers import build, configure, rows, write_table

from chatterscope.synthetic.neighbourhood import neighbourhood


def test_visits_alone_make_a_report_that_names_nobody(tmp_path):
    people, truth = neighbourhood(120, 4)
    names, (lon, lat) = np.array(people.names), people.projection.degrees(*people.points.T)
    visits = zip(names[people.owners()], lat, lon, strict=True)
    write_table(tmp_path / "visits.csv", ["person", "lat", "lon"], visits)
    write_table(
        tmp_path / "ties.csv", ["person", "other"], names[np.transpose(people.ties.nonzero())]
    )
    write_table(tmp_path / "truth.csv", ["person", "group"], zip(names, truth, strict=True))
    files = {key: f"{key}.csv" for key in ("visits", "ties", "truth")}
    configure(tmp_path, communities=[{"name": "town", "groups": 4, "table": True, **files}])
    assert {*build(tmp_path)} == {"record_settings", "find_communities", "write_report", "report"}

    folder = tmp_path / "results/communities/town"
    assert [row["person"] for row in rows(folder / "members.csv")] == people.names
    assert json.loads((folder / "summary.json").read_text())["scores"]["purity"] > 0.8
    assert len(rows(folder / "table.csv")) == 25 * 6
    assert "synthetic_" not in (tmp_path / "results/report/index.html").read_text()
