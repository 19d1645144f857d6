/* Four words that & | and ~ work on at once. */
#include <stdint.h>

typedef uint64_t fp_quad __attribute__((vector_size(32), aligned(8), may_alias));
