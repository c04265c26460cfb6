# Makes every `cdef inline` function of a module really inline. Left to itself, the compiler stops
# inlining the rules once a kernel uses them in many loops.

cdef extern from *:
    """
    #undef CYTHON_INLINE
    #define CYTHON_INLINE inline __attribute__((always_inline, unused))
    """
