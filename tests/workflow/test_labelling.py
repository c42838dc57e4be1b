import pandas as pd
from helpers import build, chatterscope, configure, rows, write_table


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
    assert not sheet.parent.exists()
    rescued = "results/labels/fire/saved as.csv"
    configure(tmp_path, inputs=["a.csv"], topics=[topic | {"labels": rescued}])
    assert "slip for “relevant”" in chatterscope(
        tmp_path, "run", "config.yaml", predictions, fails=True
    )
