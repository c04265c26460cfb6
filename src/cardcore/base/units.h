/* Vectors of a network's units: 16- and 32-bit integers for play, and floats for training. */

#ifndef CARDCORE_UNITS_H
#define CARDCORE_UNITS_H

#include <stdint.h>

#if defined(__AVX512BW__)
#include <immintrin.h>
#define UNITS_BYTES 64
#define UNITS_X86(name) _mm512_##name
#define UNITS_M(value) ((__m512i)(value))
#elif defined(__AVX2__)
#include <immintrin.h>
#define UNITS_BYTES 32
#define UNITS_X86(name) _mm256_##name
#define UNITS_M(value) ((__m256i)(value))
#elif defined(__SSE2__)
#include <emmintrin.h>
#define UNITS_BYTES 16
#define UNITS_X86(name) _mm_##name
#define UNITS_M(value) ((__m128i)(value))
#elif defined(__aarch64__) && defined(__ARM_NEON)
#include <arm_neon.h>
#define UNITS_BYTES 16
#define UNITS_NEON
#else
#define UNITS_BYTES 16
#endif

#define UNITS_WORDS (UNITS_BYTES / 4)
#define UNITS_INLINE static inline __attribute__((always_inline, unused))
#define UNITS_OF(type, name) typedef type name __attribute__((vector_size(UNITS_BYTES), aligned(4)))

/* Sums are unsigned, so that an overflow wraps in the same way on every CPU. */
UNITS_OF(uint16_t, units_u16);
UNITS_OF(int16_t, units_i16);
UNITS_OF(uint32_t, units_u32);
UNITS_OF(uint64_t, units_u64);
UNITS_OF(int32_t, units_i32);
UNITS_OF(float, units_f32);

/* Floats are added up at most eight abreast, so that AVX-512 rounds as AVX2 does. */
typedef float units_sums __attribute__((vector_size(UNITS_BYTES == 16 ? 16 : 32)));

UNITS_INLINE units_u32 units_each_word(uint32_t word) { return (units_u32){0} + word; }

UNITS_INLINE units_u16 units_positive_shorts(units_u16 a) {
#ifdef UNITS_X86
    return (units_u16)UNITS_X86(max_epi16)(UNITS_M(a), UNITS_M((units_u16){0}));
#elif defined(UNITS_NEON)
    return (units_u16)vmaxq_s16((int16x8_t)a, vdupq_n_s16(0));
#else
    return a & (units_u16)((units_i16)a > 0);
#endif
}

UNITS_INLINE units_u16 units_add_in_order(units_u16 sum, units_u16 a) {
    sum += a;
#ifdef UNITS_X86
    /* Otherwise gcc works out the places of many rows first, and spills them. */
    __asm__ volatile("" : "+v"(sum) : : "memory");
#endif
    return sum;
}

UNITS_INLINE units_u32 units_dot_pairs(units_u16 a, units_u16 b) {
#ifdef UNITS_X86
    return (units_u32)UNITS_X86(madd_epi16)(UNITS_M(a), UNITS_M(b));
#elif defined(UNITS_NEON)
    int32x4_t low = vmull_s16(vget_low_s16((int16x8_t)a), vget_low_s16((int16x8_t)b));
    return (units_u32)vpaddq_s32(low, vmull_high_s16((int16x8_t)a, (int16x8_t)b));
#else
    units_i32 lows = ((units_i32)((units_u32)a << 16) >> 16) * ((units_i32)((units_u32)b << 16) >> 16);
    return (units_u32)lows + (units_u32)(((units_i32)a >> 16) * ((units_i32)b >> 16));
#endif
}

UNITS_INLINE units_u32 units_add_dot_pairs(units_u32 sum, units_u16 a, units_u16 b) {
    sum += units_dot_pairs(a, b);
#ifdef UNITS_X86
    /* Otherwise gcc copies all the weights to the stack, and then all the products. */
    __asm__ volatile("" : "+v"(sum) : : "memory");
#endif
    return sum;
}

UNITS_INLINE units_u16 units_positive_narrowed(units_u32 a, int shift) {
#if UNITS_BYTES > 16
    a = (units_u32)UNITS_X86(max_epi32)(UNITS_M(a), UNITS_M((units_u32){0}));
#else
    a &= (units_u32)((units_i32)a > 0);
#endif
    return (units_u16)(a >> shift & 0x7FFF);
}

UNITS_INLINE units_u64 units_each_long(uint64_t value) { return (units_u64){0} + value; }

UNITS_INLINE units_u64 units_multiply_longs(units_u64 a, units_u64 b) {
#ifdef UNITS_X86
    return (units_u64)UNITS_X86(mul_epu32)(UNITS_M(a), UNITS_M(b));
#else
    return a * b;
#endif
}

UNITS_INLINE void units_total_four(
    units_u32 a, units_u32 b, units_u32 c, units_u32 d, int32_t* totals
) {
    const units_u32 four[4] = {a, b, c, d};
#ifdef UNITS_X86
#define UNITS_FOLD(size, a, b) \
    ((units_u32)UNITS_X86(unpacklo_##size)(UNITS_M(a), UNITS_M(b)) + \
     (units_u32)UNITS_X86(unpackhi_##size)(UNITS_M(a), UNITS_M(b)))
    units_u32 low = UNITS_FOLD(epi32, four[0], four[1]), high = UNITS_FOLD(epi32, four[2], four[3]);
    units_u32 sums = UNITS_FOLD(epi64, low, high);
#if UNITS_BYTES == 64
    __m256i eight = _mm256_add_epi32(
        _mm512_castsi512_si256(UNITS_M(sums)), _mm512_extracti64x4_epi64(UNITS_M(sums), 1));
#elif UNITS_BYTES == 32
    __m256i eight = UNITS_M(sums);
#endif
#if UNITS_BYTES == 16
    _mm_storeu_si128((__m128i*)totals, UNITS_M(sums));
#else
    _mm_storeu_si128((__m128i*)totals,
        _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256(eight, 1)));
#endif
#elif defined(UNITS_NEON)
    vst1q_u32((uint32_t*)totals, vpaddq_u32(
        vpaddq_u32((uint32x4_t)four[0], (uint32x4_t)four[1]),
        vpaddq_u32((uint32x4_t)four[2], (uint32x4_t)four[3])));
#else
    for (int i = 0; i < 4; i++) {
        totals[i] = (int32_t)(four[i][0] + four[i][1] + four[i][2] + four[i][3]);
    }
#endif
}

UNITS_INLINE units_f32 units_each_float(float value) { return value - (units_f32){0}; }

UNITS_INLINE units_f32 units_where_positive(units_f32 test, units_f32 value) {
    return (units_f32)((units_i32)value & (test > (units_f32){0}));
}

UNITS_INLINE unsigned units_positive_bits(units_f32 a) {
#if UNITS_BYTES == 64
    return _mm512_cmp_ps_mask(a, (units_f32){0}, _CMP_GT_OQ);
#elif defined(UNITS_X86)
    return (unsigned)UNITS_X86(movemask_ps)((units_f32)(a > (units_f32){0}));
#elif defined(UNITS_NEON)
    return vaddvq_u32(vcgtzq_f32((float32x4_t)a) & (uint32x4_t){1, 2, 4, 8});
#else
    return (a[0] > 0) | (a[1] > 0) << 1 | (a[2] > 0) << 2 | (a[3] > 0) << 3;
#endif
}

#define units_no_sums() ((units_sums){0})

UNITS_INLINE units_sums units_add_floats(units_sums sums, units_f32 a) {
#if UNITS_BYTES == 64
    return sums + _mm512_castps512_ps256(a) + _mm512_extractf32x8_ps(a, 1);
#else
    return sums + a;
#endif
}

UNITS_INLINE float units_total_sums(units_sums a) {
#if UNITS_BYTES == 16
    units_sums b = a;
#else
    __m128 b = _mm256_castps256_ps128(a) + _mm256_extractf128_ps(a, 1);
#endif
    return (b[0] + b[2]) + (b[1] + b[3]);
}

UNITS_INLINE units_f32 units_square_root(units_f32 a) {
#ifdef UNITS_X86
    return UNITS_X86(sqrt_ps)(a);
#elif defined(UNITS_NEON)
    return (units_f32)vsqrtq_f32((float32x4_t)a);
#else
    for (int i = 0; i < UNITS_WORDS; i++) a[i] = __builtin_sqrtf(a[i]);
    return a;
#endif
}

UNITS_INLINE int units_any_word(units_u32 a) {
#if UNITS_BYTES == 64
    return _mm512_test_epi32_mask(UNITS_M(a), UNITS_M(a)) != 0;
#elif UNITS_BYTES == 32
    return !_mm256_testz_si256(UNITS_M(a), UNITS_M(a));
#else
    return (a[0] | a[1] | a[2] | a[3]) != 0;
#endif
}

#define units_to_words(a) ((units_u32)__builtin_convertvector(a, units_i32))
#define units_to_floats(a) __builtin_convertvector((units_i32)(a), units_f32)

#endif
