#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include <vexlite/mpi/partition.hpp>
#include <vexlite/runtime/user_kernel.hpp>

namespace vexlite::detail::ranks {

/// Copies between rows and pieces on the device, in words of 8 bytes.
class packer {
public:
    explicit packer(context_state& context)
        : run_(context.tuned.is_gpu_shaped ? 1 : 4096),
          kernel_(&context, concat("#define RUN ", run_, source), "repack"),
          group_(context.tuned.is_gpu_shaped
                     ? std::bit_floor(std::min<std::size_t>(kernel_.max_group_size(), 128))
                     : 1) {}

    void copy(storage& from, storage& to, std::uint64_t rows, const std::vector<block>& columns, bool packs) {
        const std::uint64_t words = bytes_of(from.element) / sizeof(cl_ulong);
        std::vector<cl_ulong> starts = {0};
        for (const block& each : columns) starts.push_back(each.end() * words);
        const cl_ulong runs = divide_up(starts.back(), run_);
        if (starts != starts_) {
            table_ = allocate(*from.context, type::u64, starts.size(), starts.data());
            starts_ = std::move(starts);
        }
        const cl_ulong pieces = columns.size();
        const cl_ulong height = rows;
        const cl_uint direction = packs ? 1 : 0;
        const std::array<kernel_argument, 7> arguments = {
            {{.memory = &from, .is_buffer = true},
             {.memory = &to, .is_buffer = true, .is_written = true},
             {.memory = table_.get(), .is_buffer = true},
             {.value = &height, .bytes = sizeof height},
             {.value = &pieces, .bytes = sizeof pieces},
             {.value = &runs, .bytes = sizeof runs},
             {.value = &direction, .bytes = sizeof direction}}};
        kernel_.launch({{host_size(divide_up(rows * runs, group_) * group_)}, {group_}}, arguments);
    }

private:
    static constexpr std::string_view source = R"(
kernel void repack(global const ulong* restrict from, global ulong* restrict to, global const ulong* starts,
                   const ulong rows, const ulong pieces, const ulong runs, const uint packs) {
    const ulong row = vx_divide_ulong((ulong)get_global_id(0), runs);
    if (row >= rows) return;
    ulong word = (get_global_id(0) - row * runs) * RUN;
    const ulong end = word + RUN < starts[pieces] ? word + RUN : starts[pieces];
    ulong piece = 0;
    for (ulong above = pieces; above - piece > 1;) {
        const ulong middle = (piece + above) / 2;
        if (starts[middle] <= word) piece = middle; else above = middle;
    }
    for (; word < end; ++piece) {
        const ulong width = starts[piece + 1] - starts[piece];
        const ulong in_row = row * starts[pieces] + word;
        const ulong in_piece = starts[piece] * rows + row * width + (word - starts[piece]);
        const ulong count = (starts[piece + 1] < end ? starts[piece + 1] : end) - word;
        global const ulong* source = from + (packs ? in_row : in_piece);
        global ulong* sink = to + (packs ? in_piece : in_row);
        for (ulong i = 0; i < count; ++i) sink[i] = source[i];
        word += count;
    }
}
)";

    /// The words of a row that one work-item copies.
    std::uint64_t run_;
    user_kernel kernel_;
    std::size_t group_;
    std::vector<cl_ulong> starts_;
    handle<storage> table_;
};

}  // namespace vexlite::detail::ranks
