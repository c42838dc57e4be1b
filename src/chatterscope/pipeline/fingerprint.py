"""Fingerprint a script, so that an edit or an upgrade reruns its stage and a comment does not."""

import ast
import json
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import NamedTuple

from chatterscope.home import HOME, RESOURCES
from chatterscope.pipeline.receipts import write_whole

PACKAGE = Path(__file__).parent.parent
SCRIPTS = HOME / "workflow" / "scripts"
# Settings reach a job as values, and the pipeline only carries its files.
_UNTRACKED = {PACKAGE / "settings.py", PACKAGE / "pipeline" / "job.py"}
# By the name that imports it: a library that decides results, and those that work beneath it.
LIBRARIES = {
    **{name: [name] for name in ("numpy", "scipy", "pandas", "pyarrow", "numba", "shapely")},
    **{name: [name] for name in ("pyproj", "igraph", "icu4py", "regex", "matplotlib", "gensim")},
    "sklearn": ["scikit-learn", "scipy"],
    "umap": ["umap-learn", "numba", "scikit-learn", "scipy"],
}


class Source(NamedTuple):
    digest: bytes
    files: frozenset[Path] = frozenset()  # that it depends on
    libraries: frozenset[str] = frozenset()


class Fingerprints:
    """Parsing the code takes as long as a small job, so a run leaves its answers in `memo`."""

    def __init__(self, memo: Path) -> None:
        self._memo = memo
        files = [path for top in (PACKAGE, SCRIPTS, RESOURCES) for path in sorted(top.rglob("*.*"))]
        content = (p.read_bytes() for p in files if p.suffix != ".pyc" and p.parent.name[0] != "_")
        self._edition = blake2b(b"\0".join(content)).hexdigest()
        self._known: dict[str, tuple[str, list[str]]] = {}
        with suppress(OSError, ValueError, KeyError):
            self._known = json.loads(memo.read_bytes())[self._edition]

    def __getitem__(self, script: str) -> str:
        """A digest of the script with its modules and data, and its libraries' versions."""
        if script not in self._known:
            self._known[script] = _of_code(SCRIPTS / f"{script}.py")
        code, libraries = self._known[script]
        return " ".join([code, *map(installed, libraries)])

    def save(self) -> None:
        write_whole(self._memo, json.dumps({self._edition: self._known}))


@cache
def installed(library: str) -> str:
    try:
        return version(library)
    except PackageNotFoundError:
        return "none"


def _of_code(script: Path) -> tuple[str, list[str]]:
    seen, queue = {script}, [script]
    while queue:
        new = _inspect(queue.pop()).files - seen - _UNTRACKED
        seen |= new
        queue += new
    sources = [*map(_inspect, seen)]
    digest = blake2b(b"".join(sorted(source.digest for source in sources)), digest_size=8)
    return digest.hexdigest(), sorted({name for source in sources for name in source.libraries})


@cache
def _inspect(path: Path) -> Source:
    if path.suffix != ".py":
        return Source(blake2b(path.read_bytes()).digest())
    tree = ast.parse(path.read_bytes())
    modules: list[str] = []
    data: list[Path] = []
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                modules += [alias.name for alias in names]
            case ast.ImportFrom(str(module), names):
                modules += [module, *(f"{module}.{alias.name}" for alias in names)]
            # A module finds its data by `Path(__file__).with_name("...")` or `RESOURCES / "..."`.
            case ast.Call(ast.Attribute(attr="with_name"), [ast.Constant(str(name))]):
                data += [path.with_name(name), *path.with_name(name).rglob("*")]
            case ast.BinOp(ast.Name("RESOURCES"), ast.Div(), ast.Constant(str(name))):
                data += [RESOURCES / name, *(RESOURCES / name).rglob("*")]
            case ast.Module() | ast.ClassDef() | ast.FunctionDef():
                if ast.get_docstring(node, clean=False) is not None:
                    del node.body[0]
    inside = [name.split(".")[1:] for name in modules if name.startswith(f"{PACKAGE.name}.")]
    files = [*data, *(PACKAGE.joinpath(*parts).with_suffix(".py") for parts in inside)]
    return Source(
        blake2b(ast.dump(tree).encode()).digest(),
        frozenset(filter(Path.is_file, files)),
        frozenset(name for module in modules for name in LIBRARIES.get(module.split(".")[0], ())),
    )
