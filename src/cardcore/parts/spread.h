/* Writes each of 32 bits as a byte, the lowest first. */

#ifndef CARDCORE_SPREAD_H
#define CARDCORE_SPREAD_H

#include <stdint.h>
#include <string.h>

#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__) && defined(__ARM_NEON)
#include <arm_neon.h>
#endif

static inline void cardcore_spread_bits(int8_t* out, uint32_t bits) {
#if defined(__AVX2__)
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
#elif defined(__aarch64__) && defined(__ARM_NEON)
    const uint64_t each = 0x0101010101010101ULL;
    const uint8x16_t places = (uint8x16_t)vdupq_n_u64(0x8040201008040201ULL);
    const uint8x16_t word = (uint8x16_t)vdupq_n_u32(bits);
    uint8x16_t low = vqtbl1q_u8(word, (uint8x16_t)(uint64x2_t){0, each});
    uint8x16_t high = vqtbl1q_u8(word, (uint8x16_t)(uint64x2_t){2 * each, 3 * each});
    vst1q_u8((uint8_t*)out, vminq_u8(low & places, vdupq_n_u8(1)));
    vst1q_u8((uint8_t*)out + 16, vminq_u8(high & places, vdupq_n_u8(1)));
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

#endif
