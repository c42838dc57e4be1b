import os
import shutil

import pytest
import yaml
from helpers import ROOT, chatterscope, configure
from hypothesis import settings

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo, built once in a folder with a space in its name. Tests must not change it."""
    folder = tmp_path_factory.mktemp("the demo")
    shutil.copy(ROOT / "config/demo.yaml", folder / "config.yaml")
    (folder / "console.txt").write_text(chatterscope(folder, "run", "config.yaml"))
    return folder


@pytest.fixture
def own_demo(demo, tmp_path):
    """A copy of the built demo to change, and a function that changes its config."""
    folder = shutil.copytree(demo, tmp_path / "copy", symlinks=True)
    config = yaml.safe_load((folder / "config.yaml").read_text())
    return folder, config, lambda: configure(folder, **config)


@pytest.fixture
def own_code(tmp_path):
    """A copy of the checkout to edit, and the environment that runs it."""
    home = tmp_path / "checkout"
    for name in ("src", "workflow", "config", "profiles", "resources"):
        shutil.copytree(ROOT / name, home / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "Snakefile", home)
    return home / "src/chatterscope", os.environ | {"PYTHONPATH": str(home / "src")}
