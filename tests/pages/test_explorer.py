import re
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from helpers import build, rows
from playwright.sync_api import expect

from chatterscope.synthetic import truths


@pytest.fixture(scope="module")
def address(demo, serving):
    with serving(demo) as address:
        yield address


def ask(page, section, **fields):
    for name, value in fields.items():
        page.fill(f"#{section} [name={name}]", value)
    page.locator(f"#{section} form button").click()
    answer = page.locator(f"#{section} .answer")
    expect(answer).to_have_attribute("aria-busy", "false", timeout=30_000)
    return answer


def posts_behind(page, row):
    row.get_by_role("button").click()
    expect(page.locator("dialog")).to_be_visible()
    texts = page.locator("dialog blockquote").all_inner_texts()
    page.keyboard.press("Escape")
    return texts


def speakers(answer):
    return int(re.match(r"[\d,]+", answer.locator("figcaption").inner_text())[0].replace(",", ""))


def test_a_phrase_its_posts_a_dragged_box_and_dates(page, address):
    page.goto(address)
    expect(ask(page, "phrase", phrase="purple walrus")).to_contain_text("Nobody said")
    answer = ask(page, "phrase", phrase="Lantern Square")
    everywhere = speakers(answer)
    texts = posts_behind(page, answer.locator("tr", has_text="r6c5"))
    assert len(texts) == 10 and all("lantern square" in text for text in texts)

    answer.locator("figure").scroll_into_view_if_needed()
    frame = answer.locator(".nsewdrag").bounding_box()
    for share, act in ((0.4, page.mouse.down), (0.6, page.mouse.up)):
        page.mouse.move(
            frame["x"] + share * frame["width"], frame["y"] + share * frame["height"], steps=4
        )
        act()
    expect(answer.locator("figcaption")).not_to_contain_text(f"{everywhere} accounts")
    west, south, east, north = map(float, page.input_value("[name=bbox]").split(","))
    lon, lat = truths.LANDMARKS["lantern square"]
    assert west < lon < east < west + 0.1 and south < lat < north
    in_box = speakers(answer)
    assert speakers(ask(page, "phrase", start="2022-01-01", end="2022-06-30")) < in_box < everywhere
    expect(ask(page, "phrase", bbox="1, 2, 3")).to_contain_text("bbox")


def test_a_term_through_time(page, address):
    page.goto(address)
    answer = ask(page, "term", term=truths.DISEASE)
    expect(answer.locator(".point")).to_have_count(18)
    expect(answer.locator("tr", has_text="2021-01-01")).to_contain_text("-")
    row = answer.locator("tr", has_text="2023-05-01")
    assert set(re.findall(r"\w+", row.inner_text())) & set(truths.DISEASE_WORDS.split())
    assert all(truths.DISEASE in text for text in posts_behind(page, row) or [""])


def test_another_watch_list(page, address):
    page.goto(address)
    answer = ask(page, "warnings", watch="smoke, flames, sirens, nosuchword")
    expect(answer).to_contain_text("never occur: nosuchword")
    alarms = answer.locator("details").first
    expect(alarms).not_to_contain_text(truths.DISEASE)
    assert posts_behind(page, alarms.locator("tr", has_text="2023-07-01").first)


def test_labels_reach_the_topics_file_and_the_next_run(page, own_demo, serving):
    folder = own_demo[0]
    before = rows(folder / "demo/labels.csv")
    asked = rows(folder / "results/relevance/fire/to_label.csv")
    with serving(folder) as address:
        page.goto(address)
        page.get_by_role("button", name="Start").click()
        for seen, key in zip((0, 1, 2, 3, 2), "1s2b1", strict=True):
            expect(page.locator("#progress")).to_contain_text(f"{seen} of 100 seen")
            page.keyboard.press(key)
        expect(page.locator("#progress")).to_contain_text("3 of 100 seen")
        page.get_by_role("button", name="Start").click()
        expect(page.locator("#progress")).to_contain_text("0 of 98 seen")
    added = [
        (asked[row]["id"], label) for row, label in ((0, "relevant"), (2, "other"), (2, "relevant"))
    ]
    assert rows(folder / "demo/labels.csv") == before + [{"id": i, "label": a} for i, a in added]
    jobs = build(folder, "-n")
    assert "filter_topic" in jobs and "read_dumps" not in jobs


@pytest.mark.parametrize(
    ("path", "options"),
    [
        ("/", {}),
        ("/term?term=fever", {}),
        ("/term?term=fever&token={token}", {"headers": {"X-Token": "guess"}}),
        ("/?token={token}", {"headers": {"Host": "rebound.example"}}),
        ("/labels", {"data": b"{}", "headers": {"Origin": "https://other.example"}}),
        ("/labels", {"method": "OPTIONS", "headers": {"Origin": "https://other.example"}}),
    ],
)
def test_other_pages_can_neither_read_nor_write(address, path, options):
    origin, token = address.split("/?token=")
    assert origin.startswith("http://127.0.0.1:")
    with pytest.raises(HTTPError) as refusal:
        build_opener(ProxyHandler({})).open(Request(origin + path.format(token=token), **options))
    assert refusal.value.code in (400, 403)
    assert "Access-Control-Allow-Origin" not in refusal.value.headers
