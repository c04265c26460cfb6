/* Flat Monte Carlo search for any of the games, in C that knows nothing of Python.
 * best_move.py compiles and calls it. */

#include <cardcore/cardcore.h>

/* Return the move with the best mean return for the seat to move, over n worlds that fit its view,
 * each played out at random. A negative result is an error code. */
int best_move(const cardcore_api *api, const cardcore_sampler *sampler, int n, uint64_t seed) {
    cardcore_position world, position;
    uint8_t moves[CARDCORE_MAX_MOVES];
    double totals[CARDCORE_MAX_MOVES] = {0};
    double returns[CARDCORE_MAX_SEATS];
    uint64_t rng = seed;
    int best = 0;

    if (!cardcore_fits(api) || api->sample(&world, sampler, &rng) < 0) return CARDCORE_BAD_ARGUMENT;
    /* The viewer's moves are the same in every world. */
    const int seat = api->player(&world);
    const int count = api->legal_moves(&world, moves);
    if (count == 0) return CARDCORE_ILLEGAL_MOVE;

    for (int drawn = 0; drawn < n; drawn++) {
        if (api->sample(&world, sampler, &rng) < 0) return CARDCORE_BAD_ARGUMENT;
        for (int index = 0; index < count; index++) {
            api->copy(&position, &world);
            if (api->play(&position, moves[index]) < 0) return CARDCORE_ILLEGAL_MOVE;
            while (api->player(&position) >= 0)
                if (api->play(&position, api->random_move(&position, &rng)) < 0)
                    return CARDCORE_ILLEGAL_MOVE;
            api->returns(&position, returns);
            totals[index] += returns[seat];
        }
    }
    for (int index = 1; index < count; index++)
        if (totals[index] > totals[best]) best = index;
    return moves[best];
}
