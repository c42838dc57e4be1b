"""The files of a phrase's map."""

from pathlib import Path

from chatterscope.phrases.query import COLUMNS, Answer
from chatterscope.space.cells import Cells
from chatterscope.space.geojson import write_features
from chatterscope.tables.export import write_rows

# No phrase's file starts with an underscore.
SUMMARY, EVALUATION = "_phrases.csv", "_evaluation.csv"


def write_csv(path: Path, answer: Answer) -> None:
    write_rows(path, COLUMNS, (row.values() for row in answer.rows))


def write_geojson(path: Path, answer: Answer, cells: Cells) -> None:
    write_features(path, cells.shapes()[answer.cells], answer.rows, message=answer.message)
