/* Vectors of bytes, and the few operations on them that C has no operator for. */

#ifndef CARDCORE_VECTOR_H
#define CARDCORE_VECTOR_H

#include <stdint.h>

/* A build may set this to 16, 32 or 64. A width that the CPU lacks gets the plain loops. */
#ifndef CARDCORE_LANES
#if defined(__AVX512BW__)
#define CARDCORE_LANES 64
#elif defined(__AVX2__)
#define CARDCORE_LANES 32
#else
#define CARDCORE_LANES 16
#endif
#endif

#if CARDCORE_LANES == 64 && defined(__AVX512BW__)
#define CARDCORE_X86(name, a, b) _mm512_##name((__m512i)(a), (__m512i)(b))
#elif CARDCORE_LANES == 32 && defined(__AVX2__)
#define CARDCORE_X86(name, a, b) _mm256_##name((__m256i)(a), (__m256i)(b))
#elif CARDCORE_LANES == 16 && defined(__SSE2__)
#define CARDCORE_X86(name, a, b) _mm_##name((__m128i)(a), (__m128i)(b))
#elif CARDCORE_LANES == 16 && defined(__aarch64__) && defined(__ARM_NEON)
#define CARDCORE_NEON
#endif

#ifdef CARDCORE_X86
#include <immintrin.h>
#elif defined(CARDCORE_NEON)
#include <arm_neon.h>
#endif

/* Loops over seats and suits unroll only where the counts are constants, so every `cdef inline`
   function of a module that uses lanes must really be inlined. */
#undef CYTHON_INLINE
#define CYTHON_INLINE inline __attribute__((always_inline, unused))

typedef uint8_t lanes_u8 __attribute__((vector_size(CARDCORE_LANES)));
typedef int8_t lanes_i8 __attribute__((vector_size(CARDCORE_LANES)));
typedef uint16_t lanes_u16 __attribute__((vector_size(CARDCORE_LANES)));
typedef uint64_t lanes_u64 __attribute__((vector_size(CARDCORE_LANES)));

static CYTHON_INLINE lanes_u8 lanes_all(int value) { return (lanes_u8){0} + (uint8_t)value; }

static CYTHON_INLINE lanes_u8 lanes_equal(lanes_u8 a, lanes_u8 b) { return (lanes_u8)(a == b); }

static CYTHON_INLINE lanes_u8 lanes_greater(lanes_u8 a, lanes_u8 b) {
    return (lanes_u8)((lanes_i8)a > (lanes_i8)b);
}

static CYTHON_INLINE lanes_u8 lanes_where(lanes_u8 flags, lanes_u8 yes, lanes_u8 no) {
#if defined(CARDCORE_X86) && CARDCORE_LANES == 32
    return (lanes_u8)_mm256_blendv_epi8((__m256i)no, (__m256i)yes, (__m256i)flags);
#elif defined(CARDCORE_NEON)
    return (lanes_u8)vbslq_u8((uint8x16_t)flags, (uint8x16_t)yes, (uint8x16_t)no);
#else
    return (flags & yes) | (~flags & no);
#endif
}

static CYTHON_INLINE lanes_u8 lanes_larger(lanes_u8 a, lanes_u8 b) {
#ifdef CARDCORE_X86
    return (lanes_u8)CARDCORE_X86(max_epu8, a, b);
#elif defined(CARDCORE_NEON)
    return (lanes_u8)vmaxq_u8((uint8x16_t)a, (uint8x16_t)b);
#else
    return lanes_where((lanes_u8)(a > b), a, b);
#endif
}

static CYTHON_INLINE lanes_u8 lanes_smaller(lanes_u8 a, lanes_u8 b) {
#ifdef CARDCORE_X86
    return (lanes_u8)CARDCORE_X86(min_epu8, a, b);
#elif defined(CARDCORE_NEON)
    return (lanes_u8)vminq_u8((uint8x16_t)a, (uint8x16_t)b);
#else
    return lanes_where((lanes_u8)(a < b), a, b);
#endif
}

/* `lanes_where` for values of a known order. SSE2 has no blend, and saves a step by the order. */
#if defined(CARDCORE_X86) && CARDCORE_LANES == 16
#define lanes_raise_where(flags, higher, lower) lanes_larger((flags) & (higher), lower)
#define lanes_lower_where(flags, lower, higher) lanes_larger(~(flags) & (higher), lower)
#else
#define lanes_raise_where lanes_where
#define lanes_lower_where lanes_where
#endif

/* AVX-512 compares into a mask register, and blends or adds by that without making flags of it. */
#if defined(CARDCORE_X86) && CARDCORE_LANES == 64
#define lanes_raise_if_greater(a, b, yes, no) \
    ((lanes_u8)_mm512_mask_blend_epi8( \
        CARDCORE_X86(cmpgt_epi8_mask, a, b), (__m512i)(no), (__m512i)(yes)))
#define lanes_lower_if_greater lanes_raise_if_greater
#define lanes_add_if_greater(a, b, total, one) \
    (*(total) = (lanes_u8)_mm512_mask_add_epi8( \
        (__m512i)*(total), CARDCORE_X86(cmpgt_epi8_mask, a, b), (__m512i)*(total), \
        _mm512_set1_epi8(one)))
#else
#define lanes_add_if_greater(a, b, total, one) \
    (*(total) = (one) > 0 ? *(total) - lanes_greater(a, b) : *(total) + lanes_greater(a, b))
#define lanes_raise_if_greater(a, b, yes, no) lanes_raise_where(lanes_greater(a, b), yes, no)
#define lanes_lower_if_greater(a, b, yes, no) lanes_lower_where(lanes_greater(a, b), yes, no)
#endif

/* Each lane's entry of a table that is repeated in every 16 bytes. SSE2 has no such instruction. */
#if defined(CARDCORE_X86) && CARDCORE_LANES >= 32
#define CARDCORE_LOOKUPS_PAY 1
#define lanes_look_up(table, index) ((lanes_u8)CARDCORE_X86(shuffle_epi8, table, index))
#else
#define CARDCORE_LOOKUPS_PAY 0
static CYTHON_INLINE lanes_u8 lanes_look_up(lanes_u8 table, lanes_u8 index) {
    for (int i = 0; i < CARDCORE_LANES; i++) index[i] = table[index[i] % 16];
    return index;
}
#endif

static CYTHON_INLINE lanes_u16 lanes_multiply_high(lanes_u16 a, lanes_u16 b) {
#ifdef CARDCORE_X86
    return (lanes_u16)CARDCORE_X86(mulhi_epu16, a, b);
#elif defined(CARDCORE_NEON)
    uint32x4_t low = vmull_u16(vget_low_u16((uint16x8_t)a), vget_low_u16((uint16x8_t)b));
    uint32x4_t high = vmull_high_u16((uint16x8_t)a, (uint16x8_t)b);
    return (lanes_u16)vuzp2q_u16((uint16x8_t)low, (uint16x8_t)high);
#else
    for (int i = 0; i < CARDCORE_LANES / 2; i++) a[i] = (uint16_t)((uint32_t)a[i] * b[i] >> 16);
    return a;
#endif
}

static CYTHON_INLINE lanes_u16 lanes_excess(lanes_u16 a, lanes_u16 b) {
#ifdef CARDCORE_X86
    return (lanes_u16)CARDCORE_X86(subs_epu16, a, b);
#elif defined(CARDCORE_NEON)
    return (lanes_u16)vqsubq_u16((uint16x8_t)a, (uint16x8_t)b);
#else
    return (a - b) & (lanes_u16)(a > b);
#endif
}

static CYTHON_INLINE int lanes_any(lanes_u16 a) {
#if defined(CARDCORE_NEON)
    return ((lanes_u64)vpmaxq_u32((uint32x4_t)a, (uint32x4_t)a))[0] != 0;
#elif !defined(CARDCORE_X86)
    uint64_t bits = 0;
    for (int i = 0; i < CARDCORE_LANES / 8; i++) bits |= ((lanes_u64)a)[i];
    return bits != 0;
#elif CARDCORE_LANES == 64
    return CARDCORE_X86(test_epi16_mask, a, a) != 0;
#elif CARDCORE_LANES == 32
    return !CARDCORE_X86(testz_si256, a, a);
#else
    return _mm_movemask_epi8((__m128i)(a == 0)) != 0xFFFF;
#endif
}

#endif
