/* Vectors of one-bit lanes, in the width of each CPU path. They take & | ^ ~ like integers. */
#ifndef FASTPOLY_LANES_H
#define FASTPOLY_LANES_H

#include "bits.h"

typedef uint64_t fp_lanes128 __attribute__((vector_size(16), may_alias));
typedef uint64_t fp_lanes256 __attribute__((vector_size(32), may_alias));
typedef uint64_t fp_lanes512 __attribute__((vector_size(64), may_alias));

/* Whether any lane is set. Vectors go by address, since their calling convention differs between paths. */
static inline int fp_any128(const fp_lanes128 *lanes) { return ((*lanes)[0] | (*lanes)[1]) != 0; }

#if FP_X86
#include <immintrin.h>

static inline __attribute__((target(FP_AVX2_FEATURES))) int fp_any256(const fp_lanes256 *lanes) {
    return !_mm256_testz_si256((__m256i)*lanes, (__m256i)*lanes);
}

static inline __attribute__((target(FP_AVX512_FEATURES))) int fp_any512(const fp_lanes512 *lanes) {
    return _mm512_test_epi64_mask((__m512i)*lanes, (__m512i)*lanes) != 0;
}

/* *lanes &= ~(*a ^ *b), in one instruction. */
static inline __attribute__((target(FP_AVX512_FEATURES))) void fp_keep_equal512(
    fp_lanes512 *lanes, const fp_lanes512 *a, const fp_lanes512 *b) {
    *lanes = (fp_lanes512)_mm512_ternarylogic_epi64((__m512i)*lanes, (__m512i)*a, (__m512i)*b, 0x90);
}
#else
#define fp_keep_equal512(lanes, a, b) (*(lanes) &= ~(*(a) ^ *(b)))

static inline int fp_any256(const fp_lanes256 *lanes) {
    return fp_any128((const fp_lanes128 *)lanes) | fp_any128((const fp_lanes128 *)lanes + 1);
}

static inline int fp_any512(const fp_lanes512 *lanes) {
    return fp_any256((const fp_lanes256 *)lanes) | fp_any256((const fp_lanes256 *)lanes + 1);
}
#endif

/* Set every lane of `*lanes` as the lanes of the word `bits` are. */
#define fp_repeat(lanes, bits) (*(lanes) = (__typeof__(*(lanes))){0} | (uint64_t)(bits))

#endif
