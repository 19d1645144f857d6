/* Moving between 64 cells in memory and 64 bits in a word. Cell k is bit k. */
#ifndef FASTPOLY_CELLS_H
#define FASTPOLY_CELLS_H

#include <string.h>

#include "bits.h"

#define fp_atomic_add(counter, amount) __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED)

#define FP_EACH_BYTE 0x0101010101010101ULL

#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define fp_little_endian(w) __builtin_bswap64(w)
#else
#define fp_little_endian(w) (w)
#endif

/* Byte k of the result is bit k of `bits`. */
static inline uint64_t fp_bits_to_bytes(uint64_t bits) {
    return ((bits & 0x7F) * 0x0002040810204081ULL & FP_EACH_BYTE) | (bits & 0x80) << 49;
}

#define FP_COMPARE_AS(type)                                 \
    for (int k = 0; k < 64; k++) {                          \
        type x, y;                                          \
        memcpy(&x, a + k * sizeof(type), sizeof(type));     \
        memcpy(&y, b + k * sizeof(type), sizeof(type));     \
        equal[k] = x == y;                                  \
    }

/* Not inlined: it is long, and labelling a volume calls it from dozens of places. */
static __attribute__((noinline)) uint64_t fp_equal_portable(const char *a, const char *b, int width) {
    uint8_t equal[64];
    uint64_t bits = 0, eight;
    switch (width) {
        case 1: FP_COMPARE_AS(uint8_t) break;
        case 2: FP_COMPARE_AS(uint16_t) break;
        case 4: FP_COMPARE_AS(uint32_t) break;
        default: FP_COMPARE_AS(uint64_t)
    }
    for (int k = 0; k < 64; k += 8) {
        memcpy(&eight, equal + k, 8);
        bits |= (fp_little_endian(eight) * 0x0102040810204080ULL >> 56) << k;
    }
    return bits;
}

static inline void fp_unpack_portable(uint8_t *cells, uint64_t bits) {
    for (int k = 0; k < 64; k += 8) {
        uint64_t eight = fp_little_endian(fp_bits_to_bytes(bits >> k));
        memcpy(cells + k, &eight, 8);
    }
}

static inline void fp_paint_portable(int32_t *cells, int count, const int32_t *labels, uint64_t starts,
                                     uint64_t solid) {
    for (int k = 0; k < count; k++, starts >>= 1, solid >>= 1) {
        labels += starts & 1;
        cells[k] = *labels & -(int32_t)(solid & 1);
    }
}

#if FP_X86
#include <immintrin.h>

#define FP_NEEDS_AVX2 static inline __attribute__((target(FP_AVX2_FEATURES)))
#define fp_load(address) _mm256_loadu_si256((const __m256i *)(address))
#define fp_compare(size, at) _mm256_cmpeq_epi##size(fp_load(a + (at)), fp_load(b + (at)))

FP_NEEDS_AVX2 uint64_t fp_equal_avx2(const char *a, const char *b, int width) {
    uint64_t bits = 0;
    switch (width) {
        case 1:
            for (int k = 0; k < 64; k += 32)
                bits |= (uint64_t)(uint32_t)_mm256_movemask_epi8(fp_compare(8, k)) << k;
            break;
        case 2:
            for (int k = 0; k < 64; k += 32) {
                __m256i bytes = _mm256_packs_epi16(fp_compare(16, 2 * k), fp_compare(16, 2 * k + 32));
                bits |= (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_permute4x64_epi64(bytes, 0xD8)) << k;
            }
            break;
        case 4:
            for (int k = 0; k < 64; k += 8)
                bits |= (uint64_t)_mm256_movemask_ps(_mm256_castsi256_ps(fp_compare(32, 4 * k))) << k;
            break;
        default:
            for (int k = 0; k < 64; k += 4)
                bits |= (uint64_t)_mm256_movemask_pd(_mm256_castsi256_pd(fp_compare(64, 8 * k))) << k;
    }
    return bits;
}

FP_NEEDS_AVX2 void fp_unpack_avx2(uint8_t *cells, uint64_t bits) {
    const __m256i byte_of_cell = _mm256_setr_epi64x(0, FP_EACH_BYTE, 2 * FP_EACH_BYTE, 3 * FP_EACH_BYTE);
    const __m256i bit_of_cell = _mm256_set1_epi64x((long long)0x8040201008040201ULL);
    for (int k = 0; k < 64; k += 32) {
        __m256i bytes = _mm256_shuffle_epi8(_mm256_set1_epi32((int)(bits >> k)), byte_of_cell);
        bytes = _mm256_min_epu8(_mm256_and_si256(bytes, bit_of_cell), _mm256_set1_epi8(1));
        _mm256_storeu_si256((__m256i *)(cells + k), bytes);
    }
}

FP_NEEDS_AVX2 void fp_paint_avx2(int32_t *cells, int count, const int32_t *labels, uint64_t starts,
                                 uint64_t solid) {
    const __m256i bit_of_cell = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
    const __m256i place_of_cell = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    for (int k = 0; k < count; k += 8, starts >>= 8, solid >>= 8) {
        uint64_t starts_so_far = fp_bits_to_bytes(starts & 0xFE) * FP_EACH_BYTE;
        __m256i run = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((long long)starts_so_far));
        __m256i label = _mm256_permutevar8x32_epi32(fp_load(labels + (starts & 1)), run);
        __m256i kept = _mm256_and_si256(_mm256_set1_epi32((int)(solid & 0xFF)), bit_of_cell);
        label = _mm256_sign_epi32(label, kept);
        if (k + 8 <= count)
            _mm256_storeu_si256((__m256i *)(cells + k), label);
        else
            _mm256_maskstore_epi32(cells + k, _mm256_cmpgt_epi32(_mm256_set1_epi32(count - k), place_of_cell), label);
        labels += fp_popcount(starts & 0xFF);
    }
}
#else
#define fp_equal_avx2 fp_equal_portable
#define fp_unpack_avx2 fp_unpack_portable
#define fp_paint_avx2 fp_paint_portable
#endif

#endif
