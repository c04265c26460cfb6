/* More operations on the vectors of vector.h, for playouts that need 16 bits in each lane. */

#ifndef CARDCORE_SHORTS_H
#define CARDCORE_SHORTS_H

#include "cardcore/base/vector.h"

typedef int16_t lanes_i16 __attribute__((vector_size(CARDCORE_LANES)));

static CYTHON_INLINE lanes_u16 shorts_all(int value) {
    lanes_u16 all = (lanes_u16){0} + (uint16_t)value;
#ifdef CARDCORE_X86
    /* Where gcc knows a constant, it builds it anew from a scalar register at each use. */
    if (__builtin_constant_p(value) && value) __asm__("" : "+v"(all));
#endif
    return all;
}

static CYTHON_INLINE lanes_u16 shorts_equal(lanes_u16 a, lanes_u16 b) {
    return (lanes_u16)(a == b);
}

static CYTHON_INLINE lanes_u16 shorts_greater(lanes_u16 a, lanes_u16 b) {
    return (lanes_u16)((lanes_i16)a > (lanes_i16)b);
}

static CYTHON_INLINE lanes_u16 shorts_where(lanes_u16 flags, lanes_u16 yes, lanes_u16 no) {
    return (flags & yes) | (~flags & no);
}

#define shorts_larger(a, b) ((lanes_u16)lanes_larger((lanes_u8)(a), (lanes_u8)(b)))

static CYTHON_INLINE lanes_u16 shorts_count_bits(lanes_u16 sets) {
#if defined(CARDCORE_X86) && CARDCORE_LANES > 16
    /* The counts for 0 ... 7 and for 8 ... 15, in every 16 bytes. */
    const uint64_t from_0 = 0x0302020102010100, from_8 = 0x0403030203020201;
    lanes_u64 by_nibble;
    for (int i = 0; i < CARDCORE_LANES / 8; i++) by_nibble[i] = i % 2 ? from_8 : from_0;
    lanes_u8 low = (lanes_u8)CARDCORE_X86(shuffle_epi8, by_nibble, sets & 0x0F0F);
    lanes_u8 high = (lanes_u8)CARDCORE_X86(shuffle_epi8, by_nibble, sets >> 4 & 0x0F0F);
    return (lanes_u16)CARDCORE_X86(maddubs_epi16, low + high, lanes_all(1));
#elif defined(CARDCORE_NEON)
    return (lanes_u16)vpaddlq_u8(vcntq_u8((uint8x16_t)sets));
#else
    sets -= sets >> 1 & 0x5555;
    sets = (sets & 0x3333) + (sets >> 2 & 0x3333);
    sets = (sets + (sets >> 4)) & 0x0F0F;
    return (sets + (sets << 8)) >> 8;
#endif
}

static CYTHON_INLINE uint32_t shorts_flagged(lanes_u16 flags) {
#if !defined(CARDCORE_X86)
    uint32_t bits = 0;
    for (int i = 0; i < CARDCORE_LANES / 8; i++) {
        /* The product gathers the lowest bits of four lanes in its top four. */
        uint64_t four = ((lanes_u64)flags)[i] & 0x0001000100010001;
        bits |= (uint32_t)(four * 0x1000200040008000 >> 60) << 4 * i;
    }
    return bits;
#elif CARDCORE_LANES == 64
    return CARDCORE_X86(test_epi16_mask, flags, flags);
#elif CARDCORE_LANES == 32
    __m128i low = _mm256_castsi256_si128((__m256i)flags);
    return _mm_movemask_epi8(_mm_packs_epi16(low, _mm256_extracti128_si256((__m256i)flags, 1)));
#else
    return _mm_movemask_epi8(CARDCORE_X86(packs_epi16, flags, shorts_all(0)));
#endif
}

#define cardcore_keep_in_memory(object) __asm__ volatile("" : : "r"(object) : "memory")

#endif
