"""Fill the templates, with every value escaped."""

import base64
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from chatterscope.report.blocks import cell_text
from chatterscope.report.interactive import specification

TEMPLATES = Path(__file__).with_name("templates")


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> jinja2.Environment:
    loader = jinja2.FileSystemLoader(TEMPLATES)
    environment = jinja2.Environment(
        loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {
        "cell": cell_text,
        "kind": lambda block: type(block).__name__,
        "specification": specification,
        "embedded": lambda path: (
            "data:image/png;base64," + base64.b64encode(path.read_bytes()).decode()
        ),
    }
    return environment
