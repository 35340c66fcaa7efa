// Means for standing between a program and the OpenCL loader.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <CL/cl.h>
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

// The loader's own version of a function that this library defines.
#define REAL(function) (driver_model::next_definition<function>(#function))

namespace driver_model {

// A fault in the test's set-up must not pass for a fault of the modelled driver.
[[noreturn]] inline void fail_setup(const std::string& message) {
    std::fprintf(stderr, "driver_model: %s\n", message.c_str());
    std::abort();
}

template <auto Function>
auto next_definition(const char* name) {
    static const auto next = reinterpret_cast<decltype(Function)>(dlsym(RTLD_NEXT, name));
    if (!next) fail_setup(std::string("no OpenCL loader behind this library defines ") + name);
    return next;
}

// Never destroyed, since the program's static objects call OpenCL while it exits.
template <class State>
State& process_wide() {
    static auto* state = new State;
    return *state;
}

inline std::string variable(const char* name, const std::string& fallback = "") {
    const char* value = std::getenv(name);
    return value ? value : fallback;
}

// The last three arguments of every clGet*Info.
struct info_reply {
    size_t capacity;
    void* destination;
    size_t* size_needed;

    cl_int bytes(const void* data, size_t size) const {
        if (destination && capacity < size) return CL_INVALID_VALUE;
        if (destination) std::memcpy(destination, data, size);
        if (size_needed) *size_needed = size;
        return CL_SUCCESS;
    }
    cl_int text(const std::string& value) const { return bytes(value.c_str(), value.size() + 1); }
    template <class T>
    cl_int value(const T& value) const {
        return bytes(&value, sizeof value);
    }
};

}  // namespace driver_model
