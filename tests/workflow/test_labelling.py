import pandas as pd
from helpers import POST_HEADER, build, chatter, chatterscope, configure, refusal, rows, write_table


def test_labels_typed_in_place_are_used_and_never_lost(tmp_path):
    texts = [f"fire {'smoke' if number % 2 else 'song'} w{number}" for number in range(60)]
    write_table(tmp_path / "a.csv", ["date", "text"], [["2020-01-01", text] for text in texts])
    topic = {"name": "fire", "keywords": ["fire"], "to_label": 24}
    configure(tmp_path, inputs=["a.csv"], topics=[topic])
    sheet = tmp_path / "results/relevance/fire/to_label.csv"
    predictions = "results/relevance/fire/predictions.parquet"
    build(tmp_path, predictions)
    asked = rows(sheet)
    for row in asked:
        row["label"] = "relevant" if "smoke" in row["text"] else "other"
    write_table(sheet, asked[0], [row.values() for row in asked])

    build(tmp_path, predictions, "--forcerun", "filter_topic")
    found = pd.read_parquet(tmp_path / predictions)
    assert found["given"].notna().sum() == 24
    assert found["label"].tolist() == ["other", "relevant"] * 30
    assert not {row["id"] for row in rows(sheet)} & {row["id"] for row in asked}
    assert rows(tmp_path / "results/labels/fire/typed-0001.csv") == asked

    saved = sheet.with_name("saved as.csv")
    write_table(saved, ["id", "label"], [[asked[0]["id"], "relevent"]])
    configure(tmp_path, inputs=["a.csv"], topics=[topic | {"name": "renamed"}])
    build(tmp_path, "posts")
    chatterscope(tmp_path, "clean")
    assert list(sheet.parent.iterdir()) == [saved]
    rescued = str(saved.rename(tmp_path / saved.name))
    configure(tmp_path, inputs=["a.csv"], topics=[topic | {"labels": rescued}])
    assert "slip for “relevant”" in chatterscope(
        tmp_path, "run", "config.yaml", predictions, fails=True
    )


def test_a_label_never_moves_to_another_dumps_row(tmp_path):
    for month in ("10", "11"):
        write_table(
            tmp_path / f"dumps/{month}.csv", POST_HEADER, chatter(f"2012-{month}-05", 40, "fire")
        )
    topic = {"name": "fire", "keywords": ["fire"], "to_label": 20}
    configure(tmp_path, inputs=["dumps"], topics=[topic | {"end": "2012-10-31"}])
    build(tmp_path, "relevance")
    asked = rows(tmp_path / "results/relevance/fire/to_label.csv")
    labels = [
        [row["post_key"], row["id"], ["relevant", "other"][n % 2]] for n, row in enumerate(asked)
    ]
    write_table(tmp_path / "labels.csv", ["post_key", "id", "label"], labels)

    def labelled(**period):
        configure(tmp_path, inputs=["dumps"], topics=[topic | period | {"labels": "labels.csv"}])
        build(tmp_path, "relevance")
        found = pd.read_parquet(tmp_path / "results/relevance/fire/predictions.parquet")
        return found.dropna(subset="given")["time"].dt.month.tolist()

    assert labelled(start="2012-11-01") == []
    assert labelled() == [10] * 20
    write_table(tmp_path / "labels.csv", ["id", "label"], [row[1:] for row in labels])
    configure(
        tmp_path, inputs=["dumps"], topics=[topic | {"labels": "labels.csv", "start": "2012-11-01"}]
    )
    assert "fits two posts" in refusal(tmp_path, "relevance")
