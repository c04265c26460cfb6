"""Many deals of one game, stepped together.

A call reads its arguments first, which may run any Python code, and only then claims the rows.
"""

from itertools import islice

import numpy as np

cimport cython
from libc.stdint cimport INT64_MAX, int64_t, uint64_t, uint8_t
from libc.stdlib cimport calloc, free

from cardcore._bindings.arguments cimport (
    Output,
    open_output,
    read_int,
    read_seed,
    read_threads,
    whole_number,
)
from cardcore._bindings.batch_input cimport (
    copy_of_moves,
    illegal_move_error,
    in_row,
    is_same_game,
    one_for_each_row,
    read_flag,
    read_logits,
    read_rows,
    read_seats,
    read_of_one_game,
    read_streams,
    read_temperature,
)
from cardcore._bindings.cpu cimport kernel_vtable
from cardcore._bindings.engine cimport Engine, checked_engine, start_deal
from cardcore._bindings.inference cimport infer_rows
from cardcore._bindings.piles cimport read_dealt_piles
from cardcore._bindings.players cimport (
    ask_opponents,
    complete_choice,
    make_native,
    read_opponents,
    read_player,
)
from cardcore._bindings.policies cimport Policies, read_policies, read_policy
from cardcore._bindings.sharing cimport Section, end_claim, lock, try_claim, unlock
from cardcore._bindings.solver cimport BatchSolve
from cardcore._bindings.state cimport State, state_from_history
from cardcore._bindings.threads cimport Job, run_in_chunks
from cardcore._bindings.view cimport View, Worlds, believed_worlds, new_view, sampling_of
from cardcore._bindings.worlds cimport complete_worlds, read_world_piles
from cardcore.base.bits cimport Mask
from cardcore.base.deck cimport Deal
from cardcore.base.interrupt cimport check_interrupt
from cardcore.base.moveset cimport MAX_LENGTH, has_move
from cardcore.base.rng cimport Rng, random_word
from cardcore.batch.choice cimport FOR_PLAY_OUT, FOR_TAKE, FOR_VIEWS, seed_row
from cardcore.batch.histories cimport HistoryCall, write_histories
from cardcore.batch.policy_jobs cimport (
    PolicyCall,
    play_rows_out,
    write_log_likelihoods,
    write_logits,
    write_values,
)
from cardcore.batch.vtable cimport (
    CALLER,
    IN_PYTHON,
    BatchCall,
    Player,
    Row,
    RowJob,
    RowJobs,
    Span,
    row_number,
)
from cardcore.belief.sampler cimport Sampler
from cardcore.games.history cimport History
from cardcore.parts.turn cimport NOBODY, PHASE_OVER

from cardcore._basics.arguments import MAX_BATCH_SIZE, MAX_STALLED_DEALS, STALLED_MATCH
from cardcore.errors import OptionError, quote

MAX_SIZE = MAX_BATCH_SIZE

cdef enum:
    # Fewer rows than this take less time than starting a thread for them does.
    ROWS_PER_THREAD = 4096
    # The same, for the jobs that only copy a few words out of each row.
    LIGHT_ROWS_PER_THREAD = 32768
    # And for those that sample worlds or ask players.
    HEAVY_ROWS_PER_THREAD = 256
    # Inference takes about 1 KiB for each world.
    MAX_INFERRED = 1 << 20

# In place of a game, this makes a batch that `set_up` has yet to give its rows.
cdef object BLANK = object()

cdef struct RowWork:
    RowJob job
    const BatchCall* call

cdef struct Determinization:
    const Sampler* sampler
    const BatchCall* batch
    uint64_t first_row


cdef void do_rows(void* context, uint64_t first, uint64_t count) noexcept nogil:
    cdef const RowWork* work = <const RowWork*>context
    work.job(&work.call.options, work.call, Span(first, count))


cdef void draw_rows(void* context, uint64_t first, uint64_t count) noexcept nogil:
    cdef const Determinization* job = <const Determinization*>context
    cdef uint64_t index
    cdef Rng rng
    for index in range(job.first_row + first, job.first_row + first + count):
        seed_row(&rng, job.batch.seed, index, FOR_VIEWS, 0)
        job.sampler.draw_history(job.sampler, &rng, &job.batch.rows[index].history)


@cython.final
cdef class Batch:
    """Batch(game, size, seed=None, threads=1, auto_reset=True, *, opponents=None, \
skip_forced=False, matches=False)\n--\n\nMany deals of one game.

    It keeps `size` deals, one to a row, that all make a move at each `step`.

    Row i starts with deal number i. With `auto_reset`, an episode that ends gives way to a new
    shuffle with the next number. An episode is a deal, or with `matches` a match. The batch itself
    moves for the seats that have a player in `opponents`, and with `skip_forced` where only one
    move is legal. `rows`, wherever it is taken, is an array of distinct row numbers or a mask, and
    the call's arrays then have an entry for each of those rows.

    A seed gives the same results with any number of threads. A call made while another is using
    the batch raises `RuntimeError`, and changes nothing.
    """

    cdef Engine engine
    cdef const RowJobs* jobs
    cdef BatchCall context
    cdef list seat_players  # a `ResolvedPlayer` for each seat, or None for the caller's
    cdef uint64_t takes  # calls of `take` so far
    cdef int count
    cdef int most_threads
    cdef bint has_opponents
    cdef bint asks_python
    cdef bint is_busy

    def __cinit__(
        self, game, size, seed=None, threads=1, auto_reset=True, *,
        opponents=None, skip_forced=False, matches=False,
    ):
        if game is not BLANK:
            self.set_up(game, size, seed, (threads, auto_reset, opponents, skip_forced, matches))
            self.start(self.jobs.deal)

    def __dealloc__(self):
        free(self.context.rows)

    @staticmethod
    def from_states(
        states, seed=None, threads=1, auto_reset=True, *,
        opponents=None, skip_forced=False, matches=False,
    ):
        """Make a batch from copies of states of one game. `seed` serves all that follows them."""
        return restored(states, seed, threads, auto_reset, opponents, skip_forced, matches)

    @staticmethod
    def from_views(
        views, worlds, seed=None, beliefs=None, threads=1, auto_reset=True, *,
        opponents=None, skip_forced=False, matches=False,
    ):
        """Make a batch with `worlds` sampled rows for each of some views of one game, in turn.

        `beliefs` is a callable from a view to its weights. Without it, all worlds are alike.
        """
        cdef list listed = read_of_one_game(views, View, "view", MAX_SIZE)
        cdef int each = read_int(worlds, "worlds", 1, MAX_SIZE // len(listed))
        cdef Batch batch = Batch(BLANK, 0)
        cdef Worlds believed
        cdef Determinization job
        cdef int index
        settings = threads, auto_reset, opponents, skip_forced, matches
        batch.set_up((<View>listed[0]).engine, each * len(listed), seed, settings)
        for index in range(len(listed)):
            check_interrupt()
            try:
                believed = believed_worlds(listed[index], beliefs)
            except Exception as error:
                error.add_note(f"cardcore was applying the beliefs to view {index}")
                raise
            job = Determinization(believed.sampler, &batch.context, index * each)
            run_in_chunks(draw_rows, &job, each, HEAVY_ROWS_PER_THREAD, batch.most_threads)
        batch.start(batch.jobs.replay)
        return batch

    @staticmethod
    def from_hands(game, hands, seed=None, *, number=0, totals=None, threads=1):
        """Make a batch with a new deal for each row of masks, such as `game.sample_hands` gives.

        `number` and `totals` are those of `game.from_hands`: one for all rows, or one for each.
        The batch does not reset by itself.
        """
        cdef Engine engine = checked_engine(game)
        cdef Output piles = read_dealt_piles(engine, hands)
        cdef Batch batch = Batch(BLANK, 0)
        batch.set_up(engine, len(piles.array), seed, (threads, False, None, False, False))
        batch.write_deals(<const Mask*>piles.data, number, totals)
        batch.start(batch.jobs.replay)
        return batch

    @staticmethod
    def from_worlds(view, hands, seed=None, *, threads=1):
        """Make a batch with a world of a view for each row of masks, as `view.sample_hands` gives.

        The seed draws what the masks leave open, as in `view.world`. `hands` may also be a batch,
        whose rows are checked against the view and copied. The batch does not reset by itself.
        """
        if not isinstance(view, View):
            raise TypeError(f"view must be a View, such as state.view(0), not {quote(view)}")
        cdef Output piles = None if type(hands) is Batch else read_world_piles(view, hands)
        size = len(hands if piles is None else piles.array)
        cdef Batch batch = blank_batch(view, size, seed, threads)
        if piles is None:
            (<Batch>hands).copy_worlds_of(view, batch)
        else:
            complete_worlds(view, piles, &batch.context)
        batch.start(batch.jobs.replay)
        return batch

    @property
    def game(self):
        """The game, with its options."""
        return self.engine

    @property
    def size(self):
        """The number of rows."""
        return self.count

    @property
    def seed(self):
        """The seed that was given, or the one drawn in its place."""
        return self.context.seed

    @property
    def threads(self):
        """The most threads that a call uses."""
        return self.most_threads

    @property
    def auto_reset(self):
        """Whether an episode that ends is replaced."""
        return self.context.auto_reset

    @property
    def players(self):
        """The seat to move in each deal, or -1 where it is over: int64, of shape (size,)."""
        return self.filled(self.jobs.players, None, None, 0, np.int64)

    def legal(self, out=None, *, rows=None):
        """Return which moves are legal in each deal: bools of shape (size, num_moves)."""
        return self.filled(self.jobs.legal, out, rows, self.engine.shape.num_moves, np.bool_)

    def observe(self, out=None, *, rows=None, seat=None):
        """Return each mover's `view.tensor()`, one to a row. A deal that is over gives zeros.

        With `seat`, which is one seat or an array with one for each row, it is that seat's tensor.
        """
        return self.filled(self.jobs.observe, out, rows, self.context.tensor_size, np.int8, seat)

    def hands(self, out=None, *, rows=None):
        """Return all hands, then the face-down cards: int64 masks of shape (size, players + 1)."""
        return self.filled(self.jobs.hands, out, rows, self.engine.shape.players + 1, np.int64)

    def keys(self, *, rows=None):
        """Return each row's `state.key()`: int64, of shape (size,)."""
        return self.filled(self.jobs.keys, None, rows, 0, np.int64)

    def scores(self, *, rows=None):
        """Return each row's `state.scores()`: int64, of shape (size, players)."""
        return self.filled(self.jobs.scores, None, rows, self.engine.shape.players, np.int64)

    def totals(self, *, rows=None):
        """Return each row's `state.totals`, before its deal: int64, of shape (size, players)."""
        return self.filled(self.jobs.totals, None, rows, self.engine.shape.players, np.int64)

    def history(self, *, rows=None, seat=None):
        """Return each mover's `view.history()`, padded with -1: int16, (size, max_length, 2).

        A deal that is over gives only padding. `seat` is as in `observe`.
        """
        cdef Output chosen = self.read_chosen(rows)
        cdef int size = self.count_of(chosen)
        cdef Output seats = None if seat is None else read_seats(self.engine, seat, size)
        cdef int length = read_int(self.engine.max_length, "max_length", 0, MAX_LENGTH)
        cdef Output output = open_output(None, (size, length, 2), np.int16)
        cdef HistoryCall call = HistoryCall(&self.context, sampling_of(self.engine), length)
        self.claim(chosen)
        try:
            self.context.out, self.context.seats = output.data, <int64_t*>data_of(seats)
            run_in_chunks(write_histories, &call, size, HEAVY_ROWS_PER_THREAD, self.most_threads)
        finally:
            end_claim(&self.is_busy)
        return output.array

    def logits(self, policy, *, rows=None):
        """Return the logarithm of each move's probability: float32, of shape (size, num_moves).

        `policy` is a `Policy`, a model or "uniform". An illegal move has -inf.
        """
        cdef PolicyCall call
        call.num_moves = self.engine.shape.num_moves
        policies = read_policy(self.engine, policy)
        return self.apply(write_logits, &call, policies, rows, call.num_moves, np.float32)

    def values(self, policy, *, rows=None):
        """Return each seat's expected return from its deal: float64, of shape (size, players).

        That is by a policy's critic, which sees every hand, or by a model's values, after any
        forced moves. Without either it is the returns of one playout. The rows do not change.
        """
        cdef Policies policies = read_policy(self.engine, policy)
        cdef PolicyCall call
        call.critic_limit = policies.critic_limit()
        return self.apply(write_values, &call, policies, rows, self.engine.shape.players, float)

    def log_likelihoods(self, policy, *, temperature=1.0, rows=None):
        """Return the log probability of each seat's moves so far: float64, (size, players).

        Picks and refusals count too. `policy` may be a list, with one for each seat.
        """
        cdef Policies policies = read_policies(self.engine, policy)
        cdef PolicyCall call
        call.temperature = read_temperature(temperature)
        return self.apply(
            write_log_likelihoods, &call, policies, rows, self.engine.shape.players, float
        )

    def play_out(
        self, policy, *, horizon=None, streams=None, temperature=1.0, seed=None, rows=None
    ):
        """Play every seat on, in place, to the end of the deal or for `horizon` moves of any kind.

        `policy` may be a list, with one for each seat. `streams` has an int for each row, and an
        equal seed and stream give the same random numbers. On an error no row changes.
        """
        if self.context.auto_reset:
            raise ValueError(
                "play_out needs a batch with auto_reset=False: a step may have dealt a row anew"
            )
        cdef Policies policies = read_policies(self.engine, policy)
        cdef Output chosen = self.read_chosen(rows)
        cdef int size = self.count_of(chosen)
        cdef Output numbers = None if streams is None else read_streams(streams, size)
        cdef Output lengths = open_output(None, (size,), np.uint8)
        cdef PolicyCall call
        cdef Rng rng
        cdef int entry
        call.horizon = MAX_LENGTH
        if horizon is not None:
            call.horizon = min(read_int(horizon, "horizon", 0, INT64_MAX), MAX_LENGTH)
        call.temperature = read_temperature(temperature)
        call.streams = <const int64_t*>data_of(numbers)
        call.seed = 0 if seed is None else read_seed(seed)
        self.claim(chosen)
        try:
            if seed is None:
                seed_row(&rng, self.context.seed, 0, FOR_PLAY_OUT, self.context.choices)
                call.seed = random_word(&rng)
            for entry in range(size):
                (<uint8_t*>lengths.data)[entry] = self.history_at(entry).length
            try:
                self.run_with(policies, play_rows_out, &call, size)
            except BaseException:
                self.take_moves_back(<const uint8_t*>lengths.data, size)
                raise
            self.context.choices += seed is None
        finally:
            end_claim(&self.is_busy)

    def choose(self, logits=None, temperature=1.0, *, rows=None):
        """Return a legal move for each row, or -1 where the deal is over, and make none of them.

        Each is drawn from the softmax of its row of `logits` over `temperature`: uniform without
        logits, and the best at temperature 0. A policy or a bot can stand in for the logits.
        Whatever draws at random draws anew for each row and each call.
        """
        cdef Output chosen = self.read_chosen(rows)
        cdef int size = self.count_of(chosen)
        cdef double checked_temperature = read_temperature(temperature)
        cdef Output moves = open_output(None, (size,), np.int64)
        cdef Player native
        cdef object player = None
        cdef Output values = None
        if callable(logits):
            player = read_player(self.engine, logits)
            make_native(self.engine, player, checked_temperature, &native)
        elif logits is not None:
            values = read_logits(self.engine, logits, size)
        self.claim(chosen)
        try:
            self.context.out = moves.data
            self.context.temperature = checked_temperature
            self.context.player = NULL if player is None else &native
            self.context.logits = data_of(values)
            self.context.has_doubles = values is not None and values.buffer.itemsize == 8
            self.run(
                self.jobs.choose, size,
                ROWS_PER_THREAD if player is None else HEAVY_ROWS_PER_THREAD, True,
            )
            complete_choice(self.engine, player, &self.context, <int64_t*>moves.data, size)
            self.context.choices += 1
        finally:
            end_claim(&self.is_busy)
        return moves.array

    def solve(self, seat, *, window=None, max_nodes=None, rows=None):
        """Return (low, high): bounds on each row's `cardcore.solve(state, seat).value`.

        `seat` is one seat, or an array with one for each row. The bounds are equal once the value
        is known. A row stops sooner if it uses up `max_nodes`, and with `window=(a, b)` as soon as
        high <= a or low >= b.
        """
        cdef Output chosen = self.read_chosen(rows)
        cdef int size = self.count_of(chosen)
        cdef BatchSolve solving = BatchSolve(self.engine, size, seat, window, max_nodes)
        self.claim(chosen)
        try:
            return solving.run(&self.context, self.most_threads)
        finally:
            end_claim(&self.is_busy)

    def step(self, moves, *, rows=None):
        """Make one move in each deal, and return (returns, done) for the episode that it was in.

        `returns` is float64 of shape (size, players), and zero where `done` is false. The move for
        a deal that is already over is ignored. One illegal move raises `IllegalMove`, which names
        its row, and then no deal changes. Nor does any if an opponent raises.
        """
        cdef Output chosen = self.read_chosen(rows)
        cdef int size = self.count_of(chosen)
        cdef dict unreadable = {}
        given = copy_of_moves(self.engine, moves, size, unreadable)
        cdef Output ids = open_output(given.astype(np.int64, copy=False), (size,), np.int64)
        cdef Output returns = open_output(None, (size, self.engine.shape.players), np.float64)
        cdef Output done = open_output(None, (size,), np.bool_)
        cdef int wrong, index
        result = returns.array, done.array
        self.claim(chosen)
        try:
            self.context.moves = <const int64_t*>ids.data
            self.context.out = returns.data
            self.context.done = <uint8_t*>done.data
            with nogil:
                wrong = first_wrong_entry(&self.context, size, self.engine.shape.num_moves)
            if wrong >= 0:
                index = row_number(self.context.chosen, wrong)
                if wrong in unreadable:
                    raise in_row(index, unreadable[wrong])
                raise in_row(index, illegal_move_error(self.state_at(index), given[wrong]))
            if self.context.matches:
                self.refuse_stalled_matches(size)
            self.change(self.jobs.step, size)
        finally:
            end_claim(&self.is_busy)
        return result

    def reset(self, rows=None):
        """Start a new episode in those rows, with each one's next deal number."""
        cdef Output chosen = self.read_chosen(rows)
        self.claim(chosen)
        try:
            self.change(self.jobs.reset, self.count_of(chosen))
        finally:
            end_claim(&self.is_busy)

    def take(self, rows):
        """Return a new batch with copies of those rows, of which any may be named twice.

        It has the same settings and a seed of its own, so later shuffles and draws differ.
        """
        cdef Output chosen = read_rows(rows, self.count, may_repeat=True)
        cdef Batch copies = Batch(BLANK, 0)
        cdef int entry
        cdef Rng rng
        if len(chosen.array) == 0:
            raise ValueError(f"take needs from 1 to {MAX_SIZE:,} rows, not 0")
        copies.set_up(self.engine, len(chosen.array), 0, self.settings())
        self.claim(chosen)
        for entry in range(copies.count):
            copies.context.rows[entry] = self.context.rows[self.context.chosen[entry]]
        seed_row(&rng, self.context.seed, 0, FOR_TAKE, self.takes)
        copies.context.seed = random_word(&rng)
        self.takes += 1
        end_claim(&self.is_busy)
        return copies

    def state(self, i):
        """Return a copy of the deal in row i, as a `State`."""
        index = whole_number(i, "a row")
        if not 0 <= index < self.count:
            raise IndexError(f"there is no row {quote(index)}: the rows are 0 to {self.count - 1}")
        self.claim(None)
        try:
            return self.state_at(index)
        finally:
            end_claim(&self.is_busy)

    def _views(self):
        """Return each mover's view. Raises `ValueError` if a deal is over."""
        cdef list views = []
        self.claim(None)
        try:
            for index in range(self.count):
                check_interrupt()
                views.append(self.view_at(index))
        finally:
            end_claim(&self.is_busy)
        return views

    def __len__(self):
        return self.count

    def __reduce__(self):
        self.claim(None)
        try:
            states = [self.state_at(index) for index in range(self.count)]
            counts = self.context.choices, self.takes
            if self.context.matches:
                counts += ([self.context.rows[index].progress for index in range(self.count)],)
        finally:
            end_claim(&self.is_busy)
        return restored, (states, self.context.seed, *self.settings(), *counts)

    def __repr__(self):
        return f"<Batch of {self.count:,} deals of {self.engine!r}>"

    cdef int set_up(self, game, size, seed, tuple settings) except -1:
        """Check the settings, and make room for the rows."""
        cdef int seat
        threads, auto_reset, opponents, skip_forced, matches = settings
        self.engine = checked_engine(game)
        self.count = read_int(size, "size", 1, MAX_SIZE)
        self.most_threads = read_threads(threads)
        self.context.auto_reset = read_flag(auto_reset, "auto_reset")
        self.context.skip_forced = read_flag(skip_forced, "skip_forced")
        self.context.matches = read_flag(matches, "matches")
        if self.context.skip_forced and self.engine.shape.hand_size == 1:
            raise ValueError("with one card in each hand, skip_forced would leave you no move")
        self.seat_players = read_opponents(self.engine, opponents)
        for seat, each in enumerate(self.seat_players):
            make_native(self.engine, each, 1, &self.context.players[seat])
            self.has_opponents |= self.context.players[seat].kind != CALLER
            self.asks_python |= self.context.players[seat].kind == IN_PYTHON
        self.context.makes_moves = self.has_opponents or self.context.skip_forced
        self.jobs = <const RowJobs*>kernel_vtable("batch", self.engine.blank.turn.kind)
        self.context.options = self.engine.blank
        self.context.seed = read_seed(seed)
        self.context.target = self.engine.match_target
        self.context.tensor_size = self.engine.rules.tensor_size(&self.engine.blank)
        self.context.rows = <Row*>calloc(self.count, sizeof(Row))
        if self.context.rows == NULL:
            raise MemoryError(f"there is no room for a batch of {self.count:,} deals")
        return 0

    cdef int write_deals(self, const Mask* piles, number, totals) except -1:
        """Give each row its hands, which are checked, and its number and totals, which are not."""
        cdef int players = self.engine.shape.players
        numbers = one_for_each_row(number, "number", (self.count,))
        all_totals = one_for_each_row(totals, "totals", (self.count, players))
        cdef Deal common
        cdef History* history
        cdef int index, seat
        start_deal(self.engine, &common, 0 if numbers else number, None if all_totals else totals)
        for index in range(self.count):
            history = &self.context.rows[index].history
            history.position = self.engine.blank
            history.deal = common
            try:
                if all_totals:
                    start_deal(self.engine, &history.deal, common.number, all_totals[index])
                if numbers:
                    history.deal.number = read_int(numbers[index], "number", 0, INT64_MAX)
            except (TypeError, ValueError) as error:
                raise in_row(index, error) from None
            for seat in range(players):
                history.deal.hands[seat] = piles[index * (players + 1) + seat]
        return 0

    cdef tuple settings(self):
        """As `set_up` takes them."""
        opponents = [None if each is None else each.call for each in self.seat_players]
        return (
            self.most_threads, self.context.auto_reset, opponents, self.context.skip_forced,
            self.context.matches,
        )

    cdef int start(self, RowJob fill, bint goes_on=True) except -1:
        """Fill the rows of a new batch, and go on to the caller's first choices."""
        self.claim(None)
        try:
            self.run(fill, self.count, ROWS_PER_THREAD, True)
            if goes_on and (self.context.makes_moves or self.context.matches):
                self.run(self.jobs.advance, self.count, self.rows_per_moving_thread(), True)
                if self.asks_python:
                    ask_opponents(
                        self.engine, self.seat_players, self.jobs, &self.context, self.count
                    )
        finally:
            end_claim(&self.is_busy)
        return 0

    cdef Output read_chosen(self, object rows):
        return None if rows is None else read_rows(rows, self.count, may_repeat=False)

    cdef int count_of(self, Output chosen) noexcept:
        return self.count if chosen is None else chosen.buffer.len // sizeof(int64_t)

    cdef int claim(self, Output chosen) except -1:
        """Keep other callers out until `end_claim`."""
        if not try_claim(&self.is_busy):
            raise RuntimeError("this batch is in use by another call: give each thread its own")
        self.context.chosen = <int64_t*>data_of(chosen)
        self.context.done = NULL
        return 0

    cdef int rows_per_moving_thread(self) noexcept:
        return HEAVY_ROWS_PER_THREAD if self.has_opponents else ROWS_PER_THREAD

    cdef int run(self, RowJob job, int size, int rows_per_thread, bint interruptible) except -1:
        """Do a job on the chosen rows, with at most one thread for each `rows_per_thread`."""
        cdef int threads = max(1, min(self.most_threads, size // rows_per_thread))
        cdef RowWork work = RowWork(job, &self.context)
        cdef int chunk = min(rows_per_thread, ROWS_PER_THREAD) // 4
        return run_in_chunks(do_rows, &work, size, chunk, threads, interruptible)

    cdef object filled(self, RowJob job, out, rows, int width, dtype, seat=None):
        """The array that a job writes: flat, if `width` is 0."""
        cdef Output chosen = self.read_chosen(rows)
        cdef int size = self.count_of(chosen)
        cdef Output seats = None if seat is None else read_seats(self.engine, seat, size)
        cdef object length = size
        cdef Output output = open_output(out, (length, width) if width else (length,), dtype)
        cdef int least = ROWS_PER_THREAD if job == self.jobs.observe else LIGHT_ROWS_PER_THREAD
        self.claim(chosen)
        try:
            self.context.out = output.data
            self.context.seats = <int64_t*>data_of(seats)
            self.run(job, size, least, True)
        finally:
            end_claim(&self.is_busy)
        return output.array

    cdef History* history_at(self, int entry) noexcept:
        return &self.context.rows[row_number(self.context.chosen, entry)].history

    cdef int run_with(self, Policies policies, Job job, PolicyCall* call, int size) except -1:
        call.batch, call.profile = &self.context, &policies.profile
        policies.name_items("the batch's row", self.context.chosen)
        cdef int threads = max(1, min(self.most_threads, size // HEAVY_ROWS_PER_THREAD))
        return policies.run(job, call, size, threads)

    cdef object apply(self, Job job, PolicyCall* call, Policies policies, rows, int width, dtype):
        """The array that a job of batch/policy_jobs.pxd writes."""
        cdef Output chosen = self.read_chosen(rows)
        cdef int size = self.count_of(chosen)
        cdef Output output = open_output(None, (size, width), dtype)
        call.out = output.data
        self.claim(chosen)
        try:
            self.run_with(policies, job, call, size)
        finally:
            end_claim(&self.is_busy)
        return output.array

    cdef void take_moves_back(self, const uint8_t* lengths, int size) noexcept:
        cdef History* history
        cdef Row* row
        cdef int entry
        for entry in range(size):
            row = &self.context.rows[row_number(self.context.chosen, entry)]
            history = &row.history
            if history.length != lengths[entry]:
                history.length = lengths[entry]
                self.engine.rules.replay_with_facts(
                    &history.position, &row.facts, &history.deal, history.moves, history.length
                )
                history.legal = self.engine.rules.legal_moves(&history.position)

    cdef int copy_worlds_of(self, View view, Batch copies) except -1:
        cdef int index
        if not is_same_game(self.engine, view.engine):
            raise ValueError(f"the batch is of {self.engine!r}, and the view of {view.engine!r}")
        self.claim(None)
        try:
            for index in range(self.count):
                check_interrupt()
                if new_view(view.engine, self.history_at(index), view.info.seat) != view:
                    raise ValueError(
                        f"row {index} is no world of the view: seat {view.seat} would have seen "
                        "other cards, moves or totals there"
                    )
                copies.context.rows[index].history = self.history_at(index)[0]
        finally:
            end_claim(&self.is_busy)
        return 0

    cdef int change(self, RowJob job, int size) except -1:
        """Do a job that moves in the chosen rows, and the opponents' moves: all or nothing."""
        cdef Row* before = NULL
        cdef int entry
        if not self.asks_python:
            # Ctrl-C waits for the end, or it would leave some rows behind.
            return self.run(job, size, self.rows_per_moving_thread(), False)
        before = <Row*>calloc(size + 1, sizeof(Row))
        if before == NULL:
            raise MemoryError(f"there is no room for a copy of {size:,} deals")
        for entry in range(size):
            before[entry] = self.context.rows[row_number(self.context.chosen, entry)]
        try:
            self.run(job, size, self.rows_per_moving_thread(), True)
            ask_opponents(self.engine, self.seat_players, self.jobs, &self.context, size)
        except BaseException:
            for entry in range(size):
                self.context.rows[row_number(self.context.chosen, entry)] = before[entry]
            raise
        finally:
            free(before)
        return 0

    cdef int refuse_stalled_matches(self, int size) except -1:
        cdef int most = MAX_STALLED_DEALS
        cdef int entry, index
        for entry in range(size):
            index = row_number(self.context.chosen, entry)
            if self.context.rows[index].progress.stalled_deals >= most:
                raise OptionError(f"row {index}: {STALLED_MATCH}")
        return 0

    cdef View view_at(self, int index):
        cdef const History* history = &self.context.rows[index].history
        if history.position.turn.player == NOBODY:
            raise ValueError(f"row {index} has no mover: its deal is over")
        return new_view(self.engine, history, history.position.turn.player)

    cdef State state_at(self, int index):
        return state_from_history(self.engine, &self.context.rows[index].history)


cdef Batch blank_batch(View view, size, seed, threads):
    """A batch for worlds of a view, whose histories are still to be written."""
    cdef Batch batch = Batch(BLANK, 0)
    batch.set_up(view.engine, size, seed, (threads, False, None, False, False))
    return batch


def inferred(View view not None, policy, n, seed, weights, robust, threads):
    """See `View.infer`."""
    cdef Batch batch = blank_batch(view, read_int(n, "n", 1, MAX_INFERRED), seed, threads)
    infer_rows(
        view, policy, weights, read_flag(robust, "robust"), &batch.context, batch.count,
        batch.most_threads,
    )
    batch.start(batch.jobs.replay)
    return batch


cdef inline void* data_of(Output array) noexcept:
    return NULL if array is None else array.data


cdef int first_wrong_entry(const BatchCall* batch, int size, int num_moves) noexcept nogil:
    """The first unfinished deal whose move is not legal, or -1."""
    cdef const History* history
    cdef int64_t move
    cdef int64_t entry
    for entry in range(size):
        history = &batch.rows[row_number(batch.chosen, entry)].history
        move = batch.moves[entry]
        if not (0 <= move < num_moves and has_move(&history.legal, move)):
            if history.position.turn.phase != PHASE_OVER:
                return entry
    return -1


def restored(
    states, seed, threads, auto_reset, opponents=None, skip_forced=False, matches=False,
    choices=None, takes=0, progress=(),
):
    """Make a batch from states, checking everything. Pickles name this function."""
    cdef list listed = read_of_one_game(states, State, "row", MAX_SIZE)
    cdef Batch batch = Batch(BLANK, 0)
    cdef Section section
    cdef State state
    cdef int index
    settings = threads, auto_reset, opponents, skip_forced, matches
    batch.set_up((<State>listed[0]).engine, len(listed), seed, settings)
    for index in range(batch.count):
        state = <State>listed[index]
        lock(&section, state)
        batch.context.rows[index].history = state.so_far
        unlock(&section)
    if choices is not None:
        batch.context.choices = read_int(choices, "the count of choices", 0, INT64_MAX)
    batch.takes = read_int(takes, "the count of takes", 0, INT64_MAX)
    # A pickle's rows stay where they are, since `play_out` may stop at anyone's turn.
    batch.start(batch.jobs.replay, goes_on=choices is None)
    for index, each in enumerate(islice(progress, batch.count)):
        batch.context.rows[index].progress = each
    return batch
