/* Features cap a count or find a card's suit dozens of times for each move. A load from these
   tables replaces four or five instructions. */

#ifndef CARDCORE_LOOKUPS_H
#define CARDCORE_LOOKUPS_H

#include <stdint.h>

#define LOOKUP_4(entry, i) entry(i), entry(i + 1), entry(i + 2), entry(i + 3)
#define LOOKUP_16(entry, i) \
    LOOKUP_4(entry, i), LOOKUP_4(entry, i + 4), LOOKUP_4(entry, i + 8), LOOKUP_4(entry, i + 12)
#define LOOKUP_64(entry) \
    LOOKUP_16(entry, 0), LOOKUP_16(entry, 16), LOOKUP_16(entry, 32), LOOKUP_16(entry, 48)

#define LOOKUP_SHORTFALL(index) ((uint64_t)(index) - 64)
#define LOOKUP_SUIT(card, size) (((1ULL << (size)) - 1) << (card) / (size) * (size))
#define LOOKUP_SUIT_OF_12(card) LOOKUP_SUIT(card, 12)
#define LOOKUP_SUIT_OF_13(card) LOOKUP_SUIT(card, 13)

/* One object, so that one register points to all of it. */
static const struct {
    uint64_t shortfalls[129]; /* min(index - 64, 0) */
    uint64_t suits[2][64];
} cardcore_lookups __attribute__((unused)) = {
    {LOOKUP_64(LOOKUP_SHORTFALL)},
    {{LOOKUP_64(LOOKUP_SUIT_OF_12)}, {LOOKUP_64(LOOKUP_SUIT_OF_13)}},
};

#define cardcore_capped(count, cap) (cardcore_lookups.shortfalls[(count) + 64 - (cap)] + (cap))
#define cardcore_suit_around(card, size) \
    ((size) == 12 || (size) == 13 ? cardcore_lookups.suits[(size) & 1][card] : LOOKUP_SUIT(card, size))

#endif
