"""Fuzzes the names of cards and moves: python tests/fuzz/fuzz_notation.py -max_total_time=60"""

import sys

import atheris

with atheris.instrument_imports(include=["cardcore"]):
    import cardcore as cc

GAMES = [
    cc.Hearts(),
    cc.JinxHearts(),
    cc.JinxHearts(jinx="extra"),
    cc.Quinto(),
    cc.Quinto(joker=False),
    cc.FourAFour(),
]
# Random bytes seldom make a name, so half of the inputs are put together from these.
PARTS = [*"0123456789TJQKAtjqkaCDHScdhs*♣♦♥♠★\ufe0f ,\t", "10", "BJ", "rj", "joker", "pass", "hook"]


def check(data):
    if data[:1] < b"\x80":
        text = atheris.FuzzedDataProvider(data[1:]).ConsumeUnicode(len(data))
    else:
        text = "".join(PARTS[byte % len(PARTS)] for byte in data[1:])
    for game in GAMES:
        for read, spell in (
            (game.parse_card, game.card_name),
            (game.parse_move, game.move_name),
            (game.cards, str),
        ):
            try:
                value = read(text)
            except cc.NotationError as error:
                assert str(error).isprintable() and len(str(error)) < 1000
            else:
                assert read(spell(value)) == value == read(f" {text} ")


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
