# Playouts over the mask rules, one at a time, for a game that has no lanes.

from cardcore.rng cimport FOR_PLAYOUTS, FOR_SIMULATE, Rng, seed_rng


cdef void play_one_by_one(const Position* position, Rows rows) noexcept nogil:
    cdef const AnyPosition* positions = <const AnyPosition*>position
    cdef bint shuffles = rows.source == SHUFFLES
    cdef Position playout
    cdef Deal deal
    cdef Rng rng
    cdef uint64_t row
    memset(&deal, 0, sizeof(deal))
    for row in range(rows.count):
        seed_rng(&rng, rows.seed, FOR_SIMULATE if shuffles else FOR_PLAYOUTS, rows.first + row)
        playout = (<Position*>&positions[row if rows.source == EACH_POSITION else 0])[0]
        if shuffles:
            deal.number = rows.first + row
            generic.shuffle(&playout, &deal, &rng)
            generic.start(&playout, &deal)
        generic.play_out(&playout, &rng)
        generic.scores(&playout, rows.scores + row * generic.num_players(&playout))
