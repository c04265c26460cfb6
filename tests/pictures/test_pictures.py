"""A picture shows the right cards in the right places, and a view's shows nothing hidden."""

import re
from xml.etree import ElementTree

import pytest

import cardcore as cc
from support import every_position, run_python

SVG = "{http://www.w3.org/2000/svg}"
GAMES = [
    cc.Hearts(),
    cc.Quinto.preset("hoyle"),
    cc.Quinto(joker=False, target=10),
    cc.FourAFour(),
    *(cc.JinxHearts(players=n, jinx=jinx) for n, jinx in enumerate(["extra", "6D", "6C"], start=2)),
    *(cc.JinxHearts(players=n, jinx="extra") for n in (5, 6)),
]


def moments(game, seed=1, every=9):
    """Some states of a random deal, with every phase that it goes through."""
    phases = set()
    for state in every_position(game.deal(seed, number=1), seed):
        if state.phase not in phases or len(state.history()) % every == 0:
            phases.add(state.phase)
            yield state


def names_in(group):
    """The cards that a group of a picture shows, by the engine's names."""
    keys = (use.get("href") for use in group.findall(f"{SVG}use"))
    keys = [key.removeprefix("#cc-card-") for key in keys if key.startswith("#cc-card-")]
    return sorted(key.removesuffix("-jinx").replace("star", "*") for key in keys)


def spelt(cards):
    return sorted(name.replace("T", "10") for name in cards.names())


def piles_in(svg):
    groups = ElementTree.fromstring(svg).iterfind(f".//{SVG}g[@data-holder]")
    return {group.get("data-holder"): names_in(group) for group in groups}


def middle_of(svg):
    return names_in(ElementTree.fromstring(svg).find(f"{SVG}g/{SVG}g[@transform]"))


def held(state, seat):
    return state.hand(seat) | state.picked(seat) if state.phase == "pass" else state.hand(seat)


@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_a_state_shows_every_pile(game):
    for state in moments(game):
        piles = piles_in(state.to_svg())
        assert piles.pop("nobody", []) == spelt(state.face_down)
        assert piles == {str(seat): spelt(held(state, seat)) for seat in range(game.players)}


@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_a_view_shows_its_own_hand_and_the_backs_of_the_rest(game):
    for state in list(moments(game))[:-1]:
        view = state.view(1)
        svg = view.to_svg()
        assert svg == view.sample(0).view(1).to_svg() == view._repr_svg_()
        piles = piles_in(svg)
        assert piles.pop("1") == spelt(held(state, 1))
        assert piles.pop("nobody", []) == ["back"] * len(state.face_down)
        assert piles == {seat: ["back"] * len(held(state, int(seat))) for seat in piles}
        hidden = state.face_down
        for seat in piles:
            hidden |= held(state, int(seat))
        for name in spelt(hidden - game.cards(view.passed)):
            assert not re.search(rf"\b{re.escape(name)}\b", re.sub(r' d="[^"]*"', "", svg))


def test_a_picture_needs_nothing_from_outside():
    for game in GAMES:
        svg = list(moments(game))[-2].to_svg()
        ids = set(re.findall(r' id="([^"]*)"', svg))
        targets = re.findall(r'href="([^"]*)"', svg) + re.findall(r"url\(([^)]*)\)", svg)
        assert set(targets) <= {f"#{name}" for name in ids}
        assert not re.search("<script|<image|<style|@font-face", svg)


def test_the_middle_has_the_trick_and_then_the_last_trick():
    state = cc.Hearts(passing=False).deal(7)
    assert middle_of(state.to_svg()) == []
    for move in ("2C", "AC", "KC"):
        state.play(move)
    assert middle_of(state.to_svg()) == ["2C", "AC", "KC"]
    state.play("QC")
    assert middle_of(state.view(0).to_svg()) == ["2C", "AC", "KC", "QC"]
    assert "Seat 2 took the trick" in state.to_svg()


def test_4a4_shows_only_ranks_on_the_table_and_a_question_only_to_who_is_asked():
    asked = next(state for state in moments(cc.FourAFour(), seed=3) if state.phase == "fork")
    assert middle_of(asked.to_svg()) == [asked.game.move_name(asked.to_beat).replace("T", "10")]
    for seat in range(4):
        assert ("may fork" in asked.view(seat).to_svg()) == (seat == asked.player)


def test_jinja_is_imported_only_for_a_picture():
    run_python(
        "import sys, cardcore.cli; state = cardcore.Hearts().deal(0); str(state);"
        "assert 'jinja2' not in sys.modules; state.to_svg(); assert 'jinja2' in sys.modules"
    )


def test_a_position_is_drawn_with_the_cards_that_came_before_its_history():
    game = cc.Hearts()
    state = game.from_position(
        ["QS 3C", "AS 4C", "2H", "KH"], 0, trick="5C 6C", points=[0, 5, 6, 0]
    )
    assert middle_of(state.view(1).to_svg()) == ["5C", "6C"]
    for move in ("3C", "4C"):
        state.play(move)
    assert middle_of(state.to_svg()) == ["3C", "4C", "5C", "6C"]
    state = cc.FourAFour().from_position(["9C 9D", "4C", "5C 5D", "6C"], 0, to_beat="88")
    assert middle_of(state.view(2).to_svg()) == ["8", "8"]
