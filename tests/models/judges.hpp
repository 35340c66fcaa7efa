// The modelled compilers: each accepts a source, or refuses it with its driver's kind of log.
#pragma once

#include "model.hpp"

namespace driver_model {

// Only the rules of the model's OpenCL version and extensions, which every other judge applies too.
verdict judge_language(const submission& job);

verdict judge_clover(const submission& job);
verdict judge_apple_gpu(const submission& job);
verdict judge_apple_cpu(const submission& job);
verdict judge_mali(const submission& job);
verdict judge_vivante(const submission& job);
verdict judge_without_longs(const submission& job);
verdict judge_mute(const submission& job);

// The bytes of the local numbers and arrays of numbers that `kernel` declares.
size_t local_variable_bytes(const submission& job, const std::string& kernel);

}  // namespace driver_model
