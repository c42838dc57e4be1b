import os
import sys
from argparse import Namespace
from pathlib import Path

from chatterscope.commands.home import HOME
from chatterscope.config import read_config


def main(options: Namespace) -> None:
    config = options.config
    if config == "demo" and not Path(config).is_file():
        config = str(HOME / "config" / "demo.yaml")
    read_config(config)  # Snakemake would report a broken file with a traceback
    # The user's options come last, so they win; `--snakefile` ends `--configfile`'s list.
    ours = ["--cores", "all", "--configfile", config, "--snakefile", str(HOME / "Snakefile")]
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *ours, *options.rest])
