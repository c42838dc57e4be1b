"""The report: one HTML file that needs nothing else, and its figures as files."""

from collections.abc import Sequence
from pathlib import Path

from chatterscope.report import static
from chatterscope.report.blocks import Chart, Map, Section
from chatterscope.report.html import render
from chatterscope.report.interactive import plotly_script
from chatterscope.settings import Settings
from chatterscope.tables.names import file_names


def write_report(page: Path, folder: Path, sections: Sequence[Section], synthetic: bool) -> None:
    figures = [b for section in sections for b in section.blocks if isinstance(b, Chart | Map)]
    names = file_names([figure.name for figure in figures])
    for figure in figures:
        static.save(figure, *(folder / f"{names[figure.name]}.{k}" for k in ("png", "svg")))
    plotly = plotly_script().read_text(encoding="utf-8")
    html = render("report.html", sections=sections, synthetic=synthetic, plotly=plotly)
    page.write_text(html, encoding="utf-8")


def asked_figures(settings: Settings) -> list[str]:
    """Patterns of the figures that the config asks for, and that the data may fail to give."""
    phrases = file_names(settings.phrases).values()
    names = [f"phrase-{area.name}-{phrase}" for area in settings.areas for phrase in phrases]
    names += [f"territories-{community.name}" for community in settings.communities]
    from_vectors = ["similarity.*", *["umap-*", "cluster-incidence.*"] * bool(settings.watch)]
    return [f"{name}.*" for name in file_names(names).values()] + from_vectors * bool(
        settings.inputs
    )
