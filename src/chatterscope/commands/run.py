import os
import sys
from argparse import Namespace
from itertools import pairwise
from pathlib import Path

from chatterscope.config import read_config
from chatterscope.home import HOME


def main(options: Namespace) -> None:
    config = options.config
    if config == "demo" and not Path(config).is_file():
        config = str(HOME / "config" / "demo.yaml")
    read_config(config)  # Snakemake would report a broken file with a traceback
    # The user's options come last, so they win; `--snakefile` ends `--configfile`'s list.
    ours = ["--cores", "all", "--configfile", config, "--snakefile", str(HOME / "Snakefile")]
    rest = [_bundled_profile(*pair) for pair in pairwise(["", *options.rest])]
    if str(HOME / "profiles" / "slurm") in rest or "profiles/slurm" in rest:
        ours = ours[2:]  # this machine's cores say nothing of a cluster's
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *ours, *rest])


def _bundled_profile(option: str, value: str) -> str:
    """`--profile profiles/slurm` works from any folder, unless that folder has its own."""
    is_ours = option == "--profile" and not Path(value).exists() and (HOME / value).is_dir()
    return str(HOME / value) if is_ours else value
