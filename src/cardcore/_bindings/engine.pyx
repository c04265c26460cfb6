"""The compiled base of every game: its options, and its vtables for this CPU."""

cimport cython
from libc.stdint cimport INT64_MAX, int32_t, int64_t
from libc.string cimport memset

from cardcore._bindings.arguments cimport read_int, whole_number
from cardcore._bindings.cpu cimport kernel_vtable
from cardcore._bindings.sharing cimport publish
from cardcore.base.bits cimport Mask, has_bit
from cardcore.base.deck cimport MAX_SEATS, Deal
from cardcore.games.position cimport AnyPosition, game_folders
from cardcore.games.vtable cimport Playouts, Rules
from cardcore.parts.match cimport leading_seats
from cardcore.parts.turn cimport MAX_OPTIONS

from cardcore._basics.arguments import MAX_TOTAL, is_sized_list
from cardcore._bindings.cpu import cpu_path
from cardcore._notation.decks import deck_named
from cardcore.errors import IllegalMove, quote


cdef class Engine:
    """What the compiled classes need of a game. `cardcore.Game` adds the rest."""

    def _configure(self, str folder, tuple codes not None, tuple values not None, str family):
        """Fix the rules, once. `codes` are the options as the kernel reads them."""
        if folder not in game_folders():
            raise ValueError(f"there is no compiled game {quote(folder)}")
        cdef int kind = game_folders().index(folder)
        cdef const Rules* rules = <const Rules*>kernel_vtable("rules", kind)
        cdef const Playouts* playouts = <const Playouts*>kernel_vtable("playouts", kind)
        cdef int64_t options[MAX_OPTIONS]
        cdef AnyPosition blank
        cdef int index
        cpu_path()  # refuses a wrong CARDCORE_CPU
        for index in range(MAX_OPTIONS):
            options[index] = codes[index] if index < len(codes) else 0
        memset(&blank, 0, sizeof(blank))
        blank.turn.kind = kind
        if not rules.configure(&blank, options):
            raise ValueError(f"the options {codes} are out of range")
        deck = deck_named(f"{family}{rules.shape(&blank).num_cards}")
        with cython.critical_section(self):
            if self._values is not None:
                raise TypeError("a game cannot be changed: make a new one")
            self._values = values
        self.blank = blank
        self.shape = rules.shape(&blank)
        self.options_hash = rules.hash_options(&blank)
        self.deck = deck
        self.match_target = getattr(self, "target", 0)
        self.playouts = playouts
        publish()
        self.rules = rules

    @property
    def players(self):
        """The number of seats."""
        return checked_engine(self).shape.players

    @property
    def num_cards(self):
        """The number of cards in the full deck. Their ids are `range(num_cards)`."""
        return checked_engine(self).shape.num_cards

    @property
    def num_moves(self):
        """The number of moves in the game's table. Their ids are `range(num_moves)`."""
        return checked_engine(self).shape.num_moves

    @property
    def score_sign(self):
        """1 where points are good, and -1 where they are bad."""
        return checked_engine(self).shape.score_sign

    @property
    def _hand_size(self):
        return checked_engine(self).shape.hand_size

    @property
    def _deck_mask(self):
        """The cards that are played with, which may be fewer than `_deck` names."""
        return checked_engine(self).shape.deck

    @property
    def _sides(self):
        return checked_engine(self).shape.sides

    @property
    def _picks(self):
        return checked_engine(self).shape.picks

    @property
    def _deck(self):
        return checked_engine(self).deck

    def _leaders(self, totals):
        """The seats that share the best total."""
        cdef int32_t numbers[MAX_SEATS]
        read_totals(checked_engine(self), totals, numbers)
        return seats_in(leading_seats(numbers, self.shape.players, self.shape.score_sign))

    def _winners(self, totals):
        """Who has won the match when a deal leaves these totals."""
        cdef int32_t numbers[MAX_SEATS]
        read_totals(checked_engine(self), totals, numbers)
        return seats_in(self.rules.winners(&self.blank, numbers, self.match_target))

    def _beats(self, move, other):
        """Whether one move may answer another, in a game where moves do."""
        checked_engine(self)
        return self.rules.beats(&self.blank, read_move(self, move), read_move(self, other))


@cython.boundscheck(True)
cdef int read_totals(Engine game, object totals, int32_t* numbers) except -1:
    cdef int seat
    for seat in range(game.shape.players):
        numbers[seat] = totals[seat]
    return 0


cdef tuple seats_in(Mask seats):
    return tuple([seat for seat in range(<int>MAX_SEATS) if has_bit(seats, seat)])


cdef Engine checked_engine(object game):
    if not isinstance(game, Engine):
        raise TypeError(f"game must be a game such as cardcore.Hearts(), not {quote(game)}")
    if (<Engine>game).rules == NULL:
        raise TypeError("this game was made without its __init__")
    return <Engine>game


@cython.boundscheck(True)  # reading one item may shorten the list
cdef int start_deal(Engine game, Deal* deal, object number, object totals) except -1:
    """Check a deal's number and totals and fill them in. Its hands are left empty."""
    cdef int seat
    memset(deal, 0, sizeof(Deal))
    deal.number = read_int(number, "number", 0, INT64_MAX)
    if totals is None:
        return 0
    if not isinstance(totals, (list, tuple)) and not is_sized_list(totals):
        raise TypeError(f"totals must be a list of ints, not {type(totals).__name__}")
    if len(totals) != game.shape.players:
        raise ValueError(f"totals must have {game.shape.players} entries, not {len(totals)}")
    for seat in range(game.shape.players):
        deal.totals[seat] = read_int(totals[seat], "a total", -MAX_TOTAL, MAX_TOTAL)
    game._check_totals([deal.totals[seat] for seat in range(game.shape.players)])
    return 0


cdef int read_seat(Engine game, object seat) except -1:
    return read_int(seat, "seat", 0, game.shape.players - 1)


cdef int read_move(Engine game, object move) except -1:
    """The id of a move that is given by id or by name. It need not be legal."""
    if isinstance(move, str):
        move = game.parse_move(move)
    move = whole_number(move, "a move that is no name")
    if not 0 <= move < game.shape.num_moves:
        raise IllegalMove(
            f"there is no move {quote(move)}: the ids are 0 to {game.shape.num_moves - 1}"
        )
    return move
