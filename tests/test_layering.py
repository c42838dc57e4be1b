"""Imports point down the table in docs/development.md."""

import ast

from helpers import ROOT

PACKAGE = ROOT / "src/chatterscope"
WINGS = {"dumps", "embeddings", "phrases", "relevance", "hotspots", "communities"}
ON_VECTORS = {"alarms", "classifiers", "movers"}
LAYERS = [
    {"errors", "home", "startup", "stats"},
    {"tables"},
    {"posts", "space", "settings", "config"},
    WINGS,
    ON_VECTORS,
    {"report", "synthetic", "config_reference"},
    {"pipeline", "explorer"},
    {"commands", "cli"},
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names}


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)


def edges():
    for path in PACKAGE.rglob("[!_]*.py"):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        yield from ((part, name, path) for name in imports(path))


def test_imports_point_down_and_no_wing_imports_another():
    inside = {(part, name[1]) for part, name, _ in edges() if name[0] == "chatterscope"}
    assert len(inside) > 50
    assert not [(a, b) for a, b in inside if LEVEL[b] > LEVEL[a]]
    assert not [(a, b) for a, b in inside if a != b and ({a, b} <= WINGS or {a, b} <= ON_VECTORS)]


def test_only_the_starter_imports_snakemake():
    assert {path.name for _, name, path in edges() if name[0] == "snakemake"} == {"quick_start.py"}


def test_scripts_take_their_settings_as_the_model():
    scripts = [path.read_text() for path in (ROOT / "workflow/scripts").glob("*.py")]
    assert len(scripts) > 20 and not any("settings[" in script for script in scripts)
