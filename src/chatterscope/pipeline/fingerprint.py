"""Fingerprint a script's code, so that an edit reruns its stage and a comment does not."""

import ast
from functools import cache
from hashlib import blake2b
from pathlib import Path

from chatterscope.home import RESOURCES

PACKAGE = Path(__file__).parent.parent
# A job's settings reach it as values, which Snakemake tracks by themselves.
_UNTRACKED = {PACKAGE / "settings.py"}


@cache
def fingerprint(script: Path) -> str:
    """A digest of the script, every module of this package that it imports, and their data."""
    seen, queue = {script}, [script]
    while queue:
        new = _inspect(queue.pop())[1] - seen - _UNTRACKED
        seen |= new
        queue += new
    return blake2b(b"".join(sorted(_inspect(path)[0] for path in seen)), digest_size=8).hexdigest()


@cache
def _inspect(path: Path) -> tuple[bytes, frozenset[Path]]:
    """A file's own digest, and the files that it depends on."""
    if path.suffix != ".py":
        return blake2b(path.read_bytes()).digest(), frozenset()
    tree = ast.parse(path.read_bytes())
    modules: list[str] = []
    data: list[Path] = []
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                modules += [alias.name for alias in names]
            case ast.ImportFrom(str(module), names):
                modules += [module, *(f"{module}.{alias.name}" for alias in names)]
            # A module finds its data by `Path(__file__).with_name("...")`.
            case ast.Call(ast.Attribute(attr="with_name"), [ast.Constant(str(name))]):
                data += [path.with_name(name), *path.with_name(name).rglob("*")]
            case ast.BinOp(ast.Name("RESOURCES"), ast.Div(), ast.Constant(str(name))):
                data += [RESOURCES / name, *(RESOURCES / name).rglob("*")]
            case ast.Module() | ast.ClassDef() | ast.FunctionDef():
                if ast.get_docstring(node, clean=False) is not None:
                    del node.body[0]
    inside = [name.split(".")[1:] for name in modules if name.startswith(f"{PACKAGE.name}.")]
    files = [*data, *(PACKAGE.joinpath(*parts).with_suffix(".py") for parts in inside)]
    return blake2b(ast.dump(tree).encode()).digest(), frozenset(filter(Path.is_file, files))
