/* Which of 64 cells have a value in a range. Cell k is bit k. */
#ifndef FASTPOLY_WITHIN_H
#define FASTPOLY_WITHIN_H

#include "cells.h"

/* One unsigned comparison serves every type. Flipping the magnitude of a negative float orders floats as signed
   integers, with NaN beyond the infinities; and subtracting `least` wraps all that is below it past `span`. */
#define FP_WITHIN_AS(bits)                                                               \
    for (int k = 0; k < 64; k++) {                                                       \
        int##bits##_t x;                                                                 \
        memcpy(&x, cells + k * sizeof(x), sizeof(x));                                    \
        uint##bits##_t key = x ^ (x < 0 ? (int##bits##_t)(flip & INT##bits##_MAX) : 0);  \
        within[k] = (uint##bits##_t)(key - (uint##bits##_t)least) <= (uint##bits##_t)span; \
    }

#define FP_DEFINE_WITHIN(name, equal)                                                             \
    uint64_t name(const char *cells, int width, uint64_t least, uint64_t span, int floating) {    \
        static const char zeros[64] = {0};                                                        \
        const int64_t flip = floating ? -1 : 0;                                                   \
        char within[64];                                                                          \
        switch (width) {                                                                          \
            case 1: FP_WITHIN_AS(8) break;                                                        \
            case 2: FP_WITHIN_AS(16) break;                                                       \
            case 4: FP_WITHIN_AS(32) break;                                                       \
            default: FP_WITHIN_AS(64)                                                             \
        }                                                                                         \
        return ~equal(within, zeros, 1);                                                          \
    }

/* Not inlined, so that a fill without a tolerance keeps its short loops. */
static __attribute__((noinline)) FP_DEFINE_WITHIN(fp_within_portable, fp_equal_portable)

#if FP_X86
static __attribute__((noinline, target(FP_AVX2_FEATURES))) FP_DEFINE_WITHIN(fp_within_avx2, fp_equal_avx2)
#else
#define fp_within_avx2 fp_within_portable
#endif

#endif
