"""An area's fitted models with all that a query needs, and the file that stores them."""

import json
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from chatterscope.errors import UserError
from chatterscope.phrases.corpus import AreaCorpus
from chatterscope.phrases.levels import Level
from chatterscope.phrases.model import CellModels, Mixing
from chatterscope.posts.coded import Coded
from chatterscope.space.cells import Cells
from chatterscope.tables.arrays import read_arrays, write_arrays

_FILE = "atlas.arrow"


@dataclass(frozen=True)
class Atlas:
    corpus: AreaCorpus
    models: CellModels
    mixing: Mixing
    posts: np.ndarray  # by cell
    accounts: np.ndarray  # by cell
    settings: dict[str, Any]  # what it was fitted with, so that a zoom can do the same

    @classmethod
    def fit(cls, corpus: AreaCorpus, mixing: Mixing, settings: dict[str, Any]) -> "Atlas":
        models = CellModels.fit(corpus, settings["account_limit"])
        return cls(corpus, models, mixing, *corpus.evidence(), settings)

    def save(self, folder: Path) -> None:
        corpus, cells = self.corpus, self.corpus.cells
        arrays = {"posts": self.posts, "accounts": self.accounts, **vars(corpus.posts)}
        arrays |= {"is_stop": corpus.is_stop, "cell": corpus.cell, "account": corpus.account}
        for name, part in vars(self.models).items():
            is_level = isinstance(part, Level)
            arrays |= (
                {f"{name}.{key}": a for key, a in vars(part).items()} if is_level else {name: part}
            )
        write_arrays(
            folder / _FILE,
            **arrays,
            bounds=cells.bounds,
            names=pa.array(cells.names),
            polygons=pa.array(cells.polygons, pa.binary()),
            about=pa.array([json.dumps([asdict(self.mixing), self.settings])]),
        )

    @classmethod
    def load(cls, folder: Path) -> "Atlas":
        arrays = read_arrays(folder / _FILE)

        def part(name: str) -> Any:
            if name in arrays:
                return arrays[name]
            return Level(*(arrays[f"{name}.{field.name}"] for field in fields(Level)))

        cells = Cells(arrays["bounds"], arrays["names"].to_pylist(), arrays["polygons"].to_pylist())
        posts = Coded(arrays["terms"], arrays["tokens"], arrays["offsets"])
        corpus = AreaCorpus(cells, posts, arrays["is_stop"], arrays["cell"], arrays["account"])
        models = CellModels(*(part(field.name) for field in fields(CellModels)))
        mixing, settings = json.loads(arrays["about"][0].as_py())
        return cls(corpus, models, Mixing(**mixing), arrays["posts"], arrays["accounts"], settings)


def area_names(results: Path) -> list[str]:
    return sorted(path.name for path in results.glob("work/areas/[!.]*"))


def area_folder(results: Path, name: str | None) -> Path:
    areas = area_names(results)
    if not areas:
        raise UserError(f"{results} holds no areas: add `areas` and build the `phrases` target.")
    if name is None and len(areas) == 1:
        [name] = areas
    if name is None or name not in areas:
        raise UserError(f"Choose an area with --area: {', '.join(areas)}.")
    return results / "work" / "areas" / name
