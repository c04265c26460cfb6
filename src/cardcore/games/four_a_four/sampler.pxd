# cython: language_level=3, cdivision=True
"""The uniform sampler of 4A4: P(deal) = 1 / N for the N deals that fit a view.

A world is a whole deal, and its piles are what the moves leave of it. counting.pxd has the DP over
ranks: ways(r, a, b) = sum over the shares of rank r of ways(r + 1, a - i, b - j), where the first
two rivals hold a and b cards from rank r up, of which the share gives them i and j.

A seat may always pass, and may always decline to fork or hook. So moves that are legal in one
deal that gives each seat the cards it played are legal in all such deals.
"""

from libc.stdint cimport uint64_t, uint8_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

cimport cardcore.games.four_a_four.counting as ranks
cimport cardcore.games.four_a_four.rules as four_a_four
cimport cardcore.games.rules as rules
from cardcore.base.bits cimport Mask, bit, bits_below, count_bits, has_bit, pop_lowest_bit
from cardcore.base.choices cimport random_index
from cardcore.base.deck cimport is_given
from cardcore.base.moveset cimport has_move
from cardcore.base.rng cimport Rng, random_below
from cardcore.belief.info_set cimport InfoSet
from cardcore.belief.observe cimport start_known_deal
from cardcore.belief.sampler cimport (
    ENDS_DEAL,
    FITS,
    IMPOSSIBLE,
    OUT_OF_MEMORY,
    Sampler,
    Verdict,
    add_public_facts,
    set_marginal,
)
from cardcore.games.four_a_four.counting cimport (
    COPIES,
    RIVALS,
    RankDealing,
    Rank,
    Share,
    Spread,
    Ways,
    hands_in,
)
from cardcore.games.four_a_four.holding cimport (
    FIRST_PAIR,
    FIRST_SINGLE,
    FORK,
    HOOK,
    NUM_RANKS,
    PASS,
    RANK_ACE,
    RANK_FOUR,
    ROCKET,
    Combination,
    Holding,
    cards_left,
    combination_of,
    held_at_least,
    holding_less,
    holding_of,
    with_one_more,
)
from cardcore.games.four_a_four.position cimport (
    NUM_CARDS,
    PLAYERS,
    THREE_OF_HEARTS,
    FourAFourPosition,
)
from cardcore.games.four_a_four.setup cimport rank_to_fork, seats_that_played
from cardcore.games.history cimport History, World
from cardcore.games.position cimport AnyPosition
from cardcore.parts.turn cimport PHASE_OVER, asks_another

cdef struct RankSampler:
    Sampler base
    AnyPosition position  # of some world. Worlds differ only in the rivals' cards
    Mask hand
    InfoSet info
    RankDealing dealing


cdef inline bint add_cards(Holding* played, Mask of_ranks, int copies) noexcept nogil:
    """False if that makes more than four of a rank."""
    for _ in range(copies):
        if held_at_least(played[0], COPIES) & of_ranks:
            return False
        played[0] = with_one_more(played[0], of_ranks)
    return True


cdef inline bint tally_played(const InfoSet* info, Holding* played) noexcept nogil:
    """Find the ranks that each seat has played. False if no deck has them."""
    cdef Mask last_single = rank_to_fork(&info.setup)
    cdef Combination combination
    cdef Holding* tally
    cdef bint exist = True
    cdef int index, move
    memset(played, 0, PLAYERS * sizeof(Holding))
    for index in range(info.length):
        move = info.moves[index]
        tally = &played[info.movers[index]]
        if move == FORK or move == HOOK:
            exist &= add_cards(tally, last_single, 2 if move == FORK else 1)
        elif move == ROCKET:
            exist &= add_cards(tally, bit(RANK_ACE), 1) and add_cards(tally, bit(RANK_FOUR), 2)
        elif move != PASS:
            combination = combination_of(move)
            exist &= add_cards(tally, combination.ranks, combination.copies)
            last_single = combination.ranks if FIRST_SINGLE <= move < FIRST_PAIR else 0
    return exist


cdef inline int seat_of(const RankSampler* sampler, int rival) noexcept nogil:
    return (sampler.info.seat + 1 + rival) & (PLAYERS - 1)


cdef inline Holding holding_left(Mask dealt, Holding played) noexcept nogil:
    return holding_less(holding_of(dealt), played)


cdef inline Mask still_held(Mask dealt, Holding played) noexcept nogil:
    return cards_left(dealt, holding_left(dealt, played))


cdef inline void piles_left(
    const RankDealing* dealing, Share share, Mask cards, Mask* piles
) noexcept nogil:
    """What each rival still holds of some cards that were dealt like this."""
    cdef int rival
    hands_in(share, cards, piles)
    for rival in range(RIVALS):
        piles[rival] = still_held(piles[rival], dealing.played[rival])


cdef inline void add_move(History* history, int move) noexcept nogil:
    history.moves[history.length] = move
    history.length += 1
    four_a_four.play(&history.position.four_a_four, move)


cdef inline void put_back_refusal(const InfoSet* info, int index, History* history) noexcept nogil:
    """A rival that is being asked declines, unless the open move at `index` is its answer."""
    if asks_another(&history.position.turn, info.seat):
        if index == info.length or info.moves[index] not in (FORK, HOOK):
            add_move(history, PASS)


cdef inline bint replay(
    const RankSampler* sampler, Share deal, History* history, bint checks
) noexcept nogil:
    """Replay a deal, with the rivals' refusals put back. False if a move fails the checks."""
    cdef const InfoSet* info = &sampler.info
    cdef FourAFourPosition* position = &history.position.four_a_four
    cdef Mask hands[RIVALS]
    cdef int rival, index, move
    memset(history, 0, sizeof(History))
    memcpy(position, &sampler.position, sizeof(FourAFourPosition))
    start_known_deal(&history.deal, info)
    hands_in(deal, sampler.dealing.unseen, hands)
    for rival in range(RIVALS):
        history.deal.hands[seat_of(sampler, rival)] = hands[rival]
    rules.start(position, &history.deal)
    if is_given(&info.setup):
        put_back_refusal(info, 0, history)
    elif position.turn.player != info.leader:
        return False
    for index in range(info.length):
        move = info.moves[index]
        if checks:
            history.legal = four_a_four.legal_moves(position)
            if position.turn.player != info.movers[index] or not has_move(&history.legal, move):
                return False
        add_move(history, move)
        put_back_refusal(info, index + 1, history)
    history.legal = four_a_four.legal_moves(position)
    return True


cdef inline bint make_history(
    const RankSampler* sampler, Share deal, History* history
) noexcept nogil:
    """`deduce_constraints` has checked the moves in one deal, which holds for all that fit."""
    return replay(sampler, deal, history, checks=False)


cdef inline Share random_deal(const RankSampler* sampler, Rng* rng) noexcept nogil:
    return ranks.nth_deal(&sampler.dealing, random_index(rng, <uint64_t>sampler.base.count))


cdef inline void make_position(
    const RankSampler* sampler, Share deal, AnyPosition* position
) noexcept nogil:
    cdef Mask hands[RIVALS]
    cdef int rival, seat
    hands_in(deal, sampler.dealing.unseen, hands)
    memcpy(position, &sampler.position, sizeof(AnyPosition))
    for rival in range(RIVALS):
        seat = seat_of(sampler, rival)
        position.four_a_four.dealt[seat] = hands[rival]
        position.four_a_four.holdings[seat] = holding_left(
            hands[rival], sampler.dealing.played[rival]
        )


cdef inline void make_world(const RankSampler* sampler, Share deal, World* world) noexcept nogil:
    make_position(sampler, deal, &world.position)
    start_known_deal(&world.deal, &sampler.info)
    memcpy(world.deal.hands, world.position.four_a_four.dealt, PLAYERS * sizeof(Mask))
    add_public_facts(&sampler.base, world)


cdef inline void make_piles(const RankSampler* sampler, Share deal, Mask* piles) noexcept nogil:
    cdef Mask left[RIVALS]
    cdef int rival
    piles_left(&sampler.dealing, deal, sampler.dealing.unseen, left)
    for rival in range(RIVALS):
        piles[seat_of(sampler, rival)] = left[rival]
    piles[sampler.info.seat] = sampler.hand
    piles[<int>PLAYERS] = 0


cdef inline void draw_position(const Sampler* base, Rng* rng, AnyPosition* position) noexcept nogil:
    cdef const RankSampler* sampler = <const RankSampler*>base
    make_position(sampler, random_deal(sampler, rng), position)


cdef inline void draw_world(const Sampler* base, Rng* rng, World* world) noexcept nogil:
    cdef const RankSampler* sampler = <const RankSampler*>base
    make_world(sampler, random_deal(sampler, rng), world)


cdef inline void draw_piles(const Sampler* base, Rng* rng, Mask* piles) noexcept nogil:
    cdef const RankSampler* sampler = <const RankSampler*>base
    make_piles(sampler, random_deal(sampler, rng), piles)


cdef inline void draw_history(const Sampler* base, Rng* rng, History* history) noexcept nogil:
    cdef const RankSampler* sampler = <const RankSampler*>base
    make_history(sampler, random_deal(sampler, rng), history)


cdef inline bint draw_share_leaving(
    const RankSampler* sampler, const Rank* rank, const Mask* piles, Rng* rng, Share* chosen
) noexcept nogil:
    """Choose uniformly among the shares that leave these piles. False if there is none."""
    cdef Spread last = rank.spreads[rank.num_spreads - 1]
    cdef Mask held[RIVALS]
    cdef Mask left[RIVALS]
    cdef Mask differing
    cdef Share share
    cdef int found = 0
    cdef int index, rival
    for rival in range(RIVALS):
        held[rival] = piles[seat_of(sampler, rival)] & rank.cards
    for index in range(last.start + last.size):
        share = rank.shares[index]
        # Most shares do not even deal each rival what it holds, which is quick to see.
        differing = held[0] & ~share.first | held[1] & ~share.second
        if differing | held[2] & (share.first | share.second):
            continue
        piles_left(&sampler.dealing, share, rank.cards, left)
        differing = 0
        for rival in range(RIVALS):
            differing |= left[rival] ^ held[rival]
        if not differing:
            found += 1
            if random_below(rng, found) == 0:
                chosen[0] = share
    return found != 0


cdef inline bint complete(
    const Sampler* base, const Mask* piles, Rng* rng, History* history
) noexcept nogil:
    cdef const RankSampler* sampler = <const RankSampler*>base
    cdef Share deal = Share(0, 0)
    cdef Share share = Share(0, 0)
    cdef Mask pile
    cdef int rival, rank
    if piles[sampler.info.seat] != sampler.hand or piles[<int>PLAYERS]:
        return False
    for rival in range(RIVALS):
        pile = piles[seat_of(sampler, rival)]
        if pile & ~sampler.dealing.unseen or count_bits(pile) != sampler.dealing.hand_sizes[rival]:
            return False
    for rank in range(NUM_RANKS):
        if not draw_share_leaving(sampler, &sampler.dealing.ranks[rank], piles, rng, &share):
            return False
        deal.first |= share.first
        deal.second |= share.second
    return make_history(sampler, deal, history)


cdef inline bint rebuild(
    const Sampler* base, const Mask* dealt, const uint8_t* picks, History* history
) noexcept nogil:
    cdef const RankSampler* sampler = <const RankSampler*>base
    cdef Mask hand
    cdef int rival
    for rival in range(RIVALS):
        hand = dealt[seat_of(sampler, rival)]
        if sampler.dealing.played[rival] & ~holding_of(hand):
            return False
        if has_bit(hand, THREE_OF_HEARTS) and not has_bit(sampler.dealing.openers, rival):
            return False
    if history != NULL:
        make_history(
            sampler, Share(dealt[seat_of(sampler, 0)], dealt[seat_of(sampler, 1)]), history
        )
    return True


cdef inline void tally_rank(
    const RankDealing* dealing, const Ways* lower_ranks, int rank, uint64_t* holding
) noexcept nogil:
    """Add up the deals in which each rival still holds each card of a rank."""
    cdef const Rank* listed = &dealing.ranks[rank]
    cdef Mask left[RIVALS]
    cdef Spread spread
    cdef uint64_t deals
    cdef int index, share, rival
    for index in range(listed.num_spreads):
        spread = listed.spreads[index]
        deals = ranks.deals_with_share(dealing, lower_ranks, rank, spread)
        for share in range(spread.start, spread.start + spread.size):
            piles_left(dealing, listed.shares[share], listed.cards, left)
            for rival in range(RIVALS):
                while left[rival]:
                    holding[rival * NUM_CARDS + pop_lowest_bit(&left[rival])] += deals


cdef inline bint find_marginals(
    const Sampler* base, int num_cards, double* marginals
) noexcept nogil:
    cdef const RankSampler* sampler = <const RankSampler*>base
    cdef uint64_t holding[RIVALS * NUM_CARDS]
    cdef Ways lower_ranks, with_rank
    cdef int rank, rival, card
    memset(holding, 0, sizeof(holding))
    ranks.start_ways(&lower_ranks)
    for rank in range(NUM_RANKS):
        tally_rank(&sampler.dealing, &lower_ranks, rank, holding)
        ranks.add_rank(&sampler.dealing, rank, &lower_ranks, &with_rank)
        lower_ranks = with_rank
    for rival in range(RIVALS):
        for card in range(NUM_CARDS):
            marginals[seat_of(sampler, rival) * num_cards + card] = (
                <double>holding[rival * NUM_CARDS + card] / <double>base.count
            )
    set_marginal(marginals + sampler.info.seat * num_cards, sampler.hand, 1)
    return True


cdef inline void release(Sampler* base) noexcept nogil:
    free(base)


cdef inline Verdict deduce_constraints(RankSampler* sampler) noexcept nogil:
    cdef const InfoSet* info = &sampler.info
    cdef RankDealing* dealing = &sampler.dealing
    cdef Holding played[PLAYERS]
    cdef Mask openers = seats_that_played(&info.setup) if info.setup.is_given else bit(info.leader)
    cdef History history
    cdef int rival, seat
    if not tally_played(info, played):
        return IMPOSSIBLE
    dealing.unseen = bits_below(NUM_CARDS) ^ info.dealt ^ info.setup.gone
    dealing.openers = (openers | openers << PLAYERS) >> (info.seat + 1)
    for rival in range(RIVALS):
        seat = seat_of(sampler, rival)
        dealing.played[rival] = played[seat]
        dealing.hand_sizes[rival] = info.dealt_sizes[seat] - count_bits(played[seat])
        if dealing.hand_sizes[rival] < 0:
            return IMPOSSIBLE
    sampler.base.count = ranks.count_deals(dealing)
    if sampler.base.count == 0 or not replay(sampler, ranks.nth_deal(dealing, 0), &history, True):
        return IMPOSSIBLE
    sampler.position = history.position
    sampler.hand = cards_left(info.dealt, history.position.four_a_four.holdings[info.seat])
    return ENDS_DEAL if history.position.turn.phase == PHASE_OVER else FITS


cdef inline Verdict prepare(
    const FourAFourPosition* options, const InfoSet* info, Sampler** prepared
) noexcept nogil:
    cdef RankSampler* sampler = <RankSampler*>malloc(sizeof(RankSampler))
    cdef Verdict verdict
    if sampler == NULL:
        return OUT_OF_MEMORY
    sampler.base.draw_world = draw_world
    sampler.base.draw_position = draw_position
    sampler.base.draw_piles = draw_piles
    sampler.base.draw_history = draw_history
    sampler.base.complete = complete
    sampler.base.rebuild = rebuild
    sampler.base.find_marginals = find_marginals
    sampler.base.release = release
    memcpy(&sampler.position, options, sizeof(FourAFourPosition))
    memcpy(&sampler.info, info, sizeof(InfoSet))
    verdict = deduce_constraints(sampler)
    if verdict == FITS:
        prepared[0] = &sampler.base
    else:
        release(&sampler.base)
    return verdict
