"""The demo finds what its generator planted."""

import json

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from helpers import chatterscope, rows
from shapely.geometry import shape

from chatterscope.dumps.accounting import FATES
from chatterscope.space.cells import kilometres
from chatterscope.synthetic import truths


def test_every_record_is_accounted_for(demo):
    [file] = rows(demo / "results/ingest/accounting.csv")
    assert sum(int(file[fate]) for fate in FATES) == int(file["records"])
    assert (file["kept"], file["reposts"], file["duplicates"]) == ("150000", "7500", "750")


def test_gensim_sees_the_mover_change_company(demo):
    first, *_, last = sorted((demo / "results/embeddings").glob("*.bin"))
    for path, theme in ((first, "weather"), (last, "computing")):
        vectors = KeyedVectors.load_word2vec_format(path, binary=True)
        nearest = {word for word, _ in vectors.most_similar(truths.MOVER, topn=30)}
        assert nearest & set(truths.THEMES[theme].split())


def test_near_lists_every_bucket(demo):
    assert len(chatterscope(demo, "near", "Fever").splitlines()) == 1 + 18
    assert "Did you mean fever" in chatterscope(demo, "near", "feverr", fails=True)


def test_the_classifier_tells_unseen_watch_terms(demo):
    metrics = pd.read_csv(demo / "results/classifiers/metrics.csv")
    assert set(metrics["split"]) == {"by_word"}
    assert (metrics["roc_auc"] > 0.9).all()


@pytest.mark.parametrize("landmark", truths.LANDMARKS)
def test_landmarks_peak_in_their_cell_despite_the_bot(demo, landmark):
    cells = pd.read_csv(demo / f"results/phrases/city/{landmark.replace(' ', '-')}.csv")
    top, (lon, lat) = cells.loc[cells["posterior"].idxmax()], truths.LANDMARKS[landmark]
    assert top.west <= lon <= top.east and top.south <= lat <= top.north
    assert cells["posterior"].sum() == pytest.approx(1)


def test_where_zooms_and_writes_the_map(demo, tmp_path):
    box, out = "-30.03,30.09,-29.99,30.13", tmp_path / "zoom.csv"
    chatterscope(demo, "where", "lantern square", "--bbox", box, "--grid", 5, "--out", out)
    top, (lon, lat) = pd.read_csv(out).iloc[0], truths.LANDMARKS["lantern square"]
    assert top.east - top.west == pytest.approx(0.008)
    assert top.west <= lon <= top.east and top.south <= lat <= top.north
    assert "Nobody said" in chatterscope(demo, "where", "purple walrus")


def test_the_filter_drops_the_homonym_and_the_incident_is_hot(demo):
    metrics = pd.read_csv(demo / "results/relevance/fire/metrics.csv").set_index("filter")
    assert metrics["accuracy"][metrics["chosen"]].item() > 0.95 > metrics["accuracy"]["keyword"]
    path = demo / "results/hotspots/fire/hotspots.geojson"
    centres = [shape(f["geometry"]).centroid for f in json.loads(path.read_text())["features"]]
    away = kilometres(np.array([c.coords[0] for c in centres]), np.array(truths.INCIDENT_POINT))
    assert away[0] < 1 and away.max() < 2.5
    scores = json.loads(chatterscope(demo, "compare", path, path, "--json"))
    assert list(scores.values()) == pytest.approx([1] * 6)


def test_no_result_names_an_account(demo):
    posts = pd.read_parquet(demo / "results/posts")
    assert not posts["text"].str.contains("synthetic_").any()
    page = (demo / "results/report/index.html").read_text()
    assert "synthetic_" not in page
    assert posts["author"].iloc[0] not in page and posts["id"].iloc[0] not in page


def test_the_outbreak_is_the_one_alarm(demo):
    [alarm] = rows(demo / "results/warnings/alarms.csv")
    assert (alarm["names"], alarm["opened"]) == (truths.DISEASE, "2023-03-01")
    for row in rows(demo / "results/warnings/terms.csv"):
        assert row["term"] in row["example_1"]


def test_the_word_that_changed_meaning_is_the_top_mover(demo):
    top = pd.read_csv(demo / "results/movers/terms.csv").nlargest(1, "z").iloc[0]
    assert (top["term"], top["bucket"]) == (truths.MOVER, truths.MOVER_CHANGE)


def test_each_group_of_friends_is_known_by_its_pastime(demo):
    groups = rows(demo / "results/communities/friends/communities.csv")
    assert sorted(g["words"].split(", ")[0] for g in groups) == sorted(truths.PASTIMES.split())


def test_a_run_prints_a_few_lines_and_ends_with_the_findings_and_the_report(demo):
    lines = (demo / "console.txt").read_text().splitlines()
    assert len(lines) < 40 and any(f"Alarm: {truths.DISEASE}" in line for line in lines)
    assert "The report is results/report/index.html" in "".join(lines)
    assert "localrule write_report" in (demo / "results/logs/snakemake.log").read_text()
