# cython: language_level=3, cdivision=True
"""Playouts by quick, sensible players, which tell far more than random ones do."""

# Dotted, since Cython files the short form under its last name, which the rules have taken.
cimport cardcore.search.playing.four_a_four as four_a_four
cimport cardcore.search.playing.hearts as hearts
cimport cardcore.search.playing.jinx as jinx
cimport cardcore.search.playing.quinto as quinto
cimport cardcore.games.rules as rules
from cardcore.base.bits cimport lowest_bit
from cardcore.base.moveset cimport MoveSet
from cardcore.base.rng cimport Rng, random_word
from cardcore.games.hearts.position cimport HeartsPosition
from cardcore.games.jinx.position cimport JinxPosition
from cardcore.games.position cimport Position
from cardcore.games.quinto.position cimport QuintoPosition


cdef inline int sensible_move(
    const Position* position, MoveSet moves, int shooter, Rng* rng
) noexcept nogil:
    """Choose among some of the legal moves of an unfinished deal.

    In Hearts, `shooter` plays for the moon as long as it can. It may be NOBODY.
    """
    if not (moves.words[0] & (moves.words[0] - 1) | moves.words[1] | moves.words[2]):
        return lowest_bit(moves.words[0])
    if Position is HeartsPosition:
        return hearts.choose(position, moves.words[0], shooter, random_word(rng))
    elif Position is JinxPosition:
        return jinx.choose(position, moves.words[0], random_word(rng))
    elif Position is QuintoPosition:
        return quinto.choose(position, moves.words[0], random_word(rng))
    else:
        return four_a_four.choose(position, moves, random_word(rng))


cdef inline void play_on(Position* position, int shooter, Rng* rng) noexcept nogil:
    """Finish the deal."""
    while not rules.is_over(position):
        rules.play(position, sensible_move(position, rules.legal_moves(position), shooter, rng))
