import shlex
from argparse import Namespace

from chatterscope.errors import UserError
from chatterscope.home import HOME


def main(options: Namespace) -> None:
    config = options.folder / "config.yaml"
    if config.exists():
        raise UserError(f"{config} exists already, and was left as it is.")
    (options.folder / "dumps").mkdir(parents=True, exist_ok=True)
    config.write_bytes((HOME / "config" / "starter.yaml").read_bytes())
    print(f"Wrote {config}. Put your dumps in {options.folder / 'dumps'}, then:")
    print(f"  cd {shlex.quote(str(options.folder))} && chatterscope run config.yaml")
