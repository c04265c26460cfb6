# cython: language_level=3
"""cardcore for outside Cython modules. This is the one public, stable .pxd file.

    from cardcore.capi cimport Api, Position, import_api

    cdef const Api* calls = import_api()

cardcore.h says what each call does.
"""

from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint32_t, uint64_t

cdef extern from "cardcore/cardcore.h":
    enum:
        ABI "CARDCORE_ABI"
        POSITION_SIZE "CARDCORE_POSITION_SIZE"
        MAX_MOVES "CARDCORE_MAX_MOVES"
        MAX_SEATS "CARDCORE_MAX_SEATS"
        NOBODY "CARDCORE_NOBODY"
        ILLEGAL_MOVE "CARDCORE_ILLEGAL_MOVE"
        BAD_ARGUMENT "CARDCORE_BAD_ARGUMENT"
        PHASE_PASS "CARDCORE_PHASE_PASS"
        PHASE_DOUBLE "CARDCORE_PHASE_DOUBLE"
        PHASE_PLAY "CARDCORE_PHASE_PLAY"
        PHASE_FORK "CARDCORE_PHASE_FORK"
        PHASE_HOOK "CARDCORE_PHASE_HOOK"
        PHASE_OVER "CARDCORE_PHASE_OVER"

    ctypedef struct Position "cardcore_position":
        pass

    ctypedef struct Sampler "cardcore_sampler"

    ctypedef struct Policy "cardcore_policy"

    ctypedef struct Api "cardcore_api":
        uint32_t abi
        uint32_t size
        int (*load)(Position* position, object state) except -1
        Sampler* (*open_sampler)(object view) except NULL
        void (*close_sampler)(Sampler* sampler) noexcept
        int (*copy)(Position* target, const Position* source) noexcept nogil
        int (*sample)(Position* target, const Sampler* sampler, uint64_t* rng) noexcept nogil
        int64_t (*play)(Position* position, int64_t move) noexcept nogil
        int (*legal_moves)(const Position* position, uint8_t* moves) noexcept nogil
        int64_t (*legal_mask)(const Position* position) noexcept nogil
        int (*random_move)(const Position* position, uint64_t* rng) noexcept nogil
        int (*players)(const Position* position) noexcept nogil
        int (*player)(const Position* position) noexcept nogil
        int (*phase)(const Position* position) noexcept nogil
        int64_t (*hand)(const Position* position, int64_t seat) noexcept nogil
        int (*trick)(const Position* position, uint8_t* moves) noexcept nogil
        int (*scores)(const Position* position, int32_t* scores) noexcept nogil
        int (*returns)(const Position* position, double* returns) noexcept nogil
        int64_t (*key)(const Position* position) noexcept nogil
        Sampler* (*open_weighted_sampler)(object view, object weights) except NULL
        Policy* (*open_policy)(object policy, double temperature) except NULL
        void (*close_policy)(Policy* policy) noexcept
        int (*tensor_size)(const Position* position) noexcept nogil
        int (*tensor)(const Position* position, int64_t seat, int8_t* tensor) noexcept nogil
        int (*policy_move)(
            const Position* position, const Policy* policy, uint64_t* rng
        ) noexcept nogil
        int (*playout)(
            const Position* position, const Policy* policy, uint64_t* rng, double* returns
        ) noexcept nogil
        int (*policy_logits)(
            const Position* position, const Policy* policy, float* logits
        ) noexcept nogil
        int (*policy_values)(
            const Position* position, const Policy* policy, double* returns
        ) noexcept nogil
        int (*solve)(
            const Position* position, int64_t seat, double* bounds, int64_t max_nodes
        ) noexcept nogil

    const Api* import_api "cardcore_import"() except NULL
