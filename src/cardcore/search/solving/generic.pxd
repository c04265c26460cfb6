# cython: language_level=3, cdivision=True
"""One name for each thing that the solver asks of a game."""

# Dotted, since Cython files the short form under its last name, which the rules have taken.
cimport cardcore.search.solving.four_a_four as four_a_four
cimport cardcore.search.solving.hearts as hearts
cimport cardcore.search.solving.jinx as jinx
cimport cardcore.search.solving.quinto as quinto
from cardcore.rules.four_a_four cimport FourAFourPosition
from cardcore.rules.generic cimport Position
from cardcore.rules.hearts cimport HeartsPosition
from cardcore.rules.jinx cimport JinxPosition
from cardcore.rules.quinto cimport QuintoPosition
from cardcore.search.solving.memo cimport Key
from cardcore.search.solving.outlook cimport Outlook


cdef inline bint is_for_hero(const Position* position, int hero) noexcept nogil:
    """Whether the mover is the hero or its partner."""
    if Position is QuintoPosition:
        return (position.turn.player ^ hero) & 1 == 0
    else:
        return position.turn.player == hero


cdef inline bint has_key(const Position* position) noexcept nogil:
    """Whether `outlook` and `key` may be asked of an unfinished position."""
    if Position is FourAFourPosition:
        return True
    else:
        return position.tricks.size == 0


cdef inline Outlook outlook(const Position* position, int hero) noexcept nogil:
    if Position is HeartsPosition:
        return hearts.outlook(position, hero)
    elif Position is JinxPosition:
        return jinx.outlook(position, hero)
    elif Position is QuintoPosition:
        return quinto.outlook(position, hero)
    else:
        return four_a_four.outlook(position, hero)


cdef inline Key key(const Position* position) noexcept nogil:
    """Positions of one solve with equal keys have equal values, less what each has banked."""
    if Position is HeartsPosition:
        return hearts.key(position)
    elif Position is JinxPosition:
        return jinx.key(position)
    elif Position is QuintoPosition:
        return quinto.key(position)
    else:
        return four_a_four.key(position)


cdef inline int promise(const Position* position, int hero, int move) noexcept nogil:
    """Guess how good a move is for the mover, within a thousand of 0. This only orders moves."""
    if Position is HeartsPosition:
        return hearts.promise(position, hero, move)
    elif Position is JinxPosition:
        return jinx.promise(position, hero, move)
    elif Position is QuintoPosition:
        return quinto.promise(position, move)
    else:
        return four_a_four.promise(position, hero, move)
