import base64

from helpers import chatterscope
from playwright.sync_api import expect

from chatterscope.synthetic import truths

PIXEL = "R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7"


def open_report(page, demo):
    page.goto((demo / "results/report/index.html").as_uri())
    expect(page.locator("figure:not(.drawn)")).to_have_count(0, timeout=30_000)


def test_it_opens_on_the_findings_and_fits_a_phone(page, demo):
    page.set_viewport_size({"width": 380, "height": 800})
    open_report(page, demo)
    for finding in (
        f"Alarm: {truths.DISEASE}",
        "old harbour",
        "hot hexagon",
        "10 communities",
        "Left out",
    ):
        expect(page.locator("#findings")).to_contain_text(finding)
    expect(page.locator("section").last).to_contain_text("SHA-256")
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    files = sorted(path.suffix for path in (demo / "results/report/figures").glob("[!.]*"))
    figures = page.locator("figure").count()
    assert files == [".png"] * figures + [".svg"] * figures


def test_a_map_shows_values_zooms_and_asks_for_streets_only_when_told(page, demo):
    open_report(page, demo)
    figure = page.locator("#phrases figure").first
    figure.locator(".scatterlayer .point").last.hover(force=True)
    expect(figure.locator(".hoverlayer")).to_contain_text("accounts said it")
    scale = figure.locator(".annotation-text").first
    expect(scale).to_have_text("5 km")
    figure.locator("[data-title='Zoom in']").click()
    expect(scale).to_have_text("2 km")

    tile = {"body": base64.b64decode(PIXEL), "headers": {"Access-Control-Allow-Origin": "*"}}
    page.route("https://tile.openstreetmap.org/**", lambda route: route.fulfill(**tile))
    with page.expect_request("https://tile.openstreetmap.org/*/*/*.png"):
        figure.get_by_label("Street map").check()
    expect(figure).to_contain_text("OpenStreetMap contributors")


def test_snakemakes_own_report(own_demo):
    folder = own_demo[0]
    chatterscope(folder, "run", "config.yaml", "--report", "run.html")
    assert "index.html" in (folder / "run.html").read_text()
