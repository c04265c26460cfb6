/* What features need that C has no operator for, or no quick one. */

#ifndef CARDCORE_FEATURE_INTRINSICS_H
#define CARDCORE_FEATURE_INTRINSICS_H

#include "cardcore/base/shorts.h"

/* Features cap a count dozens of times for each choice. One load replaces three instructions. */
#define SHORTFALLS_4(i) (i) - 64, (i) - 63, (i) - 62, (i) - 61
#define SHORTFALLS_16(i) SHORTFALLS_4(i), SHORTFALLS_4(i + 4), SHORTFALLS_4(i + 8), SHORTFALLS_4(i + 12)
static const int64_t cardcore_shortfalls[129] __attribute__((unused)) = { /* min(index - 64, 0) */
    SHORTFALLS_16(0), SHORTFALLS_16(16), SHORTFALLS_16(32), SHORTFALLS_16(48)};
#define cardcore_capped(count, cap) (cardcore_shortfalls[(count) + 64 - (cap)] + (cap))

#if defined(CARDCORE_X86) && CARDCORE_LANES == 32
#define CARDCORE_AVX2_SHORTS
#endif

static CYTHON_INLINE lanes_u16 shorts_plain(int value) { return (lanes_u16){0} + (uint16_t)value; }

static CYTHON_INLINE lanes_u16 shorts_times(lanes_u16 a, int factor) {
    lanes_u16 factors = shorts_plain(factor);
#ifdef CARDCORE_AVX2_SHORTS
    /* gcc would multiply by a constant in up to five shifts and additions. */
    if (__builtin_constant_p(factor) && factor & (factor - 1)) {
        __asm__("vpmullw %2, %1, %0" : "=v"(a) : "v"(a), "vm"(factors));
        return a;
    }
#endif
    return a * factors;
}

static CYTHON_INLINE lanes_u16 shorts_smaller(lanes_u16 a, lanes_u16 b) {
#ifdef CARDCORE_AVX2_SHORTS
    return (lanes_u16)CARDCORE_X86(min_epu16, a, b);
#else
    return a - lanes_excess(a, b);
#endif
}

static CYTHON_INLINE lanes_u16 shorts_bit(lanes_u16 index) {
#ifdef CARDCORE_AVX2_SHORTS
    /* Each byte looks itself up, and the high one 8 lower. A negative index gives 0. */
    const lanes_u64 powers = {0x8040201008040201, 0, 0x8040201008040201, 0};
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

/* For fields of 12 or 13 bits. The fifth, which is what remains, is read only if asked for. */
static CYTHON_INLINE lanes_u16 shorts_field(uint64_t word, int size, int fifth, lanes_u16 index) {
    const uint16_t mask = (1 << size) - 1;
#ifdef CARDCORE_AVX2_SHORTS
    /* First each of four fields is brought to the start of its own 32 bits. */
#define FIELD_BYTES(i) 0x03020100 + 0x01010101 * (i * size / 8)
#define FIELD_SHIFT(i) i * size % 8
#define FIELDS(of) _mm256_setr_epi32(of(0), of(1), of(2), of(3), of(0), of(1), of(2), of(3))
    __m256i words = _mm256_set1_epi64x(word);
    __m256i table = _mm256_shuffle_epi8(words, FIELDS(FIELD_BYTES));
    lanes_u16 bytes = shorts_times(index, 0x0404) + 0x0100;
    table = _mm256_srlv_epi32(table, FIELDS(FIELD_SHIFT));
    if (fifth) {
        table = _mm256_blend_epi16(table, _mm256_srli_epi64(words, 4 * size - 48), 0x80);
        bytes = shorts_smaller(bytes, shorts_plain(0x0F0E));
    }
    return (lanes_u16)CARDCORE_X86(shuffle_epi8, table, bytes) & mask;
#elif defined(CARDCORE_NEON)
    lanes_u16 table = {0};
    for (int i = 0; i < 4 + fifth; i++) table[i] = (uint16_t)(word >> size * i);
    return (lanes_u16)vqtbl1q_u8((uint8x16_t)table, (uint8x16_t)(index * 0x0202 + 0x0100)) & mask;
#else
    lanes_u16 found = {0};
    for (uint16_t i = 0; i < 4 + fifth; i++) {
        found |= (lanes_u16)(index == i) & (uint16_t)(word >> size * i);
    }
    return found & mask;
#endif
}

#endif
