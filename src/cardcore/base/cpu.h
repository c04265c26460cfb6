/* What an x86 CPU can do, beyond what every compiler's __builtin_cpu_supports can tell. */

#ifndef CARDCORE_CPU_H
#define CARDCORE_CPU_H

#ifdef __x86_64__
#include <cpuid.h>

static inline int cardcore_has_lzcnt(void) {
    unsigned a, b, c, d;
    return __get_cpuid(0x80000001, &a, &b, &c, &d) && c >> 5 & 1;
}
#endif

#ifdef __BMI2__
static int cardcore_pdep_is_fast;

/* AMD's CPUs before Zen 3, which is family 19h, have pdep and pext but take hundreds of cycles
   over them. So do Hygon's, which are made from the first Zen. */
__attribute__((constructor)) static void cardcore_judge_pdep(void) {
    const unsigned amd = 0x68747541, hygon = 0x6F677948; /* "Auth" and "Hygo" */
    unsigned a, vendor, b, c, d;
    __cpuid(0, a, vendor, c, d);
    __cpuid(1, a, b, c, d);
    unsigned family = (a >> 8 & 15) + (a >> 20 & 255);
    cardcore_pdep_is_fast = vendor != hygon && (vendor != amd || family >= 0x19);
}

#define cardcore_has_fast_pdep() __builtin_expect(cardcore_pdep_is_fast, 1)
/* The builtins spare most kernels <immintrin.h>, which is slow to read. */
#define cardcore_pdep __builtin_ia32_pdep_di
#define cardcore_pext __builtin_ia32_pext_di
#else
#define cardcore_has_fast_pdep() 0
#define cardcore_pdep(bits, mask) (mask)
#define cardcore_pext(word, mask) (mask)
#endif

#endif
