// The contenders' names, as the table, the JSON, the targets and --peers spell them.
#pragma once

namespace compare::names {

inline constexpr const char* vexlite = "vexlite";
inline constexpr const char* device_copy = "device-copy";
inline constexpr const char* add_one = "a+1";
inline constexpr const char* exponential = "exp-alone";
inline constexpr const char* bare_enqueue = "bare-enqueue";
inline constexpr const char* hand_written = "hand-written";
inline constexpr const char* boost_compute = "Boost.Compute";
inline constexpr const char* clblast = "CLBlast";
inline constexpr const char* clfft = "clFFT";
inline constexpr const char* vkfft = "VkFFT";
inline constexpr const char* fftw = "FFTW";
inline constexpr const char* cublas = "cuBLAS";
inline constexpr const char* cub = "CUB";
inline constexpr const char* cufft = "cuFFT";
inline constexpr const char* cufft_callbacks = "callbacks";
inline constexpr const char* curand = "cuRAND";
inline constexpr const char* cusparse = "cuSPARSE";
inline constexpr const char* openmp = "OpenMP";
inline constexpr const char* standard_library = "std";

}  // namespace compare::names
