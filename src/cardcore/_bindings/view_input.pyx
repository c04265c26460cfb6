"""Makes a view from a seat's own account of a deal, which may be wrong in any way."""

cimport cython
from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset

from cardcore._bindings.arguments cimport read_int
from cardcore._bindings.cpu cimport kernel_vtable
from cardcore._bindings.engine cimport Engine, checked_engine, read_seat, start_deal
from cardcore._bindings.view cimport adopt_sampler, new_view
from cardcore.base.bits cimport Mask, bit, bits_below, count_bits
from cardcore.base.deck cimport Deal
from cardcore.base.moveset cimport MAX_LENGTH
from cardcore.base.rng cimport FOR_WORLDS, Rng, seed_rng
from cardcore.belief.info_set cimport InfoSet
from cardcore.belief.sampler cimport ENDS_DEAL, FITS, OUT_OF_MEMORY, Sampler, Verdict
from cardcore.belief.vtable cimport Sampling
from cardcore.games.history cimport History
from cardcore.games.position cimport AnyPosition, passing_in
from cardcore.parts.passing cimport Passing
from cardcore.parts.turn cimport NOBODY, Shape


class DealIsOver(ValueError):
    """The moves are possible, and the last of them ends the deal."""


cdef Mask read_mask(Engine game, object cards, str name) except? 0:
    cdef Mask mask = read_int(cards, name, 0, bits_below(game.shape.num_cards))
    if mask & ~game.shape.deck:
        absent = game.deck.spell(mask & ~game.shape.deck)
        raise ValueError(f"{name}: this game's deck has no {absent}")
    return mask


cdef int read_sizes(Engine game, InfoSet* info, tuple sizes) except -1:
    cdef Shape shape = game.shape
    cdef int seat
    long, short = shape.hand_size + 1, shape.hand_size
    if sorted(sizes) != [short] * (shape.players - shape.long_hands) + [long] * shape.long_hands:
        wanted = f"{shape.long_hands} of {long} and the rest" if shape.long_hands else "all"
        raise ValueError(
            f"sizes must give {shape.players} hands as dealt, {wanted} of {short} cards"
        )
    for seat in range(shape.players):
        info.dealt_sizes[seat] = sizes[seat]
    if count_bits(info.dealt) != info.dealt_sizes[info.seat]:
        is_other_size = shape.long_hands and count_bits(info.dealt) in (short, long)
        hint = f": the {long}s go after the dealer, whom `number` sets, or where `sizes` says"
        raise ValueError(
            f"seat {info.seat} is dealt {info.dealt_sizes[info.seat]} cards, "
            f"not {count_bits(info.dealt)}{hint if is_other_size else ''}"
        )
    return 0


cdef int picks_per_seat(Engine game, const Deal* deal) noexcept:
    cdef AnyPosition position = game.blank
    cdef const Passing* passing = passing_in(&position)
    game.rules.replay(&position, deal, NULL, 0, NULL)
    return 0 if passing == NULL else passing.per_seat


cdef int read_picks(Engine game, InfoSet* info, int per_seat, bytes passed, picks_made) except -1:
    cdef int all_picks = per_seat * game.shape.players
    cdef int num_received = count_bits(info.received)
    cdef Mask unpicked = info.dealt
    cdef uint8_t card
    if per_seat == 0 and (passed or num_received):
        raise ValueError(f"no cards are passed in deal {info.number} of {game!r}")
    if len(passed) > per_seat or (num_received and len(passed) < per_seat):
        raise ValueError(f"a seat passes {per_seat} cards, not {len(passed)}")
    for card in passed:
        if card >= game.shape.num_cards or not unpicked & bit(card):
            raise ValueError(f"seat {info.seat} does not hold {game.card_name(card)} to pass it")
        unpicked ^= bit(card)
        info.passed[info.num_passed] = card
        info.num_passed += 1
    if info.received & info.dealt:
        twice = game.deck.spell(info.received & info.dealt)
        raise ValueError(f"{twice} cannot be both dealt and received")
    if picks_made is None:
        is_picking = info.num_passed < per_seat
        picks_made = info.seat * per_seat + info.num_passed if is_picking else all_picks
    info.picks_made = read_int(picks_made, "the number of picks", 0, all_picks)
    if info.num_passed != min(max(info.picks_made - info.seat * per_seat, 0), per_seat):
        raise ValueError(f"seat {info.seat} cannot have made {info.num_passed} of the picks")
    if num_received != (per_seat if info.picks_made == all_picks else 0):
        raise ValueError(f"a seat receives {per_seat} cards after the pass, not {num_received}")
    return 0


cdef int read_moves(Engine game, InfoSet* info, bytes movers, bytes moves) except -1:
    if len(movers) != len(moves) or len(moves) > MAX_LENGTH:
        raise ValueError(f"there must be one seat for each move, and at most {MAX_LENGTH} moves")
    if moves and (max(movers) >= game.shape.players or max(moves) >= game.shape.num_moves):
        raise ValueError("a seat or a move is out of range")
    info.length = len(moves)
    memcpy(info.moves, <const char*>moves, info.length)
    memcpy(info.movers, <const char*>movers, info.length)
    return 0


def fitting_view(
    game, seat, dealt, bytes passed not None, received, picks_made, leader, tuple sizes not None,
    number, totals, bytes movers not None, bytes moves not None,
):
    """Return the view with these facts, or None if no world fits the leader and the moves.

    `picks_made` is None for a seat that is picking or has got its cards. Other faults raise.
    """
    cdef Engine engine = checked_engine(game)
    cdef const Sampling* kernel = <const Sampling*>kernel_vtable("worlds", engine.blank.turn.kind)
    cdef Sampler* sampler = NULL
    cdef Verdict verdict
    cdef History history
    cdef InfoSet info
    cdef Deal deal
    cdef Rng rng
    cdef bint has_small_sampler = game._has_tricks
    memset(&info, 0, sizeof(InfoSet))
    start_deal(engine, &deal, number, totals)
    info.number = deal.number
    info.totals = deal.totals
    info.seat = read_seat(engine, seat)
    info.dealt = read_mask(engine, dealt, "dealt")
    info.received = read_mask(engine, received, "received")
    info.leader = read_int(leader, "leader", NOBODY, engine.shape.players - 1)
    read_sizes(engine, &info, sizes)
    per_seat = picks_per_seat(engine, &deal)
    read_picks(engine, &info, per_seat, passed, picks_made)
    read_moves(engine, &info, movers, moves)
    if info.leader == NOBODY and (info.received or per_seat == 0):
        return None

    verdict = kernel.prepare(&engine.blank, &info, &sampler)
    if verdict == OUT_OF_MEMORY:
        raise MemoryError
    if verdict == ENDS_DEAL:
        raise DealIsOver("the deal is over")
    if verdict != FITS:
        return None
    # Every world that fits gives the same view.
    seed_rng(&rng, 0, FOR_WORLDS, 0)
    sampler.draw_history(sampler, &rng, &history)
    try:
        view = new_view(engine, &history, info.seat)
    except MemoryError:
        sampler.release(sampler)
        raise
    if has_small_sampler:
        adopt_sampler(view, sampler)
    else:
        sampler.release(sampler)
    return view


@cython.boundscheck(True)  # another thread may shorten the given lists
cpdef bint is_identical(object record, object given) except -1:
    """Whether `given` has this record's values and types. Only the record's size bounds the work.

    `==` would take True for 1, and would compare a number with each entry of a huge array.
    """
    if type(record) is not type(given):
        return False
    if type(record) is list:
        if len(record) != len(given):
            return False
        for index in range(len(<list>record)):
            if not is_identical((<list>record)[index], (<list>given)[index]):
                return False
        return True
    if type(record) is dict:
        for key, value in (<dict>record).items():
            if not is_identical(value, (<dict>given).get(key, ...)):
                return False
        return len(record) == len(given)
    return record == given
