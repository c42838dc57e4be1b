"""An area's fitted models with all that a query needs, and the file that stores them."""

import json
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from chatterscope.errors import UserError
from chatterscope.phrases.corpus import MODELLED_POSTS, AreaCorpus
from chatterscope.phrases.counts import CellCounts
from chatterscope.phrases.levels import Level
from chatterscope.phrases.model import POSTS_PER_ACCOUNT, CellModels, Mixing
from chatterscope.posts import paths
from chatterscope.posts.buckets import Span
from chatterscope.posts.coded import Coded
from chatterscope.posts.stop_words import StopWords
from chatterscope.posts.store import Store
from chatterscope.space.cells import Cells
from chatterscope.space.located import Selection
from chatterscope.space.outline import Outline
from chatterscope.tables.arrays import read_arrays, write_arrays


@dataclass(frozen=True, kw_only=True)
class Fitting:
    """What an atlas was fitted with, so that a zoom can do the same."""

    area: str
    grid: int
    timezone: str
    stop_words: list[str] | None
    frequent_stop_words: int
    account_limit: int
    min_accounts: int

    def read(self, selection: Selection, cells: Cells) -> tuple[CellCounts, AreaCorpus, np.ndarray]:
        """The counts of all the posts, and the models' corpus with its points."""
        selection.require_posts(self.area)
        most = sum(map(len, selection.store.scan(selection.span)))
        counts = CellCounts.of(selection, cells, most, POSTS_PER_ACCOUNT * self.account_limit)
        if not counts.all_accounts:
            raise UserError("No post lies in any of the area's `cells`.")
        stop = StopWords(self.stop_words, keep_negations=True)
        share = MODELLED_POSTS / counts.posts.sum()
        return counts, *AreaCorpus.of(selection, cells, stop, self.frequent_stop_words, share)


@dataclass(frozen=True)
class Atlas:
    selection: Selection  # where a phrase is counted
    counts: CellCounts
    corpus: AreaCorpus
    models: CellModels
    mixing: Mixing
    fitting: Fitting

    @classmethod
    def fit(cls, selection: Selection, cells: Cells, mixing: Mixing, fitting: Fitting) -> "Atlas":
        counts, corpus, _ = fitting.read(selection, cells)
        models = CellModels.fit(corpus, fitting.account_limit)
        return cls(selection, counts, corpus, models, mixing, fitting)

    def save(self, path: Path) -> None:
        corpus, cells, outline = self.corpus, self.corpus.cells, self.selection.outline
        assert outline is not None
        arrays = {"is_stop": corpus.is_stop, "cell": corpus.cell, "account": corpus.account}
        for name, part in (vars(self.models) | {"counts": self.counts}).items():
            if isinstance(part, np.ndarray):
                arrays[name] = part
            else:
                arrays |= {f"{name}.{key}": np.asarray(a) for key, a in vars(part).items()}
        about = {
            "mixing": asdict(self.mixing),
            "fitting": asdict(self.fitting),
            "span": self.selection.span,
            "box": outline.box,
            "shape": outline.shape and outline.shape.wkb_hex,
            "shards": _sizes(self.selection),
        }
        write_arrays(
            path,
            **arrays,
            **vars(corpus.posts),
            bounds=cells.bounds,
            names=pa.array(cells.names),
            polygons=pa.array(cells.polygons, pa.binary()),
            about=pa.array([json.dumps(about)]),
        )

    @classmethod
    def load(cls, folder: Path, store: Store | None = None) -> "Atlas":
        """On the store of its results folder. If that has other posts by now, it is refitted."""
        arrays = read_arrays(folder / Path(paths.ATLAS).name)
        about = json.loads(arrays["about"][0].as_py())

        def part(name: str, kind: Any = Level) -> Any:
            if name in arrays:
                return arrays[name]
            return kind(*(arrays[f"{name}.{field.name}"] for field in fields(kind)))

        outline = Outline.of_wkb(about["box"], about["shape"])
        selection = Selection(store or Store.open(folder.parents[2]), Span(*about["span"]), outline)
        cells = Cells(arrays["bounds"], arrays["names"].to_pylist(), arrays["polygons"].to_pylist())
        mixing, fitting = Mixing(**about["mixing"]), Fitting(**about["fitting"])
        if _sizes(selection) != about["shards"]:
            return cls.fit(selection, cells, mixing, fitting)
        posts = Coded(arrays["tokens"], arrays["offsets"], arrays["terms"])
        corpus = AreaCorpus(cells, posts, arrays["is_stop"], arrays["cell"], arrays["account"])
        models = CellModels(*(part(field.name) for field in fields(CellModels)))
        return cls(selection, part("counts", CellCounts), corpus, models, mixing, fitting)


def area_names(results: Path) -> list[str]:
    """Those of the last run's config that have been fitted."""
    names = [area["name"] for area in paths.last_settings(results)["areas"]]
    return [name for name in names if (results / paths.ATLAS.format(area=name)).exists()]


def area_folder(results: Path, name: str | None) -> Path:
    areas = area_names(results)
    if not areas:
        raise UserError(f"{results} holds no areas: add `areas` and build the `phrases` target.")
    if name is None and len(areas) == 1:
        [name] = areas
    if name is None or name not in areas:
        raise UserError(f"Choose an area with --area: {', '.join(areas)}.")
    return (results / paths.ATLAS.format(area=name)).parent


def _sizes(selection: Selection) -> list[int]:
    return [path.stat().st_size for path in selection.store.during(selection.span)]
