#include <array>
#include <complex>
#include <limits>
#include <stdexcept>
#include <string>
#include <unordered_map>

#include <vexlite.hpp>

// After vexlite, which chooses the version of OpenCL.
#include <clblast.h>

#include "job.hpp"

namespace products {
namespace {

using settings = std::unordered_map<std::string, std::size_t>;

/// Square tiles through local memory, in groups of 16 by 16.
settings tiles_of(std::size_t side, std::size_t depth, std::size_t width) {
    return {{"GEMMK", 0},  {"KREG", 1},   {"KWG", depth}, {"KWI", 2},    {"MWG", side},  {"NWG", side},
            {"MDIMA", 16}, {"MDIMC", 16}, {"NDIMB", 16},  {"NDIMC", 16}, {"VWM", width}, {"VWN", width},
            {"SA", 1},     {"SB", 1},     {"STRM", 1},    {"STRN", 1}};
}

template <class T>
entrant entrant_for(const job& task, boost::compute::command_queue queue, clblast::Precision precision) {
    const auto buffer = [&](const void* host, std::size_t count) {
        return boost::compute::buffer(queue.get_context(), count * sizeof(T), host ? CL_MEM_COPY_HOST_PTR : 0,
                                      const_cast<void*>(host));
    };
    const auto a = buffer(task.a, task.m * task.k), b = buffer(task.b, task.k * task.n),
               c = buffer(nullptr, task.m * task.n);
    // For its transposed and padded copies, which it would otherwise allocate in each call.
    const auto room =
        buffer(nullptr, (task.m + task.n + 256) * (task.k + 128) + (task.m + 128) * (task.n + 128));
    const auto run = [=] {
        cl_command_queue handle = queue.get();
        const auto status =
            clblast::Gemm(clblast::Layout::kRowMajor, clblast::Transpose::kNo, clblast::Transpose::kNo,
                          task.m, task.n, task.k, T(1), a.get(), 0, task.k, b.get(), 0, task.n, T(0), c.get(),
                          0, task.n, &handle, nullptr, room.get());
        if (status != clblast::StatusCode::kSuccess)
            throw std::runtime_error("CLBlast returned " + std::to_string(static_cast<int>(status)));
    };
    entrant made = {{"CLBlast", run, [=]() mutable { queue.finish(); }},
                    [=](void* to) mutable { queue.enqueue_read_buffer(c, 0, c.size(), to); }};

    cl_device_id device = queue.get_device().id();
    std::array<settings, 3> choices = {settings(), tiles_of(64, 16, 16 / sizeof(T)),
                                       tiles_of(sizeof(T) > 8 ? 32 : 128, 16, 16 / sizeof(T))};
    clblast::RetrieveParameters(device, "Xgemm", precision, choices[0]);
    std::pair<double, const settings*> best = {std::numeric_limits<double>::max(), nullptr};
    for (const settings& each : choices) {
        clblast::OverrideParameters(device, "Xgemm", precision, each);
        timing::seconds_of(made.timed, 1);
        best = std::min(best, {timing::seconds_of(made.timed, 2), &each});
    }
    clblast::OverrideParameters(device, "Xgemm", precision, *best.second);
    return made;
}

}  // namespace

entrant with_clblast(const job& task, void* queue) {
    const boost::compute::command_queue shared(static_cast<cl_command_queue>(queue));
    switch (task.kind) {
        case number::real_double: return entrant_for<double>(task, shared, clblast::Precision::kDouble);
        case number::complex_float:
            return entrant_for<std::complex<float>>(task, shared, clblast::Precision::kComplexSingle);
        case number::complex_double:
            return entrant_for<std::complex<double>>(task, shared, clblast::Precision::kComplexDouble);
        default: return entrant_for<float>(task, shared, clblast::Precision::kSingle);
    }
}

}  // namespace products
