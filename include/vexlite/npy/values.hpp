#pragma once

// Between the bytes of a .npy file and elements on the host.

#include <algorithm>
#include <cstring>
#include <span>

#include <vexlite/npy/header.hpp>

namespace vexlite::detail {

/// The most host memory that one piece of a file takes.
inline constexpr std::size_t npy_piece_bytes = 8 << 20;

/// NumPy has no bfloat16, so those are saved as floats.
template <element T>
using npy_element = std::conditional_t<std::same_as<T, bfloat16>, float, T>;

template <element T>
void check_loadable(const npy_header& header) {
    if (widens(header.element, stored_type<T>) || header.element == stored_type<npy_element<T>>) return;
    throw file_error(concat("it holds ", npy_type_of(header.element).name, ", and ",
                            npy_type_of(stored_type<T>).name,
                            " would lose values; load it as its own type and use vx::cast"));
}

/// Converts `count` elements, of a type that `check_loadable` has passed. It may reorder `bytes`.
template <element T>
void convert_npy(const npy_header& header, char* bytes, std::size_t count, addressable<T>* to) {
    const std::size_t part = bytes_of(real_of(header.element));
    for (char* at = bytes; header.is_swapped && at != bytes + count * bytes_of(header.element); at += part)
        std::reverse(at, at + part);
    const auto convert = [&]<class From>(From value) {
        for (std::size_t k = 0; k < count; ++k) {
            std::memcpy(static_cast<void*>(&value), bytes + k * sizeof value, sizeof value);
            if constexpr (std::same_as<T, bfloat16> && std::same_as<From, float>) {
                if (std::bit_cast<std::uint32_t>(value) % (1 << 16) != 0)
                    throw file_error(
                        "it holds float32 values that are no bfloat16; load it as float and use vx::cast");
            }
            if constexpr (std::same_as<From, std::byte>) {
                to[k] = static_cast<T>(value != std::byte{0});
            } else {
                to[k] = static_cast<T>(value);  // NOLINT(bugprone-signed-char-misuse): a number
            }
        }
    };
    const auto try_type = [&]<type From>() {
        if constexpr (From != type::bf16 &&
                      (widens(From, stored_type<T>) || From == stored_type<npy_element<T>>)) {
            if (header.element == From)
                convert(std::conditional_t<From == type::flag, std::byte, host_type<From>>());
        }
    };
    [&]<std::size_t... K>(std::index_sequence<K...> /*types*/) {
        (try_type.template operator()<npy_types[K].element>(), ...);
    }
    (std::make_index_sequence<std::size(npy_types)>());
}

}  // namespace vexlite::detail
