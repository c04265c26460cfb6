# cython: language_level=3, cdivision=True
"""The kinds of field in a tensor. Each call writes all of one field, and returns its end."""

from libc.stdint cimport int64_t, int8_t, uint32_t
from libc.string cimport memcpy, memset

from cardcore.base.bits cimport Mask

cdef extern from * nogil:
    """
    #include <string.h>
    #ifdef __AVX2__
    #include <immintrin.h>
    #elif defined(__SSE2__)
    #include <emmintrin.h>
    #endif

    static inline void cardcore_spread_bits(int8_t* out, uint32_t bits) {
    #ifdef __AVX2__
        const long long each = 0x0101010101010101LL;
        __m256i bytes = _mm256_shuffle_epi8(
            _mm256_set1_epi32((int)bits), _mm256_setr_epi64x(0, each, 2 * each, 3 * each));
        bytes = _mm256_and_si256(bytes, _mm256_set1_epi64x((long long)0x8040201008040201ULL));
        _mm256_storeu_si256((__m256i*)out, _mm256_min_epu8(bytes, _mm256_set1_epi8(1)));
    #elif defined(__SSE2__)
        const __m128i places = _mm_set1_epi64x((long long)0x8040201008040201ULL);
        __m128i copies = _mm_cvtsi32_si128((int)bits);
        copies = _mm_unpacklo_epi8(copies, copies);
        copies = _mm_unpacklo_epi16(copies, copies);
        __m128i low = _mm_and_si128(_mm_unpacklo_epi32(copies, copies), places);
        __m128i high = _mm_and_si128(_mm_unpackhi_epi32(copies, copies), places);
        _mm_storeu_si128((__m128i*)out, _mm_min_epu8(low, _mm_set1_epi8(1)));
        _mm_storeu_si128((__m128i*)(out + 16), _mm_min_epu8(high, _mm_set1_epi8(1)));
    #else
        typedef uint64_t Words __attribute__((vector_size(16)));
        typedef uint8_t Bytes __attribute__((vector_size(16)));
        const uint64_t each = 0x0101010101010101ULL;
        const Bytes places = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
        for (int half = 0; half < 2; half++, bits >>= 16) {
            Words copies = {(bits & 255) * each, (bits >> 8 & 255) * each};
            Bytes bytes = (Bytes)(((Bytes)copies & places) == places) & 1;
            memcpy(out + 16 * half, &bytes, 16);
        }
    #endif
    }
    """
    # Writes each of 32 bits as a byte, the lowest first.
    void spread_bits "cardcore_spread_bits"(int8_t* out, uint32_t bits) noexcept

cdef enum:
    LARGEST_ENTRY = 127

# Who looks, among how many seats.
cdef struct Viewer:
    int seat
    int players


cdef inline int seat_at(Viewer viewer, int place) noexcept nogil:
    """The seat so many places to the viewer's left."""
    cdef int seat = viewer.seat + place
    return seat - viewer.players if seat >= viewer.players else seat


cdef inline int8_t* put_plane(int8_t* out, Mask bits, int width) noexcept nogil:
    """One entry for each of up to 64 bits. The halves overlap, so neither runs past the end."""
    cdef int8_t narrow[32]
    if width < 32:
        spread_bits(narrow, <uint32_t>bits)
        memcpy(out, narrow, width)
    else:
        spread_bits(out, <uint32_t>bits)
        spread_bits(out + width - 32, <uint32_t>(bits >> (width - 32)))
    return out + width


cdef inline int8_t* put_number(int8_t* out, int64_t number) noexcept nogil:
    out[0] = max(-LARGEST_ENTRY, min(number, <int64_t>LARGEST_ENTRY))
    return out + 1


cdef inline int8_t* put_choice(int8_t* out, int index, int width) noexcept nogil:
    """A one at `index` among zeros, or only zeros if it is negative."""
    memset(out, 0, <unsigned>width)
    out[max(index, 0)] = index >= 0
    return out + width


cdef inline int8_t* put_seat_if(int8_t* out, Viewer viewer, int seat, bint is_shown) noexcept nogil:
    """A one at the place of a seat, or only zeros."""
    cdef int place = seat - viewer.seat
    place += viewer.players if place < 0 else 0
    return put_choice(out, place if is_shown else -1, viewer.players)


cdef inline int8_t* put_seat(int8_t* out, Viewer viewer, int seat) noexcept nogil:
    """A one at the place of a seat, or only zeros for NOBODY."""
    return put_seat_if(out, viewer, seat, seat >= 0)
