"""The `chatterscope` command. Each subcommand imports only what it needs, to start quickly."""

import argparse
import io
import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from chatterscope.errors import UserError
from chatterscope.startup import keep_pandas_unloaded, prefer_fast_sorts


def main(arguments: Sequence[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    prefer_fast_sorts()
    try:
        command = import_module(f"chatterscope.commands.{options.command}")
        keep_pandas_unloaded()
        command.main(options)
    except BrokenPipeError:  # as when piped into `head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (UserError, OSError) as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="chatterscope", description="From raw tweet dumps to warnings, maps and communities."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str, reads_results: bool = False) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=purpose, description=purpose)
        if reads_results:
            sub.add_argument("--results", type=Path, default=Path("results"), metavar="DIR")
        return sub

    init = command("init", "write a commented config to start from")
    init.add_argument("folder", nargs="?", type=Path, default=Path(), metavar="DIR")

    run = command("run", "run the workflow")
    run.add_argument("config", metavar="CONFIG")
    run.add_argument(
        "rest", nargs=argparse.REMAINDER, metavar="[TARGET...] [--verbose] [snakemake options]"
    )

    clean = command("clean", "list, then remove, the results that the config no longer asks for")
    clean.add_argument("config", nargs="?", metavar="CONFIG", help="default: config.yaml")
    clean.add_argument("-n", "--dry-run", action="store_true", help="only list them")

    near = command("near", "show a term's neighbours, bucket by bucket", reads_results=True)
    near.add_argument("term", metavar="TERM")
    near.add_argument("--top", type=_positive, default=10, metavar="N", help="neighbours to show")

    where = command("where", "show where a phrase is said", reads_results=True)
    where.add_argument("phrase", nargs="+", metavar="PHRASE")
    where.add_argument("--area", metavar="NAME", help="needed when there are several")
    where.add_argument("--bbox", nargs="+", metavar="W,S,E,N", help="refit on this box")
    where.add_argument("--grid", type=_positive, metavar="N", help="refit with N cells a side")
    where.add_argument("--start", metavar="DAY", help="refit on the posts from this day")
    where.add_argument("--end", metavar="DAY", help="refit on the posts up to this day")
    where.add_argument("--top", type=_positive, default=10, metavar="N", help="cells to show")
    where.add_argument("--anyway", action="store_true", help="estimate a phrase that nobody said")
    where.add_argument(
        "--out",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="write the map: .csv, .geojson, .png or .svg",
    )
    # Or argparse takes `-74.1,40.6,-73.9,40.9` for an option.
    where._negative_number_matcher = re.compile(r"-[\d.]")

    compare = command("compare", "score how alike two polygon maps are")
    compare.add_argument("truth", metavar="TRUTH.geojson")
    compare.add_argument("other", metavar="OTHER.geojson")
    compare.add_argument("--json", action="store_true", help="print the indices as JSON")

    serve = command("serve", "explore finished results in a browser", reads_results=True)
    serve.add_argument("--port", type=int, default=8642, metavar="N", help="0 takes any free one")
    return parser


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
