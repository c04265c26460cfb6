/* A compiled caller, for bench/operations.py. Each loop returns 0, or 1 if a call was refused. */

#include <cardcore/cardcore.h>

/* Random rollouts of sampled worlds, one call of the table at a time. */
int rollouts(const cardcore_api *api, const cardcore_sampler *sampler, int count) {
    cardcore_position world, position;
    double returns[CARDCORE_MAX_SEATS];
    uint64_t rng = 1;
    while (count--) {
        if (api->sample(&world, sampler, &rng) < 0 || api->copy(&position, &world) < 0) return 1;
        while (api->player(&position) != CARDCORE_NOBODY)
            if (api->play(&position, api->random_move(&position, &rng)) < 0) return 1;
        if (api->returns(&position, returns) < 0) return 1;
    }
    return 0;
}

/* Training examples: in each world a policy's move, the tensor after it, and a playout. */
int examples(const cardcore_api *api, const cardcore_sampler *sampler,
             const cardcore_policy *policy, int8_t *tensor, int count) {
    cardcore_position world;
    double returns[CARDCORE_MAX_SEATS];
    uint64_t rng = 1;
    while (count--) {
        if (api->sample(&world, sampler, &rng) < 0) return 1;
        if (api->play(&world, api->policy_move(&world, policy, &rng)) < 0) return 1;
        if (api->tensor(&world, 0, tensor) < 0) return 1;
        if (api->playout(&world, policy, &rng, returns) < 0) return 1;
    }
    return 0;
}
