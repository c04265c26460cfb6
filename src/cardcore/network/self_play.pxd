# cython: language_level=3, cdivision=True
"""An actor-critic policy gradient: one deal of self-play, and what it teaches both networks.

The critic V sees every card, and scores each seat with the same kind of network as the policy. Its
target is the lambda-return G[t] = V[t + 1] + lambda * (G[t + 1] - V[t + 1]), and a move's advantage
is G[t] - V[t]. In a match the critic still learns the deal's returns, and the policy what they are
worth for winning. Against fixed rivals, both networks learn from the learner's choices alone.
"""

from libc.math cimport expf, fabsf, logf
from libc.stdint cimport int32_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memset

from cardcore.base.bits cimport Mask, bit, has_bit
from cardcore.base.deck cimport MAX_SEATS
from cardcore.base.moveset cimport MAX_LENGTH, MAX_MOVES
from cardcore.base.rng cimport FOR_SIMULATE, Rng, random_below, random_word, seed_rng
from cardcore.games.history cimport History, World
from cardcore.games.position cimport AnyPosition
from cardcore.games.vtable cimport Rules
from cardcore.network.dealing cimport deal_world
from cardcore.network.gradient cimport (
    Activity,
    Learner,
    backward_moves,
    backward_seats,
    drop_zero_rows,
    forward_moves,
    forward_seats,
)
from cardcore.network.match_play cimport draw_totals, final_winners, value_for_match
from cardcore.network.features_vtable cimport Features, Network, decision_in, sheet_of
from cardcore.network.rollouts cimport choose_in_rows, uniform_move
from cardcore.network.softmax cimport forced_move, list_sizes, move_in_group
from cardcore.network.values cimport add_scores
from cardcore.parts.features.active cimport (
    Decision,
    FeatureSet,
    Groups,
    MoveFeatures,
    SeatFeatures,
    is_under_way,
)
from cardcore.parts.turn cimport Shape

# A rival or a teacher.
cdef struct FixedPolicy:
    const Network* network  # NULL for a rival that plays uniformly
    uint64_t inverse_temperature

# What all threads read during one step of training.
cdef struct Lesson:
    const Rules* rules
    const Features* features
    const AnyPosition* games  # each deal is played under the options of one of these
    const int* targets  # of their matches
    int num_games
    uint64_t seed
    float entropy_bonus
    float pull  # towards even chances, which keeps the chances of poor moves from vanishing
    float trace_decay  # the lambda of the returns
    float match_share  # of the deals, which are later deals of a match
    float least_slope  # see `thin_out`
    uint64_t first  # the number of the step's first deal or example
    Mask rival_seats
    bint rotates  # in each deal one side is drawn, and the learner takes its seats from the rivals
    FixedPolicy rivals[MAX_SEATS]
    # These five are for imitation.pxd.
    FixedPolicy teacher
    History* histories
    const float* wanted  # a row of `num_moves` probabilities for each history
    int num_moves
    bint is_held_out  # so only the accuracy is counted
    Learner policy
    Learner critic

cdef struct Choice:
    int seat
    int chosen
    float entropy
    float values[MAX_SEATS]
    float targets[MAX_SEATS]
    float chances[MAX_MOVES]  # of each group
    float log_chances[MAX_MOVES]  # of each move of a group
    uint8_t sizes[MAX_MOVES]
    Groups groups
    MoveFeatures moves
    SeatFeatures seats
    Activity of_seats[MAX_SEATS]
    Activity of_moves[MAX_MOVES]

# One thread's own.
cdef struct Workbench:
    int32_t* policy_gradient
    int32_t* critic_gradient
    int asked  # choices of an imitation
    int foretold
    int players
    int num_choices
    Choice choices[MAX_LENGTH + 1]


cdef inline float unit_draw(uint64_t random) noexcept nogil:
    return <int>(random >> 40) * (<float>1 / (1 << 24))


cdef inline void choose_group(
    const Lesson* lesson, const World* world, Choice* choice, float random
) noexcept nogil:
    """Draw one of the choice's groups by the policy, and keep what its gradient needs."""
    cdef Decision decision = decision_in(world, &choice.groups)
    cdef float* logs = choice.log_chances
    cdef float total = 0
    cdef float best, log_total
    cdef int index
    lesson.features.describe_moves(&world.position, &decision, 1, &choice.moves)
    drop_zero_rows(&choice.moves)
    list_sizes(&choice.groups, choice.sizes)
    forward_moves(&lesson.policy, &choice.moves, choice.groups.count, choice.of_moves, logs)
    best = logs[0]
    for index in range(choice.groups.count):
        best = max(best, logs[index])
    for index in range(choice.groups.count):
        logs[index] = max(logs[index] - best, <float>-30)
        choice.chances[index] = expf(logs[index]) * choice.sizes[index]
        total += choice.chances[index]
    log_total = logf(total)
    choice.entropy = choice.chosen = 0
    for index in range(choice.groups.count):
        logs[index] -= log_total
        choice.chances[index] /= total
        choice.entropy -= choice.chances[index] * logs[index]
        random -= choice.chances[index]
        choice.chosen += random >= 0
    choice.chosen = min(choice.chosen, choice.groups.count - 1)


cdef inline int move_of_rival(
    const Lesson* lesson, const World* world, const Groups* groups, Rng* rng
) noexcept nogil:
    cdef const FixedPolicy* rival = &lesson.rivals[world.position.turn.player]
    cdef uint8_t row = 0
    cdef uint8_t move = 0
    if rival.network == NULL:
        return uniform_move(&groups.legal, rng)
    choose_in_rows(rival.network, &world, groups, &row, 1, rival.inverse_temperature, rng, &move)
    return move


cdef inline void play_deal(
    const Lesson* lesson, Workbench* bench, World* world, const Shape* shape, Rng* rng
) noexcept nogil:
    """Keep the learner's real choices. The entry after the last holds the returns as its values."""
    cdef const Features* features = lesson.features
    cdef int unit = features.feature_set(&world.position).return_unit
    cdef float per_point = <float>shape.score_sign / unit
    cdef Choice* choice = bench.choices
    cdef Mask rival_seats = lesson.rival_seats
    cdef uint64_t random
    cdef int move, seat
    if lesson.rotates:
        seat = random_below(rng, shape.sides)
        while seat < shape.players:
            rival_seats &= ~bit(seat)
            seat += shape.sides
    features.group_moves(&world.position, &world.facts, &choice.groups)
    while True:
        random = random_word(rng)
        if has_bit(rival_seats, world.position.turn.player):
            move = move_of_rival(lesson, world, &choice.groups, rng)
        elif choice.groups.count == 1:
            move = forced_move(&choice.groups, <uint32_t>random)
        else:
            choice.seat = world.position.turn.player
            features.describe_seats(&world.position, &choice.seats)
            choose_group(lesson, world, choice, unit_draw(random))
            forward_seats(
                &lesson.critic, &choice.seats, shape.players, choice.of_seats, choice.values
            )
            add_scores(lesson.rules, world, shape, per_point, choice.values)
            move = move_in_group(&choice.groups, choice.chosen, <uint32_t>random)
            choice += 1
        if not features.play_and_group(&world.position, &world.facts, move, &choice.groups):
            break
    bench.players = shape.players
    bench.num_choices = choice - &bench.choices[0]
    memset(choice.values, 0, sizeof(choice.values))
    add_scores(lesson.rules, world, shape, per_point, choice.values)


cdef inline void trace_back(const Lesson* lesson, Workbench* bench, int players) noexcept nogil:
    """Work the targets out from the values."""
    cdef Choice* choice = &bench.choices[bench.num_choices]
    cdef int seat
    choice.targets = choice.values
    for _ in range(bench.num_choices):
        choice -= 1
        for seat in range(players):
            choice.targets[seat] = choice[1].values[seat] + lesson.trace_decay * (
                choice[1].targets[seat] - choice[1].values[seat]
            )


cdef inline void thin_out(float* slopes, int count, float least, Rng* rng) noexcept nogil:
    """Round small slopes to 0 or to `least`, without bias. A slope of 0 costs no work."""
    cdef int index
    for index in range(count):
        if fabsf(slopes[index]) < least:
            if unit_draw(random_word(rng)) * least >= fabsf(slopes[index]):
                slopes[index] = 0
            else:
                slopes[index] = least if slopes[index] > 0 else -least


cdef inline void teach_policy(
    const Lesson* lesson, const Choice* choice, int32_t* gradient, Rng* rng
) noexcept nogil:
    """Climb advantage * log(chosen) + entropy_bonus * entropy + pull * mean(log(chances))."""
    cdef float advantage = choice.targets[choice.seat] - choice.values[choice.seat]
    cdef float slopes[MAX_MOVES]
    cdef float chance, even
    cdef int num_moves = 0
    cdef int index
    for index in range(choice.groups.count):
        num_moves += choice.sizes[index]
    even = <float>1 / num_moves
    for index in range(choice.groups.count):
        chance = choice.chances[index]
        slopes[index] = (
            advantage * (<int>(index == choice.chosen) - chance)
            - lesson.entropy_bonus * chance * (choice.log_chances[index] + choice.entropy)
            + lesson.pull * (choice.sizes[index] * even - chance)
        )
    thin_out(slopes, choice.groups.count, lesson.least_slope, rng)
    backward_moves(
        &lesson.policy, &choice.moves, choice.groups.count, choice.of_moves, slopes, gradient
    )


cdef inline void teach_critic(
    const Lesson* lesson, const Choice* choice, const Shape* shape, int32_t* gradient, Rng* rng
) noexcept nogil:
    """Descend half the squared errors. They are centered already, as values and targets are."""
    cdef float errors[MAX_SEATS]
    cdef int seat
    for seat in range(shape.players):
        errors[seat] = choice.targets[seat] - choice.values[seat]
    thin_out(errors, shape.players, 4 * lesson.least_slope, rng)
    backward_seats(&lesson.critic, &choice.seats, shape.players, choice.of_seats, errors, gradient)


cdef inline void draw_deal(
    const Lesson* lesson, uint64_t number, Rng* rng, World* world
) noexcept nogil:
    """Seed the generator, and draw the options, the shuffle and perhaps a match's totals."""
    seed_rng(rng, lesson.seed, FOR_SIMULATE, number)
    cdef int game = random_below(rng, lesson.num_games)
    cdef const AnyPosition* options = &lesson.games[game]
    cdef bint sees_totals = lesson.features.feature_set(lesson.games).pace != 0
    deal_world(lesson.rules, options, number, rng, world)
    if sees_totals and unit_draw(random_word(rng)) < lesson.match_share:
        world.target = lesson.targets[game]
        draw_totals(lesson.rules, options, world.target, rng, world.deal.totals)
        lesson.rules.replay_with_facts(&world.position, &world.facts, &world.deal, NULL, 0)


cdef inline void learn_from_deal(
    const Lesson* lesson, Workbench* bench, uint64_t number
) noexcept nogil:
    cdef FeatureSet scale = lesson.features.feature_set(lesson.games)
    cdef World world
    cdef Rng rng
    cdef int index
    draw_deal(lesson, number, &rng, &world)
    cdef Shape shape = lesson.rules.shape(&world.position)
    play_deal(lesson, bench, &world, &shape, &rng)
    trace_back(lesson, bench, shape.players)
    for index in range(bench.num_choices):
        teach_critic(lesson, &bench.choices[index], &shape, bench.critic_gradient, &rng)
    if is_under_way(sheet_of(&world), shape.players):
        for index in range(bench.num_choices + 1):
            value_for_match(
                &world, &shape, &scale,
                final_winners(lesson.rules, &world) if index == bench.num_choices else 0,
                bench.choices[index].values,
            )
        trace_back(lesson, bench, shape.players)
    for index in range(bench.num_choices):
        teach_policy(lesson, &bench.choices[index], bench.policy_gradient, &rng)
