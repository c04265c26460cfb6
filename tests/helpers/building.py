"""Builds small positions for the tests of single rules."""

import pytest

import cardcore as cc


def deal_with(game, *wanted, number=0, totals=None, face_down=""):
    """A deal in which each seat holds the named cards, and other cards fill the hands up.

    "5C 6C -H -S" also keeps hearts and spades out of the filling for that seat.
    """
    sizes = game.deal(0, number).hand_sizes
    wanted = [text.split() for text in (*wanted, *[""] * (game.players - len(wanted)))]
    hands = [[word for word in words if word[0] != "-"] for words in wanted]
    barred = [{word[1:] for word in words if word[0] == "-"} for words in wanted]
    used = game.cards([card for hand in hands for card in hand] + face_down.split())
    spare = (game.cards(2**game.num_cards - 1) - used).names()
    for seat in sorted(range(game.players), key=lambda seat: -len(barred[seat])):
        fitting = [card for card in spare if not {card[-1], card[0]} & barred[seat]]
        for card in fitting[: sizes[seat] - len(hands[seat])]:
            hands[seat].append(card)
            spare.remove(card)
    return game.from_hands(hands, number, totals)


def play(state, moves):
    for move in moves.split():
        state.play(move)
    return state


def play_lowest(state, until=lambda state: False):
    while not state.is_over and not until(state):
        state.play(state.legal_moves()[0])
    return state


def legal(state):
    return " ".join(map(state.game.move_name, state.legal_moves()))


def refusal(state, move):
    with pytest.raises(cc.IllegalMove) as caught:
        state.play(move)
    return str(caught.value)


def suit(letter, ranks="23456789TJQKA"):
    return " ".join(f"{rank}{letter}" for rank in ranks)
