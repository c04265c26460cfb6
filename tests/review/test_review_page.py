"""The page of `cardcore review --html`, in a real browser."""

import json

import pytest

import cardcore as cc
from browser import CHROMIUM, Browser
from cardcore.cli import main
from support import play_randomly

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="chromium is not installed")

NAME = "<img src=x onerror=alert(1)>&amp;{{7*7}}\"'.jsonl"
DEALS = [
    play_randomly(cc.Hearts().deal(1), 1),
    play_randomly(cc.FourAFour().deal(2), 2, moves=12),
    play_randomly(cc.JinxHearts(players=6, jinx="extra").deal(3), 3, moves=20),
]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    started = Browser(tmp_path_factory.mktemp("profile"))
    yield started
    started.close()


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """The page's address, and the same review as JSON."""
    folder = tmp_path_factory.mktemp("review")
    cc.write_records(folder / NAME, DEALS)
    call = ["review", str(folder / NAME), "--seat=1", "--seed=1", "--bot=pimc:simulations=300"]
    with open(folder / "out", "w") as out, pytest.MonkeyPatch.context() as patch:
        patch.setattr("sys.stdout", out)
        assert main([*call, "--json", "--html", str(folder / "page.html")]) == 0
    return (folder / "page.html").as_uri(), json.loads((folder / "out").read_text())["choices"]


@pytest.fixture
def page(browser, written):
    browser.open(written[0])
    yield browser
    assert browser.seen("Runtime.exceptionThrown") == browser.seen("Log.entryAdded") == []


def step_of(page):
    return page.value("location.hash")


def cards_of(page, seat):
    return page.each(f'#table [data-holder="{seat}"] use:not(.cc-hint)', "href.baseVal.slice(9)")


def test_the_page_stands_alone_and_a_name_stays_text(page, written):
    asked = {event["request"]["url"] for event in page.seen("Network.requestWillBeSent")}
    assert asked == {written[0]}
    assert page.each("h1") == [page.value("document.title")] == [f"Review of {NAME}"]
    assert page.each("img") == []


def test_keys_and_buttons_step_through_a_deal(page):
    assert step_of(page) == "#1-1" and len(cards_of(page, 0)) == 13
    for action, expected in [
        (lambda: page.press("ArrowLeft"), "#1-1"),
        (lambda: page.press("ArrowRight"), "#1-2"),
        (lambda: page.click("#next"), "#1-3"),
        (lambda: page.click("#back"), "#1-2"),
        (lambda: page.click("#timeline button:nth-child(30)"), "#1-30"),
        (lambda: page.press("Home"), "#1-1"),
        (lambda: page.click("#last"), "#1-65"),
    ]:
        action()
        assert step_of(page) == expected
    assert page.each("#comment h2") == ["The deal is over"] and cards_of(page, 0) == []
    page.each("#deal", "dispatchEvent((e.value = 2, new Event('change')))")
    page.press("End")
    assert step_of(page) == "#2-13" and page.each("#comment h2") == ["The record ends here"]


def test_every_choice_shows_its_values(page, written):
    assert {choice["deal"] for choice in written[1]} == {1, 2, 3}
    for choice in written[1]:
        page.value(f"show('{choice['deal']}', {choice['index']})")
        assert page.each("#comment h2 .chip", "dataset.move") == [choice["played"]]
        assert page.each(".values .chip", "dataset.move") == list(choice["values"])
        shown = [float(text.replace("−", "-")) for text in page.each(".values td:nth-child(3)")]
        assert shown == pytest.approx(list(choice["values"].values()), abs=0.0051)
        assert min(page.each("#table use", "getBBox().width")) > 0


def test_the_worst_move_and_the_next_mistake_are_a_click_away(page, written):
    worst = max(written[1], key=lambda choice: choice["loss"])
    page.click("#worst a")
    page.wait_for(f"document.querySelector('.when').textContent.includes(' {worst['index'] + 1} ')")
    assert step_of(page) == f"#{worst['deal']}-{worst['index'] + 1}"
    assert f"{worst['loss']:.2f}" in page.each(".verdict")[0]
    page.open(written[0])
    page.press("m")
    assert page.each(".verdict", "className") == ["verdict mistake"]


def test_the_other_hands_can_be_covered(page):
    assert "back" not in cards_of(page, 0)
    page.click("#open")
    page.press("ArrowRight")
    assert cards_of(page, 0) == ["back"] * 13 and "back" not in cards_of(page, 1)


def test_a_link_opens_its_step_and_fits_a_phone(browser, written):
    browser.open(written[0] + "#3-15", width=390)
    assert browser.each("#comment .when")[0].startswith("Move 15 of 20")
    assert browser.value("document.documentElement.scrollWidth") <= 390
    browser.open(written[0] + "#9-x")
    assert step_of(browser) == "#1-1"
