"""The whole chain, its growth, and each target, command and page at several sizes."""

import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import numpy as np
import pandas as pd
import pyarrow as pa

from benchmarks import conventional, harness
from benchmarks.harness import (
    CHAIN,
    best,
    build,
    chatterscope,
    configure,
    job_costs,
    project,
    show,
    timed,
)
from chatterscope.synthetic import truths
from chatterscope.synthetic.files import write_csv
from chatterscope.synthetic.generator import generate
from chatterscope.synthetic.neighbourhood import neighbourhood

_COMMUNITIES = [{"name": "friends", "area": "city"}]
_SHARED_TARGETS = ["phrases", "classifiers", "warnings", "hotspots"]
_QUESTIONS = {
    "phrase": "phrase?area=city&phrase=old+harbour",
    "term": "term?term=fever",
    "refit on a box": "phrase?area=city&phrase=old+harbour&bbox=-30.1,30.03,-30.0,30.1{}",
    "refit on all but a few days": "phrase?area=city&phrase=old+harbour&start=2021-01-1{}",
    "watch list": "warnings?watch=smoke,sirens",
    "example posts": "term-posts?term=fever&bucket=2022-01-01",
}


def chain(folder: Path, posts: int = 7_000_000) -> None:
    """With each rule's jobs, CPU seconds and MB, at a tenth of the size and at all of it."""
    build(small := project(folder / "small", posts // 10))
    _beside_the_script(large := project(folder / "large", posts), posts, 1)
    size = sum(path.stat().st_size for path in (large / "results").rglob("*"))
    print(f"{size / 1e6:,.0f} MB of results")
    for place in (small, large):
        configure(place, CHAIN | {"communities": _COMMUNITIES})
        seconds = timed(build, place, "communities").seconds
    print(f"communities: {seconds:.0f} s")
    _print_growth(small, large)


def small_chain(folder: Path, posts: int = 10_000) -> None:
    _beside_the_script(project(folder, posts), posts, 3)


def _beside_the_script(folder: Path, posts: int, repeats: int) -> None:
    """The targets that the script also has, and then everything. Each run starts from nothing."""

    def run(*targets: str) -> float:
        def once() -> float:
            shutil.rmtree(folder / "results", ignore_errors=True)
            return timed(build, folder, *targets).seconds

        return min(once() for _ in range(repeats))

    same, whole = run(*_SHARED_TARGETS), run()
    script = [sys.executable, conventional.__file__]
    theirs = min(
        (
            timed(lambda: subprocess.check_output(script, cwd=folder, stderr=subprocess.DEVNULL))
            for _ in range(repeats)
        ),
        key=lambda one: one.seconds,
    )
    peer, stages = "the conventional script, with its imports", theirs.value.decode().strip()
    show(f"{posts:,} posts, the script's stages", same, peer, theirs.seconds, stages)
    show(f"{posts:,} posts from CSV to report", whole, peer, theirs.seconds)


def _print_growth(small: Path, large: Path) -> None:
    before = job_costs(small)
    for rule, (jobs, cpu, peak) in job_costs(large).items():
        _, small_cpu, small_peak = before[rule]
        print(
            f"| {rule} | {jobs} | {small_cpu:.1f} | {cpu:.1f} | {small_peak:,} | {peak:,} |",
            flush=True,
        )


def one_month(folder: Path, posts: int = 20_000_000) -> None:
    """Every stage on posts of one area and one month, and on a quarter as many."""
    for name, size in (("small", posts // 4), ("large", posts)):
        project(folder / name, size, _in_january, bucket="1 month", communities=_COMMUNITIES)
        print(f"{size:,} posts by month: {timed(build, folder / name).seconds:.0f} s", flush=True)
    _print_growth(folder / "small", folder / "large")
    # One bucket has no past, so that leaves warnings and classifiers idle.
    configure(folder / "large", CHAIN | {"bucket": "2 weeks", "warnings": {"min_history": 1}})
    seconds = timed(build, folder / "large", "warnings", "classifiers").seconds
    peaks = {rule: cost[2] for rule, cost in job_costs(folder / "large").items()}
    print(f"in buckets of 2 weeks: {seconds:.0f} s; MB: {peaks}")


def _in_january(posts: pa.Table) -> pa.Table:
    seconds = posts["time"].cast(pa.int64()).to_numpy() % (30 * 86_400) + 1_609_459_200
    return posts.set_column(1, "time", pa.array(seconds, pa.timestamp("s", "UTC")))


def interfaces(folder: Path, sizes: tuple[int, ...] = (10_000, 1_000_000)) -> None:
    """Seconds for each target in turn, so that each pays only for what it adds."""
    targets = "posts warnings embeddings classifiers phrases relevance hotspots communities report"
    table = {}
    for posts in sizes:
        place = project(folder / str(posts), posts, communities=_COMMUNITIES)
        seconds = {target: timed(build, place, target).seconds for target in targets.split()}
        seconds["nothing to do"] = best(build, place).seconds
        hot = "results/hotspots/fire/gi_star.geojson"
        for command in (["near", "fever"], ["where", "old harbour"], ["compare", hot, hot]):
            seconds[command[0]] = best(chatterscope, place, *command).seconds
        seconds |= explorer_seconds(place)
        seconds["report, in MB"] = (place / "results/report/index.html").stat().st_size / 1e6
        seconds["largest job, in MB"] = max(costs[2] for costs in job_costs(place).values())
        table[f"{posts:,}"] = seconds
        shutil.rmtree(place)
    print(pd.DataFrame(table).round(2).to_string())


def explorer_seconds(folder: Path) -> dict[str, float]:
    """The median of three requests. Each refit is a new one, so no cache answers it."""
    serve = [*harness.CHATTERSCOPE, "serve", "--port", "0"]
    with subprocess.Popen(serve, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        origin, token = server.stdout.readline().split()[-1].split("?token=")

        def ask(question: str) -> bytes:
            request = Request(origin + question, headers={"X-Token": token})
            return build_opener(ProxyHandler({})).open(request).read()

        try:
            return {
                f"explorer: {name}": np.median(
                    [timed(ask, question.format(n)).seconds for n in range(3)]
                )
                for name, question in _QUESTIONS.items()
            }
        finally:
            server.terminate()


def append(folder: Path, posts: int = 7_000_000) -> None:
    every, old = pa.concat_tables(generate(posts)), posts * 99 // 100
    (folder / "dumps").mkdir()
    write_csv(folder / "dumps/old.csv.gz", [every[:old]])
    configure(folder, {key: CHAIN[key] for key in ("inputs", "bucket", "watch")})
    first = timed(build, folder, "warnings").seconds
    write_csv(folder / "dumps/new.csv.gz", [every[old:]])
    show(
        f"Warnings after 1% more of {posts:,} posts",
        timed(build, folder, "warnings").seconds,
        "the first run",
        first,
    )


def limits(folder: Path) -> None:
    """Memory and jobs on inputs of awkward size."""

    def report(task: str, place: Path, target: str) -> None:
        seconds, costs = timed(build, place, target).seconds, job_costs(place).values()
        jobs, peak = sum(cost[0] for cost in costs), max(cost[2] for cost in costs)
        print(f"| {task} | {seconds:.0f} s | {jobs} jobs | {peak:,} MB |", flush=True)

    def dumps(name: str) -> Path:
        (folder / name / "dumps").mkdir(parents=True)
        configure(folder / name, {"inputs": ["dumps"]})
        return folder / name / "dumps"

    small, posts = dumps("small"), _in_january(next(generate(250_000)))
    for number in range(5000):
        write_csv(small / f"{number}.csv.gz", [posts.slice(50 * number, 50)])
    report("5,000 files of 50 posts", folder / "small", "posts")

    fine = project(
        folder / "grid", 5_000_000, areas=[{"name": "city", "bbox": list(truths.CITY), "grid": 100}]
    )
    report("5M posts on a 100 × 100 grid", fine, "phrases")
    print(f"| `where` there | {best(chatterscope, fine, 'where', 'old harbour').seconds:.2f} s |")

    people, _ = neighbourhood(100_000, 400)
    place, names = dumps("people").parent, np.array(people.names)
    lon, lat = people.projection.degrees(*people.points.T)
    pd.DataFrame({"person": names[people.owners()], "lat": lat, "lon": lon}).to_csv(
        place / "visits.csv"
    )
    pd.DataFrame(names[np.column_stack(people.ties.nonzero())], columns=["person", "other"]).to_csv(
        place / "ties.csv"
    )
    community = {"name": "all", "visits": "visits.csv", "ties": "ties.csv"}
    configure(place, {"communities": [community]})
    report("100,000 people", place, "communities")


SCALE = [chain, small_chain, one_month, append, limits, interfaces]
