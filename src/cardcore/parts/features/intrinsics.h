/* What features need that C has no operator for, or no quick one. */

#ifndef CARDCORE_FEATURE_INTRINSICS_H
#define CARDCORE_FEATURE_INTRINSICS_H

#include "cardcore/base/shorts.h"

/* Features cap a count dozens of times for each choice. One load replaces three instructions. */
#define SHORTFALLS_4(i) (i) - 64, (i) - 63, (i) - 62, (i) - 61
#define SHORTFALLS_16(i) \
    SHORTFALLS_4(i), SHORTFALLS_4(i + 4), SHORTFALLS_4(i + 8), SHORTFALLS_4(i + 12)
static const int64_t cardcore_shortfalls[129] __attribute__((unused)) = { /* min(index - 64, 0) */
    SHORTFALLS_16(0), SHORTFALLS_16(16), SHORTFALLS_16(32), SHORTFALLS_16(48)};
#define cardcore_capped(count, cap) (cardcore_shortfalls[(count) + 64 - (cap)] + (cap))

/* SSE2 cannot shuffle bytes. */
#if defined(CARDCORE_X86) && CARDCORE_LANES > 16
#define CARDCORE_AVX
#endif

static CYTHON_INLINE lanes_u16 shorts_plain(int value) { return (lanes_u16){0} + (uint16_t)value; }

static CYTHON_INLINE lanes_u16 quads_all(uint64_t four) {
    return (lanes_u16)((lanes_u64){0} + four);
}

/* A constant that is the same in every 16 bytes. */
#if CARDCORE_LANES == 64
#define QUADS_PAIRED(a, b) ((lanes_u16)(lanes_u64){a, b, a, b, a, b, a, b})
#elif CARDCORE_LANES == 32
#define QUADS_PAIRED(a, b) ((lanes_u16)(lanes_u64){a, b, a, b})
#else
#define QUADS_PAIRED(a, b) ((lanes_u16)(lanes_u64){a, b})
#endif

static CYTHON_INLINE lanes_u16 shorts_times(lanes_u16 a, int factor) {
    lanes_u16 factors = shorts_plain(factor);
#ifdef CARDCORE_AVX
    /* gcc would multiply by a constant in up to five shifts and additions. */
    if (__builtin_constant_p(factor) && factor & (factor - 1)) {
        __asm__("vpmullw %2, %1, %0" : "=v"(a) : "v"(a), "vm"(factors));
        return a;
    }
#endif
    return a * factors;
}

static CYTHON_INLINE lanes_u16 shorts_smaller(lanes_u16 a, lanes_u16 b) {
#ifdef CARDCORE_AVX
    return (lanes_u16)CARDCORE_X86(min_epu16, a, b);
#else
    return a - lanes_excess(a, b);
#endif
}

static CYTHON_INLINE lanes_u16 shorts_bit(lanes_u16 index) {
#ifdef CARDCORE_AVX
    /* Each byte looks itself up, and the high one 8 lower. A negative index gives 0. */
    const lanes_u16 powers = QUADS_PAIRED(0x8040201008040201, 0);
    return (lanes_u16)CARDCORE_X86(shuffle_epi8, powers, shorts_times(index, 0x0101) - 0x0800);
#elif defined(CARDCORE_X86)
    lanes_u16 power = (index & 1) + 1;
    for (int step = 2; step < 16; step *= 2) {
        power = shorts_where((lanes_u16)((index & (uint16_t)step) == 0), power, power << step);
    }
    return power;
#else
    return shorts_plain(1) << index;
#endif
}

static CYTHON_INLINE lanes_u16 quads_spread(lanes_u16 masks, int size) {
    const uint64_t even = ((1ULL << size) - 1) * 0x100000001;
    lanes_u64 words = (lanes_u64)masks;
    words = (words & 0xFFFFFFFF) | words >> 2 * size << 32;
    return (lanes_u16)((words & even) | (words << (16 - size) & even << 16));
}

#if defined(CARDCORE_AVX) || defined(CARDCORE_NEON)
static CYTHON_INLINE lanes_u16 quads_pick(lanes_u16 quads, lanes_u16 index) {
    lanes_u16 bytes = __builtin_constant_p(index[0]) ? index * 0x0202 : shorts_times(index, 0x0202);
    bytes += QUADS_PAIRED(0x0100010001000100, 0x0908090809080908);
#ifdef CARDCORE_AVX
    return (lanes_u16)CARDCORE_X86(shuffle_epi8, quads, bytes);
#else
    return (lanes_u16)vqtbl1q_u8((uint8x16_t)quads, (uint8x16_t)bytes);
#endif
}

#define quads_repeat(quads, index) quads_pick(quads, shorts_plain(index))
#else
static CYTHON_INLINE lanes_u16 quads_repeat(lanes_u16 quads, int index) {
    lanes_u64 words = (lanes_u64)quads >> 16 * index;
#ifdef CARDCORE_X86
    return (lanes_u16)_mm_shufflehi_epi16(_mm_shufflelo_epi16((__m128i)words, 0), 0);
#else
    return (lanes_u16)((words & 0xFFFF) * 0x0001000100010001);
#endif
}

static CYTHON_INLINE lanes_u16 quads_pick(lanes_u16 quads, lanes_u16 index) {
    lanes_u16 found = {0};
    for (uint16_t i = 0; i < 4; i++) found |= (lanes_u16)(index == i) & quads_repeat(quads, i);
    return found;
}
#endif

static CYTHON_INLINE lanes_u16 quads_total(lanes_u16 quads) {
#ifdef CARDCORE_X86
    return quads_repeat((lanes_u16)CARDCORE_X86(sad_epu8, quads, shorts_plain(0)), 0);
#else
    quads += (lanes_u16)((lanes_u64)quads >> 32);
    return quads_repeat(quads + (lanes_u16)((lanes_u64)quads >> 16), 0);
#endif
}

static CYTHON_INLINE lanes_u16 quads_empty(lanes_u16 quads) {
#if defined(CARDCORE_X86) && !defined(CARDCORE_AVX)
    return (lanes_u16)(quads_total(quads) == 0);
#else
    return (lanes_u16)((lanes_u64)quads == 0);
#endif
}

#endif
