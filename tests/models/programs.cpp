// Puts the model's judge before the real compiler.
#include <atomic>
#include <iterator>
#include <map>
#include <mutex>
#include <sstream>

#include "counters.hpp"
#include "judges.hpp"
#include "model.hpp"

using namespace driver_model;

namespace {

struct judged_program {
    const model* driver = nullptr;  // Null for a program that no judge sees.
    std::string source{};
    std::vector<std::string> options{};
    verdict outcome{};
};

// A handle may be reused after its release, so every new program overwrites its entry.
class program_registry {
public:
    void store(cl_program program, judged_program record) {
        const std::lock_guard lock(mutex_);
        records_[program] = std::move(record);
    }
    judged_program find(cl_program program) {
        const std::lock_guard lock(mutex_);
        return records_[program];
    }

private:
    std::mutex mutex_;
    std::map<cl_program, judged_program> records_;
};

program_registry& programs() { return process_wide<program_registry>(); }

// Makes the real compiler take the branches that the judge took.
std::string preamble(const model& driver) {
    std::string text =
        "#undef cl_khr_fp16\n#undef cl_khr_int64_base_atomics\n#undef cl_khr_int64_extended_atomics\n";
    if (!driver.fp64) text += "#undef cl_khr_fp64\n";
    for (const char* macro : {"__OPENCL_VERSION__", "__OPENCL_C_VERSION__"})
        text += std::string("#undef ") + macro + "\n#define " + macro + " " + driver.version_macro() + "\n";
    return text + driver.target_emulation + "#line 1\n";
}

verdict judge(const judged_program& record) {
    const submission job{*record.driver, record.source, record.options};
    // Clover refuses a newer language than the device's with an empty log.
    for (const std::string& option : job.options)
        if (option.starts_with("-cl-std=") && option > "-cl-std=CL" + job.driver.version()) return {""};
    return job.driver.judge(job);
}

std::string name_of(cl_kernel kernel) {
    size_t size = 0;
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, nullptr, &size);
    std::vector<char> name(size + 1);
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, size, name.data(), nullptr);
    return name.data();
}

judged_program program_of(cl_kernel kernel) {
    cl_program program = nullptr;
    clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, nullptr);
    return programs().find(program);
}

}  // namespace

bool driver_model::needs_single_item_groups(cl_kernel kernel) {
    return program_of(kernel).outcome.single_item_kernels.contains(name_of(kernel));
}

size_t driver_model::declared_local_memory(cl_kernel kernel) {
    const judged_program record = program_of(kernel);
    return record.driver
               ? local_variable_bytes({*record.driver, record.source, record.options}, name_of(kernel))
               : 0;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** parts,
                                     const size_t* lengths, cl_int* error) {
    const model& driver = active_model();
    judged_program record;
    cl_program program = nullptr;
    if (driver.judge && count > 0 && parts) {
        record.driver = &driver;
        for (cl_uint i = 0; i < count; ++i)
            record.source.append(parts[i], lengths && lengths[i] ? lengths[i] : std::strlen(parts[i]));
        const std::string source = preamble(driver) + record.source;
        const char* text = source.c_str();
        program = REAL(clCreateProgramWithSource)(context, 1, &text, nullptr, error);
    } else {
        program = REAL(clCreateProgramWithSource)(context, count, parts, lengths, error);
    }
    if (program) programs().store(program, std::move(record));
    return program;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id* devices,
                                     const size_t* lengths, const unsigned char** binaries, cl_int* statuses,
                                     cl_int* error) {
    // A cached binary would slip past the judge and let a test pass for no reason.
    if (active_model().judge) {
        for (cl_uint i = 0; statuses && i < count; ++i) statuses[i] = CL_INVALID_BINARY;
        if (error) *error = CL_INVALID_BINARY;
        return nullptr;
    }
    cl_program program =
        REAL(clCreateProgramWithBinary)(context, count, devices, lengths, binaries, statuses, error);
    if (program) programs().store(program, {});
    return program;
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                      void (*notify)(cl_program, void*), void* user_data) {
    static std::atomic<int> flaky_builds = 0;
    if (variable("DRIVER_MODEL_FLAKY") == "1" && flaky_builds++ % 2 == 0) {
        ++totals().builds_refused;
        return CL_BUILD_PROGRAM_FAILURE;
    }
    std::string real_options = options ? options : "";
    if (judged_program record = programs().find(program); record.driver) {
        std::istringstream words(real_options);
        record.options = {std::istream_iterator<std::string>(words), {}};
        record.outcome = judge(record);
        programs().store(program, record);
        if (record.outcome.refusal) {
            ++totals().builds_refused;
            if (notify) notify(program, user_data);
            return CL_BUILD_PROGRAM_FAILURE;
        }
        // Without fp64, a literal such as 0.5 is a float.
        if (!record.driver->fp64) real_options += " -cl-single-precision-constant";
        options = real_options.c_str();
    }
    const cl_int status = REAL(clBuildProgram)(program, count, devices, options, notify, user_data);
    ++(status == CL_SUCCESS ? totals().programs_built : totals().builds_refused);
    return status;
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info query,
                             size_t size, void* value, size_t* needed) {
    const info_reply reply{size, value, needed};
    if (const auto refusal = programs().find(program).outcome.refusal) {
        if (query == CL_PROGRAM_BUILD_LOG) return reply.text(*refusal);
        if (query == CL_PROGRAM_BUILD_STATUS) return reply.value<cl_build_status>(CL_BUILD_ERROR);
    }
    return REAL(clGetProgramBuildInfo)(program, device, query, size, value, needed);
}

cl_int clGetProgramInfo(cl_program program, cl_program_info query, size_t size, void* value, size_t* needed) {
    if (const judged_program record = programs().find(program); record.driver && query == CL_PROGRAM_SOURCE)
        return info_reply{size, value, needed}.text(record.source);
    return REAL(clGetProgramInfo)(program, query, size, value, needed);
}
