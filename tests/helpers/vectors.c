/* Holds each vector operation to its meaning, one lane at a time. It needs no Python, so it can be
   built for any CPU and run in an emulator. It prints the instruction set that it checked. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cardcore/base/shorts.h"
#include "cardcore/base/units.h"
#include "cardcore/base/vector.h"
#include "cardcore/parts/spread.h"

#define CHECK(condition) \
    if (!(condition)) { printf("line %d: %s\n", __LINE__, #condition); exit(1); }
#define EACH(vector) for (size_t i = 0; i < sizeof(vector) / sizeof((vector)[0]); i++)
#define FILL(vector) fill(&(vector), sizeof(vector))
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define SMALLER(a, b) ((a) < (b) ? (a) : (b))

/* Half of all shorts are ones at which signs flip and products overflow. */
static void fill(void* vector, size_t size) {
    static const uint16_t edges[] = {0, 1, 0x7F, 0x80, 0xFF, 0x7FFF, 0x8000, 0xFFFF};
    for (size_t place = 0; place < size; place += 2) {
        uint16_t value = rand() & 1 ? edges[rand() % 8] : (uint16_t)rand();
        memcpy((char*)vector + place, &value, 2);
    }
}

static void check_lane_bytes(void) {
    lanes_u8 a, b, c;
    FILL(a), FILL(b), FILL(c);
    lanes_u8 flags = lanes_greater(c, a), high = lanes_larger(a, b), low = lanes_smaller(a, b);
    lanes_u8 more = b, less = b;
    lanes_add_if_greater(c, a, &more, 1), lanes_add_if_greater(c, a, &less, -1);
    EACH(a) {
        CHECK(lanes_all(a[0])[i] == a[0]);
        CHECK(lanes_equal(a, b)[i] == (a[i] == b[i] ? 255 : 0));
        CHECK(flags[i] == ((int8_t)c[i] > (int8_t)a[i] ? 255 : 0));
        CHECK(high[i] == LARGER(a[i], b[i]));
        CHECK(low[i] == SMALLER(a[i], b[i]));
        CHECK(lanes_where(flags, a, b)[i] == (flags[i] ? a[i] : b[i]));
        CHECK(lanes_raise_where(flags, high, low)[i] == (flags[i] ? high[i] : low[i]));
        CHECK(lanes_lower_where(flags, low, high)[i] == (flags[i] ? low[i] : high[i]));
        CHECK(more[i] == (uint8_t)(b[i] + !!flags[i]) && less[i] == (uint8_t)(b[i] - !!flags[i]));
    }
}

static void check_lane_shorts(void) {
    lanes_u16 a, b;
    FILL(a), FILL(b);
    lanes_u16 flags = shorts_greater(a, b);
    CHECK((uint64_t)shorts_flagged(flags) >> CARDCORE_LANES / 2 == 0);
    EACH(a) {
        lanes_u16 alone = {0};
        alone[i] = a[i];
        CHECK(lanes_any(alone) == (a[i] != 0));
        CHECK(lanes_multiply_high(a, b)[i] == (uint32_t)a[i] * b[i] >> 16);
        CHECK(lanes_excess(a, b)[i] == LARGER(a[i] - b[i], 0));
        CHECK(flags[i] == ((int16_t)a[i] > (int16_t)b[i] ? 0xFFFF : 0));
        CHECK((shorts_flagged(flags) >> i & 1) == (flags[i] != 0));
        CHECK(shorts_where(flags, a, b)[i] == (flags[i] ? a[i] : b[i]));
        CHECK(shorts_count_bits(a)[i] == __builtin_popcount(a[i]));
    }
}

static void check_whole_units(void) {
    units_u16 a, b;
    units_u32 sums;
    int32_t totals[4];
    uint32_t expected[4] = {0};
    FILL(a), FILL(b), FILL(sums);
    units_u32 four[4] = {sums, (units_u32)a, (units_u32)b, ~sums};
    EACH(a) CHECK(units_positive_shorts(a)[i] == LARGER((int16_t)a[i], 0));
    EACH(sums) {
        units_u32 alone = {0};
        uint32_t sum = sums[i];
        for (size_t j = 2 * i; j < 2 * i + 2; j++) sum += (uint32_t)((int16_t)a[j] * (int16_t)b[j]);
        CHECK(units_add_dot_pairs(sums, a, b)[i] == sum);
        CHECK(((units_i32)units_positive_narrowed(sums, 9))[i]
              == (LARGER((int32_t)sums[i], 0) >> 9 & 0x7FFF));
        alone[i] = sums[i];
        CHECK(units_any_word(alone) == (sums[i] != 0));
        for (size_t j = 0; j < 4; j++) expected[j] += four[j][i];
    }
    units_total_four(four[0], four[1], four[2], four[3], totals);
    EACH(totals) CHECK(totals[i] == (int32_t)expected[i]);
}

static void check_float_units(void) {
    units_f32 a, b;
    float total = 0;
    /* Their sums are exact, in any order. */
    EACH(a) a[i] = (rand() % 9 - 4) * 0.75f, b[i] = rand() / 1024.0f;
    CHECK(units_positive_bits(a) >> UNITS_WORDS == 0);
    EACH(a) {
        CHECK((units_positive_bits(a) >> i & 1) == (a[i] > 0));
        CHECK(units_where_positive(a, b)[i] == (a[i] > 0 ? b[i] : 0));
        CHECK(units_square_root(b)[i] == sqrtf(b[i]));
        CHECK((int32_t)units_to_words(a)[i] == (int32_t)a[i]);
        total += a[i];
    }
    CHECK(units_total_sums(units_add_floats(units_no_sums(), a)) == total);
}

static void check_spreading(void) {
    int8_t bytes[32];
    uint32_t bits;
    FILL(bits);
    cardcore_spread_bits(bytes, bits);
    EACH(bytes) CHECK(bytes[i] == (int8_t)(bits >> i & 1));
}

int main(void) {
    for (int round = 0; round < 5000; round++) {
        check_lane_bytes();
        check_lane_shorts();
        check_whole_units();
        check_float_units();
        check_spreading();
    }
#if defined(CARDCORE_NEON) && defined(UNITS_NEON)
    puts("NEON");
#elif defined(CARDCORE_X86) && defined(UNITS_X86)
    puts("x86");
#else
    puts("plain");
#endif
}
