"""Only what a change touches is built again."""

import os

from helpers import build, report_text

INGEST = {"generate_demo", "read_dumps", "catalog_posts", "store_posts", "export_posts"}


def test_a_second_run_does_nothing(demo):
    assert build(demo) == []


def test_dimensions_rerun_no_ingest_counting_or_map(own_demo):
    folder, config, save = own_demo
    config["embeddings"]["dimensions"] = 20
    save()
    jobs = set(build(folder, "-n"))
    assert "align_vectors" in jobs
    assert not jobs & {*INGEST, "count_terms", "weigh_pairs", "fit_cells", "map_hotspots"}


def test_a_new_phrase_refits_no_model(own_demo):
    folder, config, save = own_demo
    config["phrases"].append("rowing")
    save()
    assert set(build(folder, "-n")) == {"record_settings", "map_phrases", "write_report", "report"}


def test_another_bucket_leaves_the_maps_alone(own_demo):
    folder, config, save = own_demo
    config["bucket"] = "1 year"
    save()
    jobs = set(build(folder, "-n"))
    assert "count_terms" in jobs
    assert not jobs & {*INGEST, "fit_cells", "map_phrases", "map_hotspots"}


def test_code_reruns_its_stage_and_a_comment_does_not(own_demo, own_code):
    folder, (package, env) = own_demo[0], own_code
    module = package / "hotspots/rate.py"
    module.write_text(module.read_text().replace('"""', '"""Reworded. ', 1) + "# a comment\n")
    assert build(folder, "-n", env=env) == []
    module.write_text(module.read_text() + "EDITED = True\n")
    assert set(build(folder, "-n", env=env)) == {"map_hotspots", "write_report", "report"}


def test_an_upgraded_library_reruns_the_stages_that_use_it(own_demo, tmp_path):
    (record := tmp_path / "site/igraph-99.0.dist-info").mkdir(parents=True)
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: igraph\nVersion: 99.0\n")
    jobs = build(own_demo[0], env=os.environ | {"PYTHONPATH": str(record.parent)})
    assert jobs == ["find_communities", "write_report", "report"]
    assert "99.0" in report_text(own_demo[0])
