// The declarations that Apple's compilers put before a source.
#pragma once

namespace driver_model {

#define DRIVER_MODEL_OVERLOAD_MACROS                                      \
    "#define APPLE_1(f, T) T __attribute__((overloadable)) f(T);\n"       \
    "#define APPLE_2(f, T) T __attribute__((overloadable)) f(T, T);\n"    \
    "#define APPLE_3(f, T) T __attribute__((overloadable)) f(T, T, T);\n" \
    "#define APPLE_WIDTHS(D, f, T) D(f, T) D(f, T##2) D(f, T##3) D(f, T##4) D(f, T##8) D(f, T##16)\n"

// Nothing takes a double or an int, so either converts equally well to float and to half.
// The overloads that mix the two keep one float argument from settling the choice for the others.
inline constexpr const char* apple_gpu_header = DRIVER_MODEL_OVERLOAD_MACROS R"(
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define sin __fast_relax_sin
#define cos __fast_relax_cos
#define tan __fast_relax_tan
#define exp __fast_relax_exp
#define log __fast_relax_log
#define pow __fast_relax_pow
#define sqrt __cl_sqrt
#define rsqrt __cl_rsqrt
#define fabs __cl_fabs
#define floor __cl_floor
#define fma __cl_fma
#define APPLE(D, f) APPLE_WIDTHS(D, f, float) D(f, half)
APPLE(APPLE_1, sin) APPLE(APPLE_1, cos) APPLE(APPLE_1, tan) APPLE(APPLE_1, exp) APPLE(APPLE_1, log)
APPLE(APPLE_1, sqrt) APPLE(APPLE_1, rsqrt) APPLE(APPLE_1, fabs) APPLE(APPLE_1, floor)
APPLE(APPLE_2, pow) APPLE(APPLE_3, fma)
float __attribute__((overloadable)) pow(half, float);
float __attribute__((overloadable)) pow(float, half);
float __attribute__((overloadable)) fma(half, float, float);
float __attribute__((overloadable)) fma(float, half, float);
float __attribute__((overloadable)) fma(float, float, half);
#pragma OPENCL EXTENSION cl_khr_fp16 : disable
#undef cl_khr_fp16
#undef cl_khr_fp64
)";

// Declares double overloads that the driver's library does not define.
inline constexpr const char* apple_cpu_header = DRIVER_MODEL_OVERLOAD_MACROS R"(
#define APPLE(D, f) APPLE_WIDTHS(D, native_##f, float) APPLE_WIDTHS(D, native_##f, double)
APPLE(APPLE_1, sin) APPLE(APPLE_1, cos) APPLE(APPLE_1, tan) APPLE(APPLE_1, sqrt) APPLE(APPLE_1, rsqrt)
APPLE(APPLE_1, exp) APPLE(APPLE_1, exp2) APPLE(APPLE_1, exp10) APPLE(APPLE_1, recip)
APPLE(APPLE_1, log) APPLE(APPLE_1, log2) APPLE(APPLE_1, log10) APPLE(APPLE_2, divide) APPLE(APPLE_2, powr)
)";

#undef DRIVER_MODEL_OVERLOAD_MACROS

}  // namespace driver_model
