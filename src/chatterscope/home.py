"""Where the Snakefile and its folders are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries them inside the package; a checkout has them at its root.
HOME = _PACKAGE / "bundled" if (_PACKAGE / "bundled").exists() else _PACKAGE.parent.parent
RESOURCES = HOME / "resources"


def config_path(name: str) -> str:
    """`demo` is the demo's config, unless it is a file."""
    return (
        str(HOME / "config" / "demo.yaml") if name == "demo" and not Path(name).is_file() else name
    )
