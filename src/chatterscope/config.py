"""Turn a config into settings, or into a message that says what to mend."""

import difflib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from chatterscope.errors import UserError
from chatterscope.settings import Section, Settings
from chatterscope.tables.lists import read_text

S = TypeVar("S", bound=Section)


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, where YAML would silently drop the first."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [key.value for key, _ in node.value]
        for index, (key, _) in enumerate(node.value):
            if key.value in keys[:index]:
                raise yaml.MarkedYAMLError(None, None, f"`{key.value}` is repeated", key.start_mark)
        return super().construct_mapping(node, deep)


def read_config(path: str | Path) -> dict[str, Any]:
    try:
        config = yaml.load(read_text(path), _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UserError(f"{path}, line {line}: not valid YAML: {error.problem}.") from None
    except (yaml.YAMLError, ValueError) as error:
        raise UserError(f"{path} is not valid YAML: {error}.") from None
    if not isinstance(config, dict):
        raise UserError(f"{path} should hold `key: value` lines, such as `inputs: [dumps/]`.")
    return config


def validate(config: Mapping[str, Any], section: type[S]) -> S:
    try:
        return section.model_validate(dict(config))
    except ValidationError as error:
        # A list with a bad item is also "not a file's name", which would only confuse.
        real = (
            f
            for f in error.errors()
            if (f["type"], type(f["input"])) != ("string_type", list)
            or "[" not in str(f["loc"][-1])
        )
        faults = dict.fromkeys(map(_explain, real))
        raise UserError("\n       ".join(faults)) from None


def sections(annotation: Any) -> Iterator[type[Section]]:
    """The sections that a field's type mentions."""
    if isinstance(annotation, type) and issubclass(annotation, Section):
        yield annotation
    for argument in get_args(annotation):
        yield from sections(argument)


def _explain(fault: ErrorDetails) -> str:
    path = [part for part in fault["loc"] if "[" not in str(part)]  # not a union's branch
    where = ".".join(str(part + 1 if isinstance(part, int) else part) for part in path)
    if fault["type"] == "extra_forbidden":
        return (
            f"{where}: unknown key. {_suggestion([part for part in path if isinstance(part, str)])}"
        )
    message = fault["msg"].removeprefix("Value error, ")
    if fault["type"].startswith("date_"):
        message = "write a day as YYYY-MM-DD"
    if isinstance(fault["input"], bool):
        message = "YAML reads yes, no, on and off as true or false, so put the word in quotes"
    return f"{where}: {message}." if where else f"{message}."


def _suggestion(path: list[str]) -> str:
    section: type[Section] = Settings
    for key in path[:-1]:
        section = next(sections(section.model_fields[key].annotation))
    homes = [
        f"`{key}`"
        for key, field in section.model_fields.items()
        if any(path[-1] in inner.model_fields for inner in sections(field.annotation))
    ]
    if homes:
        return f"It belongs under {' or '.join(homes)}."
    [nearest] = difflib.get_close_matches(path[-1], list(section.model_fields), n=1, cutoff=0)
    return f"Did you mean `{nearest}`?"
