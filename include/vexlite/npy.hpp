#pragma once

// NumPy's .npy files.

#include <vexlite/push_macros.hpp>

#include <algorithm>
#include <filesystem>
#include <vector>

#include <vexlite.hpp>
#include <vexlite/npy/file.hpp>
#include <vexlite/npy/values.hpp>

namespace vexlite {
namespace detail {

/// Calls `visit(first, count)` for each piece of `size` elements.
template <std::invocable<std::uint64_t, std::size_t> Visit>
void for_each_piece(std::uint64_t size, std::size_t element_bytes, const Visit& visit) {
    const std::uint64_t most = npy_piece_bytes / element_bytes;
    for (std::uint64_t first = 0; first < size; first += most)
        visit(first, host_size(std::min(most, size - first)));
}

/// Fills memory in the file's order. `read(first, to, count)` fetches bytes.
template <element T, std::invocable<std::uint64_t, char*, std::size_t> Read>
void read_npy_values(storage& values, const npy_header& header, const Read& read) {
    const std::size_t stored = bytes_of(header.element);
    std::vector<char> bytes;
    std::vector<addressable<T>> piece;
    for_each_piece(values.size, std::max(stored, sizeof(T)), [&](std::uint64_t first, std::size_t count) {
        bytes.resize(count * stored);
        piece.resize(count);
        read(first * stored, bytes.data(), bytes.size());
        convert_npy<T>(header, bytes.data(), count, piece.data());
        write_elements(values, first, count, piece.data());
    });
}

/// Calls `write(first, from, count)` for its bytes.
template <std::invocable<std::uint64_t, const char*, std::size_t> Write>
void write_npy_values(const storage& values, const Write& write) {
    const std::size_t stored = bytes_of(values.element);
    std::vector<char> bytes;
    for_each_piece(values.size, stored, [&](std::uint64_t first, std::size_t count) {
        bytes.resize(count * stored);
        read_elements(values, first, count, bytes.data());
        write(first * stored, bytes.data(), bytes.size());
    });
}

}  // namespace detail

/// Reads a file of `T`, or of a type all of whose values `T` holds. Throws `file_error` with the cause.
template <element T>
array<T> load_npy(const context& ctx, const std::filesystem::path& path) {
    return detail::naming_file("load", path, [&] {
        detail::npy_file<> file(path);
        const detail::npy_header& header = file.header;
        detail::check_loadable<T>(header);
        array<T> values = detail::unfilled<T>(ctx, header.stored_shape());
        detail::read_npy_values<T>(*values.terminal().memory, header,
                                   [&](std::uint64_t first, char* to, std::size_t count) {
                                       file.read(file.data_start + first, to, count);
                                   });
        return header.is_turned() ? array<T>(vexlite::transpose(values)) : std::move(values);
    });
}

/// Writes `e` to exactly this path. If it fails, an earlier file there stays as it was.
template <device_value E>
void save_npy(const std::filesystem::path& path, const E& e) {
    using namespace detail;
    using T = npy_element<value_type_t<E>>;
    if constexpr (std::same_as<E, scalar<value_type_t<E>>>) {
        vexlite::save_npy(path, array<T>(e.context(), {}, e));
    } else if constexpr (!std::same_as<E, array<T>> && !std::same_as<E, vector<T>>) {
        vexlite::save_npy(path, array<T>(e));
    } else {
        naming_file("save", path, [&] {
            file_draft draft(file_to_replace(path));
            check_file(draft.append(npy_start(stored_type<T>, shape_of(e))));
            if (!e.empty())
                write_npy_values(*e.terminal().memory,
                                 [&](std::uint64_t /*first*/, const char* from, std::size_t count) {
                                     check_file(draft.append({from, count}));
                                 });
            check_file(draft.publish());
        });
    }
}

}  // namespace vexlite

#include <vexlite/pop_macros.hpp>
