/* Bit primitives and CPU paths. Everything that depends on the compiler hides behind these names. */
#ifndef FASTPOLY_BITS_H
#define FASTPOLY_BITS_H

#include <stdint.h>

#if !defined(__GNUC__)
#error "fastpoly's kernels need GCC or Clang"
#endif

#define fp_popcount(w) __builtin_popcountll(w)
#define fp_lowest_bit(w) __builtin_ctzll(w)
#define fp_highest_bit(w) (63 - __builtin_clzll(w))
#define fp_prefetch(address) __builtin_prefetch(address)
#define fp_add_overflows(a, b, sum) __builtin_add_overflow((uint64_t)(a), (uint64_t)(b), (uint64_t *)(sum))

typedef uint64_t fp_pair __attribute__((vector_size(16), may_alias));
#define fp_pair_at(address) (*(const fp_pair *)(address))
#define fp_pair_of_ones() ((fp_pair){UINT64_MAX, UINT64_MAX})
#define fp_pair_and(a, b) ((a) & (b))
#define fp_pair_word(pair, index) ((pair)[index])

/* A function marked with a path has all that it calls inlined and compiled for that CPU. */
#define FP_BASELINE __attribute__((flatten, noinline))

#if defined(__x86_64__)
#define FP_X86 1
#define FP_AVX2_FEATURES "popcnt,bmi,bmi2,avx2"
#define FP_AVX512_FEATURES FP_AVX2_FEATURES ",avx512f,avx512bw,avx512dq,avx512vl,avx512vpopcntdq"
#define FP_AVX2 __attribute__((flatten, noinline, target(FP_AVX2_FEATURES)))
#define FP_AVX512 __attribute__((flatten, noinline, target(FP_AVX512_FEATURES)))

static inline int fp_best_path(void) {
    __builtin_cpu_init();
    if (!(__builtin_cpu_supports("popcnt") && __builtin_cpu_supports("bmi") &&
          __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("avx2")))
        return 0;
    if (!(__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
          __builtin_cpu_supports("avx512vpopcntdq")))
        return 1;
    return 2;
}
#else
#define FP_X86 0
#define FP_AVX2 FP_BASELINE
#define FP_AVX512 FP_BASELINE

static inline int fp_best_path(void) { return 0; }
#endif

#endif
