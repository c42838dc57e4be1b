import re

import pytest
import yaml
from helpers import ROOT

from chatterscope.config import read_config, validate
from chatterscope.config_reference import reference
from chatterscope.errors import UserError
from chatterscope.settings import Settings


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("embeddings: {dimension: 5}", "Did you mean `dimensions`"),
        ("dimensions: 5", "belongs under `embeddings`"),
        ("bucket: fortnight", "week"),
        ("bucket: 1 day\nbucket: 2 days", "line 3.*repeated"),
        ("areas: [{name: a, bbox: [-73, 40, -74, 41]}]", "swapped"),
        ("areas: [{name: a, bbox: [-74, 41, -73, 40]}]", "swapped"),
        ("areas: [{name: ../a, bbox: [0, 0, 1, 1]}]", "folder"),
        ("topics: [{name: t, area: nowhere}]", "not among `areas`"),
        ("languages: [no]", "quotes"),
        ("pseudonym_key: results/key", "outside `results`"),
        ("watch: [no, flu]", "^watch.1: .*quotes.$"),
        ("corpus: {start: 10/29/2012}", "YYYY-MM-DD"),
        ("watch: [a", "not valid YAML"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    (tmp_path / "c.yaml").write_text(f"inputs: dumps\n{text}\n")
    with pytest.raises(UserError, match=message):
        validate(read_config(tmp_path / "c.yaml"), Settings)


def test_a_config_saved_on_windows(tmp_path):
    (tmp_path / "c.yaml").write_bytes(b"\xef\xbb\xbfInputs: dumps\r\nbucket: 2 Weeks\r\nwatch:\r\n")
    settings = validate(read_config(tmp_path / "c.yaml"), Settings)
    assert (settings.inputs[0].path, settings.bucket, settings.watch) == ("dumps", "2 weeks", [])


def test_the_reference_is_up_to_date():
    assert (ROOT / "docs/config.md").read_text(encoding="utf-8") == reference()


def test_the_docs_examples_are_valid():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    for page in pages:
        config = {"inputs": "dumps"}
        for example in re.findall(
            r"```yaml\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL
        ):
            config |= yaml.safe_load(example)
            assert validate(config, Settings).inputs
