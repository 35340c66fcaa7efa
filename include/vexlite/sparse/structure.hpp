#pragma once

// What matrices with one pattern share. Values move between orders by products with matrices of ones, so
// they stay on the device, and repeats add up in a fixed order.

#include <array>
#include <mutex>
#include <utility>

#include <vexlite/sparse/device_matrix.hpp>
#include <vexlite/sparse/pattern.hpp>

namespace vexlite::detail {

VEXLITE_LAZY class sparse_structure : public counted {
public:
    explicit sparse_structure(sparse_pattern given) : pattern(std::move(given)) {}

    /// Where `matrix` stores each entry.
    position_list slots_in(const device_matrix& matrix) const {
        if (matrix.entries->size > max_matrix_side) {
            throw size_error(concat("vexlite: a CSR matrix that stores ", matrix.entries->size,
                                    " entries can only multiply; the limit for more is ", max_matrix_side));
        }
        const auto arrays = pattern.with(pattern.columns);
        position_list slots(pattern.columns.size());
        sparse_layout(arrays, sparse_tuning_for(*matrix.context))
            .for_each_entry([&](std::uint64_t /*lane*/, std::uint64_t entry, std::uint64_t slot) {
                slots[host_size(entry)] = static_cast<std::uint32_t>(slot);
            });
        return slots;
    }

    /// Times the user's values, it gives the stored entries.
    handle<const device_matrix> assembler(const device_matrix& matrix) {
        const std::lock_guard lock(mutex_);
        if (assembler_) return assembler_;
        const position_list slots = slots_in(matrix);
        position_list from(host_size(pattern.value_count())), to(from.size());
        std::iota(from.begin(), from.end(), 0U);
        for (const std::uint32_t k : from) to[k] = slots[pattern.entry_of.empty() ? k : pattern.entry_of[k]];
        return assembler_ = ones(*matrix.context, matrix.entries->size, from.size(), to, from);
    }

    /// Times the stored entries, it gives the diagonal.
    handle<const device_matrix> picker(const device_matrix& matrix) {
        const std::lock_guard lock(mutex_);
        if (picker_) return picker_;
        const position_list slots = slots_in(matrix), rows = pattern.entry_rows();
        position_list from, to;
        for (std::size_t entry = 0; entry < slots.size(); ++entry) {
            if (rows[entry] != pattern.columns[entry]) continue;
            from.push_back(slots[entry]);
            to.push_back(rows[entry]);
        }
        return picker_ = ones(*matrix.context, std::min(pattern.rows, pattern.cols), matrix.entries->size, to,
                              from);
    }

    /// Room for other entries. A new buffer costs more than a product, so `A = A.with_values(v)` takes turns
    /// between two.
    handle<storage> spare_like(const storage& entries) {
        const std::lock_guard lock(mutex_);
        for (const handle<storage>& each : recent_) {
            if (each && each->owners == 1) return each;
        }
        recent_[1] = std::exchange(recent_[0], allocate(*entries.context, entries.element, entries.size));
        return recent_[0];
    }

    const sparse_pattern pattern;

private:
    static handle<const device_matrix> ones(context_state& context, std::uint64_t rows, std::uint64_t cols,
                                            std::span<const std::uint32_t> row_of,
                                            std::span<const std::uint32_t> column_of) {
        const sparse_pattern where = pattern_of(rows, cols, row_of, column_of, row_of.size());
        return make_handle<device_matrix>(context, where.with(std::vector<std::int8_t>(row_of.size(), 1)));
    }

    std::mutex mutex_;
    handle<const device_matrix> assembler_, picker_;
    std::array<handle<storage>, 2> recent_;
};

}  // namespace vexlite::detail
