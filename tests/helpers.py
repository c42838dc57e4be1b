"""Small corpora, and the workflow run as a user runs it."""

import csv
import re
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import yaml

from chatterscope.dumps.clean import Cleaning
from chatterscope.dumps.discover import Source
from chatterscope.dumps.read import Tally, read_dump
from chatterscope.posts.coded import Coded
from chatterscope.posts.text import tokenise

ROOT = Path(__file__).parent.parent
KEY = bytes(range(32))


def coded(texts):
    return Coded.of(tokenise(pa.array(texts, pa.string())))


def read(path, content=None, source=None, **cleaning):
    """A dump's cleaned posts as dicts, and its tally."""
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    tally = Tally()
    batches = read_dump(Source(str(path), **source or {}), Cleaning(KEY, **cleaning), tally)
    return [post for batch in batches for post in batch.to_pylist()], tally


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_table(path, header, body):
    path.parent.mkdir(exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *body])


def command(*arguments):
    return [sys.executable, "-c", "from chatterscope.cli import main; main()", *map(str, arguments)]


def chatterscope(folder, *arguments, fails=False, env=None):
    done = subprocess.run(command(*arguments), cwd=folder, capture_output=True, text=True, env=env)
    output = done.stdout + done.stderr
    assert bool(done.returncode) == fails, output[-4000:]
    assert "Traceback" not in output, output[-4000:]
    return output


def configure(folder, **config):
    (folder / "config.yaml").write_text(yaml.safe_dump(config), encoding="utf-8")


def build(folder, *arguments, **options):
    """Run the workflow, and return the rule of each job that ran, or would with `-n`."""
    output = chatterscope(folder, "run", "config.yaml", *arguments, **options)
    return re.findall(r"^(?:local)?(?:rule|checkpoint) (\w+):", output, re.MULTILINE)
