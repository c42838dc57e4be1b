"""Markup and formulas in posts, phrases, labels and names."""

import csv

import pytest
import shapely
from helpers import build, configure, write_table
from playwright.sync_api import expect

from chatterscope.space.geojson import write_features

NASTY = "=1+1 </script><script>alert(1)</script> <img src=x onerror=alert(2)> <a href='x'>$x$</a>"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("markup")
    posts = [
        [n, "2020-01-15", f"u{n % 9}", f"calm w{n % 7} w{n % 11}", 0.5, 0.5] for n in range(99)
    ]
    posts += [[100 + n, "2020-02-15", f"u{n}", f"calm w{n}", 0.5, 0.5] for n in range(9)]
    posts += [[200 + n, "2020-02-15", f"u{n}", f"zorpox fever w{n}", 0.5, 0.5] for n in range(9)]
    posts += [[199, "2020-02-15", "u10", f"{NASTY} zorpox fever", 0.5, 0.5]]
    write_table(folder / "a.csv", ["id", "date", "user", "text", "lat", "lon"], sorted(posts))
    write_table(folder / "labels.csv", ["id", "label"], [[200, "relevant"], [201, NASTY]])
    write_features(folder / "cells.geojson", [shapely.box(0, 0, 1, 1)], [{"name": NASTY}])
    configure(
        folder,
        inputs=["a.csv"],
        watch=["fever", NASTY],
        warnings={"min_history": 1},
        areas=[{"name": "town", "cells": "cells.geojson"}],
        phrases=["zorpox", NASTY],
        topics=[{"name": "pox", "keywords": ["zorpox"], "labels": "labels.csv"}],
    )
    build(folder)
    return folder


def test_in_every_table(project):
    cells = [
        cell
        for path in (project / "results").rglob("*.csv")
        for row in csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
        for cell in row
    ]
    assert sum("=1+1" in cell for cell in cells) > 5
    assert not any(cell.lstrip().startswith(("=", "@", "+")) for cell in cells)


def test_in_the_report(page, project):
    page.goto((project / "results/report/index.html").as_uri())
    expect(page.locator("figure:not(.drawn)")).to_have_count(0)
    expect(page.locator("blockquote").first).to_contain_text(NASTY)
    page.locator("#phrases .point").last.hover(force=True)
    expect(page.locator("#phrases .hoverlayer")).to_contain_text("<a href='x'>")


def test_in_the_explorer(page, project, serving):
    with serving(project) as address:
        page.goto(address)
        page.fill("[name=term]", NASTY)
        page.get_by_role("button", name="Follow it").click()
        expect(page.locator("#term .answer")).to_contain_text("<script>")
        page.fill("[name=phrase]", "zorpox")
        page.get_by_role("button", name="Map it").click()
        page.locator("#phrase").get_by_role("button", name="posts").click()
        expect(page.locator("dialog")).to_contain_text(NASTY)
        page.keyboard.press("Escape")
        page.get_by_role("button", name="Start").click()
        expect(page.locator("#keys")).to_contain_text("<script>")
