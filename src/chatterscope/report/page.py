"""The report: one HTML file that needs nothing else, and its figures as files."""

import base64
from collections.abc import Sequence
from pathlib import Path

import jinja2

from chatterscope.report import static
from chatterscope.report.blocks import Chart, Map, Section, cell_text
from chatterscope.tables.names import file_names

TEMPLATES = Path(__file__).with_name("templates")


def write_report(page: Path, folder: Path, sections: Sequence[Section], synthetic: bool) -> None:
    figures = [b for section in sections for b in section.blocks if isinstance(b, Chart | Map)]
    names = file_names([figure.name for figure in figures])
    for figure in figures:
        static.save(figure, *(folder / f"{names[figure.name]}.{k}" for k in ("png", "svg")))
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "cell": cell_text,
        "kind": lambda block: type(block).__name__,
        "embedded": lambda path: (
            "data:image/png;base64," + base64.b64encode(path.read_bytes()).decode()
        ),
    }
    html = environment.get_template("report.html").render(
        sections=sections, synthetic=synthetic, names=names, figures=folder
    )
    page.write_text(html, encoding="utf-8")
