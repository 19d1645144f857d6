cdef enum:
    BASELINE = 0
    AVX2 = 1  # with popcnt and BMI2
    AVX512 = 2  # with BW, DQ, VL and VPOPCNTDQ

# The widest path that kernels may take now.
cdef int cpu_path() noexcept nogil
