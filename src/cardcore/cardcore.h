/* cardcore for compiled callers: one table of calls over an opaque position.
 *
 * Compile with the folder that cardcore.get_include() names on the include path. There is nothing
 * to link. A Python extension gets the table from cardcore_import(); other code is handed
 * cardcore.capi.TABLE, and checks it with cardcore_fits().
 *
 * All of this file is stable. Later releases only add calls to the end of the table.
 */

#ifndef CARDCORE_H
#define CARDCORE_H

#include <stdint.h>

#define CARDCORE_ABI 1

/* Sizes of what callers allocate, with room for later games. */
#define CARDCORE_POSITION_SIZE 256
#define CARDCORE_MAX_MOVES 256
#define CARDCORE_MAX_SEATS 8

/* The mover of a deal that is over. */
#define CARDCORE_NOBODY (-1)
/* Errors. A call that returns one has changed nothing. */
#define CARDCORE_ILLEGAL_MOVE (-2)
#define CARDCORE_BAD_ARGUMENT (-3)

#define CARDCORE_PHASE_PASS 0
#define CARDCORE_PHASE_DOUBLE 1
#define CARDCORE_PHASE_PLAY 2
#define CARDCORE_PHASE_FORK 3
#define CARDCORE_PHASE_HOOK 4
#define CARDCORE_PHASE_OVER 5

/* A deal of any game with its options, which cannot take a move back. Any buffer of this size at
 * a multiple of 8 will do. It owns nothing, and means nothing to another process. */
typedef struct cardcore_position {
    uint64_t opaque[CARDCORE_POSITION_SIZE / 8];
} cardcore_position;

/* Draws the worlds that fit one view. It never changes, so threads can share it. */
typedef struct cardcore_sampler cardcore_sampler;

/* Chooses moves as a cardcore.Policy does. It never changes, so threads can share it. */
typedef struct cardcore_policy cardcore_policy;

/* `rng` is one word of any value, which each use advances. Give each thread its own.
 *
 * A null or misaligned pointer, or a position that was never filled in, is CARDCORE_BAD_ARGUMENT.
 * Nothing checks the room behind a pointer, a position whose bytes were edited, or a sampler or
 * policy that was closed. */
typedef struct cardcore_api {
    uint32_t abi;
    uint32_t size; /* of this table, in bytes */

    /* These three need the GIL. `state` and `view` are PyObject pointers. On failure `load`
     * returns -1 and `open_sampler` NULL, with a Python exception set. */
    int (*load)(cardcore_position *position, void *state);
    /* The sampler keeps its view alive. Close it once, after its last use. */
    cardcore_sampler *(*open_sampler)(void *view);
    void (*close_sampler)(cardcore_sampler *sampler);

    /* The rest never touch Python. These two return 0. */
    int (*copy)(cardcore_position *target, const cardcore_position *source);
    int (*sample)(cardcore_position *target, const cardcore_sampler *sampler, uint64_t *rng);
    /* Returns the next mover's `legal_mask`, which saves a call; in 4A4, 0. */
    int64_t (*play)(cardcore_position *position, int64_t move);

    /* Writes the legal moves, ascending, and returns how many. Needs room for MAX_MOVES. */
    int (*legal_moves)(const cardcore_position *position, uint8_t *moves);
    /* Bit `move` for each legal move. Not for 4A4, whose moves do not fit a word. */
    int64_t (*legal_mask)(const cardcore_position *position);
    /* A uniform choice among the legal moves, or CARDCORE_ILLEGAL_MOVE if the deal is over. */
    int (*random_move)(const cardcore_position *position, uint64_t *rng);

    int (*players)(const cardcore_position *position);
    int (*player)(const cardcore_position *position);
    int (*phase)(const cardcore_position *position);
    /* A seat's cards as a mask. For seat `players`, the face-down cards. */
    int64_t (*hand)(const cardcore_position *position, int64_t seat);
    /* Writes the trick in play from its lead on, or in 4A4 the move to beat if there is one, and
     * returns how many moves that is. Needs room for MAX_SEATS. */
    int (*trick)(const cardcore_position *position, uint8_t *moves);

    /* These two write a value for each seat, and return how many. Need room for MAX_SEATS. */
    int (*scores)(const cardcore_position *position, int32_t *scores);
    int (*returns)(const cardcore_position *position, double *returns);
    int64_t (*key)(const cardcore_position *position);

    /* The calls from here on came after release 0.1. These three need the GIL, take PyObject
     * pointers, and fail as `open_sampler` does. NULL counts as None for `weights`, which is as in
     * View.sample, and for `policy`. */
    cardcore_sampler *(*open_weighted_sampler)(void *view, void *weights);
    /* `policy` is a cardcore.Policy, which is kept alive, or None for uniform moves. At temperature
     * 1 a move is drawn by the policy's chances, and at 0 it is the best. Close it once. */
    cardcore_policy *(*open_policy)(void *policy, double temperature);
    void (*close_policy)(cardcore_policy *policy);

    /* The rest never touch Python. */
    int (*tensor_size)(const cardcore_position *position);
    /* Writes what View.tensor gives for a seat, and returns its size. Needs room for that. */
    int (*tensor)(const cardcore_position *position, int64_t seat, int8_t *tensor);
    /* The policy's move, or CARDCORE_ILLEGAL_MOVE if the deal is over. In these four calls, a
     * policy for another game is CARDCORE_BAD_ARGUMENT. */
    int (*policy_move)(const cardcore_position *position, const cardcore_policy *policy,
                       uint64_t *rng);
    /* Finishes a copy of the deal by the policy, and then does as `returns` does. */
    int (*playout)(const cardcore_position *position, const cardcore_policy *policy, uint64_t *rng,
                   double *returns);
    /* Writes a row of Batch.logits, whatever the policy's temperature, and returns its length, which
     * is the game's number of moves. Needs room for MAX_MOVES. */
    int (*policy_logits)(const cardcore_position *position, const cardcore_policy *policy,
                         float *logits);
    /* Writes a row of Batch.values, and returns the number of seats. Needs room for MAX_SEATS. It is
     * CARDCORE_BAD_ARGUMENT if the policy has no critic for the position's options and totals. */
    int (*policy_values)(const cardcore_position *position, const cardcore_policy *policy,
                         double *returns);
    /* As Batch.solve. `bounds` holds a window, a < b, which may be infinite. Replaces it with a lower
     * and an upper bound on the seat's double-dummy value, and returns 0. The search stops with the
     * bounds that it has after `max_nodes`, which is not negative, or if there is no memory. */
    int (*solve)(const cardcore_position *position, int64_t seat, double *bounds,
                 int64_t max_nodes);
} cardcore_api;

/* Whether a table has every call that this header declares. */
static inline int cardcore_fits(const cardcore_api *api) {
    return api && api->abi == CARDCORE_ABI && api->size >= sizeof(cardcore_api);
}

#ifdef Py_PYTHON_H
/* Import cardcore and return its table, which lasts as long as the process. Needs the GIL.
 * Returns NULL with a Python exception set if the installed release does not fit this header. */
static inline const cardcore_api *cardcore_import(void) {
    const cardcore_api *api;
    PyObject *module = PyImport_ImportModule("cardcore.capi");
    if (!module) return NULL;
    Py_DECREF(module);
    api = (const cardcore_api *)PyCapsule_Import("cardcore.capi._capsule", 0);
    if (!api || cardcore_fits(api)) return api;
    PyErr_Format(PyExc_ImportError,
                 "this module was compiled for cardcore's ABI %d with a table of %zu bytes, but "
                 "the installed cardcore has ABI %u with %u: "
                 "upgrade cardcore, or compile the module again",
                 CARDCORE_ABI, sizeof(cardcore_api), (unsigned)api->abi, (unsigned)api->size);
    return NULL;
}
#endif

#endif
