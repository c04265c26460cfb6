"""Cuts a position out of a real deal, from nothing but its public members."""

import cardcore as cc


def finished_tricks(state):
    """(winner, cards) for each."""
    replay = state.game.from_hands(state.dealt_hands, state.number, state.totals)
    tricks = []
    for _, move in state.history():
        cards = [card for _, card in replay.trick] + [move]
        is_card = replay.phase == "play"
        replay.play(move)
        if is_card and not replay.trick:
            tricks.append((replay.leader, state.game.cards(cards)))
    return tricks


def quint_cards(game, cards):
    shapes = ["2{0} 3{0}", "4{0} A{0}", *["5{0}"] * game.fives]
    quints = [shape.format(suit) for suit in "CDHS" for shape in shapes] + ["BJ"] * game.joker
    return [card for quint in map(game.cards, quints) if quint <= cards for card in quint]


def earlier_play(state):
    game, history = state.game, state.history()
    if isinstance(game, cc.FourAFour):
        played = [
            len(hand) > size for hand, size in zip(state.dealt_hands, state.hand_sizes, strict=True)
        ]
        return {
            "to_beat": state.to_beat,
            "last_player": state.last_player,
            "has_played": played,
            "phase": state.phase,
        }
    tricks = finished_tricks(state)
    taken = [[] for _ in range(game.players)]
    for winner, cards in tricks:
        taken[winner] += quint_cards(game, cards) if isinstance(game, cc.Quinto) else cards
    facts = {
        "trick": state.trick,
        "taken": taken,
        "tricks_won": state.tricks_won,
        "face_down": state.face_down,
    }
    if isinstance(game, cc.JinxHearts) and tricks:
        facts["first_winner"] = tricks[0][0]
    calls = {game.move_name(move): seat for seat, move in history}
    return facts | {f"{call}r": calls[call] for call in ("double", "redouble") if call in calls}


def hands_of(state):
    return [state.hand(seat) for seat in range(state.game.players)]


def can_be_cut(state):
    return state.phase in ("play", "fork", "hook")


def position_of(state, **changes):
    facts = {"number": state.number, "totals": state.totals, **earlier_play(state), **changes}
    return state.game.from_position(hands_of(state), state.player, **facts)
