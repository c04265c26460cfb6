from libc.stdint cimport uint64_t


cpdef uint64_t fresh_seed() except? 0
