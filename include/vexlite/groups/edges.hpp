#pragma once

// The edges of a histogram's bins.

#include <bit>
#include <cmath>
#include <vector>

#include <vexlite/codegen/float_bits.hpp>
#include <vexlite/groups/options.hpp>
#include <vexlite/runtime/context_state.hpp>
#include <vexlite/runtime/storage.hpp>

namespace vexlite::detail {

/// They are rounded as NumPy's are, since a value on an edge belongs to the bin that starts there.
template <class>
std::vector<double> edges_of(const equal_bins& bins) {
    const auto rounded = [&](double x) {
        return bins.element == type::f32 ? static_cast<double>(static_cast<float>(x)) : x;
    };
    const double step = (bins.high - bins.low) / static_cast<double>(bins.count);
    std::vector<double> edges;
    for (std::uint64_t k = 0; k <= bins.count; ++k) {
        // Stored, so that no compiler fuses the product with the sum.
        const volatile double offset = static_cast<double>(k) * step;
        edges.push_back(rounded(k == bins.count ? bins.high : offset + bins.low));
        if (is_finite(edges[k]) && is_finite(rounded(1 / step)) && (k == 0 || edges[k] > edges[k - 1]))
            continue;
        throw argument_error(concat("vexlite: the histogram's range cannot be cut into ", bins.count,
                                    " bins with edges of type ", name_of(bins.element),
                                    "; use fewer bins, or another range"));
    }
    return edges;
}

/// The context keeps them, as a program asks for the same bins again and again.
template <class>
handle<storage> edges_on_device(context_state& context, const equal_bins& bins) {
    const auto upload = [&] {
        context.memory.check_fits(bins.count + 1, bytes_of(bins.element));
        const std::vector<double> edges = edges_of(bins);
        const std::vector<float> narrowed(edges.begin(),
                                          bins.element == type::f32 ? edges.end() : edges.begin());
        const void* contents = narrowed.empty() ? static_cast<const void*>(edges.data()) : narrowed.data();
        return cache_entry{
            .tables = {context.memory.allocate(edges.size(), bytes_of(bins.element), contents)},
            .table_bytes = edges.size() * bytes_of(bins.element)};
    };
    const digest key = digest() << text_hash("edges") << static_cast<int>(bins.element)
                                << std::bit_cast<std::uint64_t>(bins.low)
                                << std::bit_cast<std::uint64_t>(bins.high) << bins.count;
    const compute::buffer table = [&] {
        const context_lock lock(context);
        return context.kernels.find(key, upload).tables[0].handle;
    }();
    return wrap_buffer(context, bins.element, table, std::nullopt);
}

}  // namespace vexlite::detail
