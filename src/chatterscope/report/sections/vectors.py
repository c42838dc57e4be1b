"""Movers, the embeddings' quality, and the classifiers."""

import json
from pathlib import Path

from chatterscope.report.blocks import GREY, Block, Chart, Section, Series, Table
from chatterscope.tables.export import read_frame

_NO_MOVERS = "None beyond chance. Only words used often in two buckets in a row can be judged."


def movers(results: Path) -> Section:
    guide = (
        "These words changed their company far more than words of like frequency do. The "
        "neighbours before and after show the change of meaning."
    )
    terms = read_frame(results / "movers" / "terms.csv", ["term", "before", "after"])
    strongest = terms[terms["q"] <= 0.05].sort_values("z", ascending=False).drop_duplicates("term")
    shown = strongest[["bucket", "term", "z", "before", "after"]].head(15)
    table = Table.of("The strongest changes", shown)
    return Section(
        "movers",
        "Changes of meaning",
        guide,
        [table if len(shown) else _NO_MOVERS],
    )


def embeddings(results: Path) -> Section:
    scores = read_frame(results / "quality" / "similarity.csv", ["set"]).dropna()
    series = [
        Series(f"{name}, {model}", part["bucket"].tolist(), part["spearman"].tolist())
        for (model, name), part in scores.groupby(["model", "set"])
    ]
    blocks: list[Block] = ["Too few of the rated word pairs occur in this corpus to score it."]
    if series:
        means = scores.groupby(["set", "model"], as_index=False)[["pairs", "spearman"]].mean()
        rows = means.astype({"pairs": int}).to_numpy().tolist()
        title = "Agreement with people's ratings of word pairs"
        blocks = [
            Chart("similarity", title, series, y_label="Spearman's ρ", dates=True),
            Table("Means over buckets", ["set", "model", "pairs found", "Spearman's ρ"], rows),
        ]
    guide = (
        "Words used alike get similar vectors. On English posts, about 0.15 on SimLex-999 or 0.45 "
        "on MEN means that they have learnt something; near 0, distrust the neighbours in "
        "this report."
    )
    if pooled := json.loads((results / "work/ppmi/summary.json").read_bytes())["note"]:
        blocks.append(pooled)
    return Section("embeddings", "Word vectors", guide, blocks)


def classifiers(results: Path, scored: int) -> Section:
    folder = results / "classifiers"
    guide = (
        "A network learns to tell the watch terms from other words, and is tested on words that it "
        "never saw. An AUC of 0.5 or an MCC of 0 is chance. Discovered terms are unlisted words "
        "that it takes for watch terms."
    )
    section = Section("classifiers", "Term classifiers", guide)
    if obstacle := json.loads((folder / "summary.json").read_bytes())["obstacle"]:
        section.blocks.append(obstacle)
        return section
    metrics = read_frame(folder / "metrics.csv")
    shown = ["model", "features", "split", "epochs", "level", "roc_auc", "average_precision", "mcc"]
    discovered = read_frame(folder / "discovered.csv", ["term"]).head(30)
    clusters = read_frame(folder / "clusters.csv")
    names = [f"cluster {number}" for number in clusters["cluster"]]
    section.blocks += [
        Table.of("Scores", metrics[shown]),
        f"Discovered terms: {', '.join(discovered['term']) or 'none'}.",
        Chart(
            "cluster-incidence",
            "Where the watch terms gather among the k-means clusters",
            [Series("ratio", clusters["ratio"].tolist(), names, "bars")],
            "Times their share of all terms",
        ),
    ]
    layout = read_frame(folder / "layout.csv", ["term"])
    for bucket, terms in layout.groupby("bucket"):
        series = [
            Series(
                name,
                part["x"].tolist(),
                part["y"].tolist(),
                "points",
                part["term"].tolist(),
                colour,
            )
            for name, part, colour in (
                ("other terms", terms[~terms["watched"]], GREY),
                ("watch terms", terms[terms["watched"]], "#d55e00"),
            )
        ]
        section.blocks.append(
            Chart(f"umap-{bucket}", f"The terms in the bucket of {bucket} (UMAP)", series)
        )
    for number in range(1, scored + 1):
        table = read_frame(folder / "scored" / f"{number}.buckets.csv")
        title = f"Scored corpus {number}: terms flagged in each bucket"
        section.blocks.append(Table.of(title, table, folded=True))
    return section
