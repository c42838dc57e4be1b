import os
import subprocess
import sys
from argparse import Namespace
from itertools import pairwise
from pathlib import Path

from chatterscope.commands.console import Console
from chatterscope.home import HOME, config_path

_SNAKEMAKE = [sys.executable, "-P", "-m", "chatterscope.pipeline.quick_start"]
_ASK_FOR_CHATTER = {"--verbose", "--printshellcmds", "-p"}


def main(options: Namespace) -> None:
    # The user's options come last, so they win; `--snakefile` ends `--configfile`'s list.
    config = config_path(options.config)
    ours = ["--cores", "all", "--configfile", config, "--snakefile", str(HOME / "Snakefile")]
    rest = [_bundled_profile(*pair) for pair in pairwise(["", *options.rest])]
    if str(HOME / "profiles" / "slurm") in rest or "profiles/slurm" in rest:
        ours = ours[2:]  # this machine's cores say nothing of a cluster's
    command = [*_SNAKEMAKE, *ours, *(word for word in rest if word != "--verbose")]
    if _ASK_FOR_CHATTER & set(rest):
        os.execv(sys.executable, command)
    console = Console(options.config, rest)
    with subprocess.Popen(command, stderr=subprocess.PIPE, errors="replace") as snakemake:
        assert snakemake.stderr
        try:
            for line in snakemake.stderr:
                console.hear(line)
        except KeyboardInterrupt:  # Snakemake has had it too, and is cancelling its jobs
            snakemake.communicate()
            raise
    console.close(snakemake.returncode)
    sys.exit(snakemake.returncode)


def _bundled_profile(option: str, value: str) -> str:
    """`--profile profiles/slurm` works from any folder, unless that folder has its own."""
    is_ours = option == "--profile" and not Path(value).exists() and (HOME / value).is_dir()
    return str(HOME / value) if is_ours else value
