"""`python -m benchmarks [NAME...] [--data FOLDER]`. Without a name, every stage and the chain."""

import argparse
import tempfile
import warnings
from pathlib import Path

from chatterscope.startup import prefer_fast_sorts


def main() -> None:
    prefer_fast_sorts()  # for the peers too
    warnings.simplefilter("ignore")
    from benchmarks.accuracy import ACCURACY
    from benchmarks.daily import daily
    from benchmarks.scale import SCALE, chain
    from benchmarks.stages import STAGES

    known = {benchmark.__name__: benchmark for benchmark in (*STAGES, *SCALE, *ACCURACY, daily)}
    parser = argparse.ArgumentParser(epilog=f"names: {' '.join(known)}")
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--data", type=Path, help="the public corpora, for the accuracy checks")
    parser.add_argument("--released", help="the `chatterscope` command of 0.1.0, for `daily`")
    options = parser.parse_args()
    if set(options.names) - set(known):
        parser.error(f"choose among {', '.join(known)}")
    chosen = [known[name] for name in options.names] or [*STAGES, chain]
    if set(chosen) & set(ACCURACY) and not options.data:
        parser.error("the accuracy checks need --data")
    if daily in chosen and not (options.data and options.released):
        parser.error("daily needs --data and --released")
    if not options.names:
        print("| Task | Seconds | Peer | Seconds | Ratio | |\n|---|--:|---|--:|--:|---|")
    for benchmark in chosen:
        with tempfile.TemporaryDirectory() as folder:
            data = [options.data.resolve()] if benchmark in (*ACCURACY, daily) else []
            benchmark(Path(folder), *data, *[options.released] * (benchmark is daily))


main()
