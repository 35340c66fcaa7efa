#pragma once

// Assigning `gather`, `reverse`, `real` and `imag` of memory.
//
// Such an expression has one type whether or not its memory is const, so that the two can meet in a container
// or a function's returns. A flag in its leaf tells them apart.

#include <span>
#include <utility>

#include <vexlite/scatter.hpp>

namespace vexlite {

namespace detail {

template <device_value E>
E marked_writable(E e) {
    proto::value(proto::child_c<0>(e)).may_be_written = true;
    return e;
}

/// The memory that the first operand names.
template <device_value E>
auto written_memory(const E& e) {
    using leaf = child_of<E, 0>;
    using T = value_type_t<leaf>;
    const auto& held = proto::value(proto::child_c<0>(e));
    if (!held.may_be_written)
        throw argument_error("vexlite: gather, reverse, real and imag of const memory are read-only");
    const std::vector<layout> chain = chain_of(held);
    if constexpr (shaped<leaf>) {
        return array_view<T>({held.memory, make_map(chain)});
    } else {
        return vector_slice<T>(
            {held.memory, line(chain[0].size(), chain[0].offset, chain[0].axes[0].stride)});
    }
}

template <>
struct part_writer<gather_tag> {
    template <device_value E, operand Source>
    static void write(const E& part, const Source& source) {
        auto whole = written_memory(part);
        scatter(whole, proto::child_c<1>(part), source, keeping_last<value_type_t<E>>(), take_right,
                "gather");
    }
};

template <>
struct part_writer<reverse_tag> {
    template <device_value E, operand Source>
    static void write(const E& part, const Source& source) {
        auto whole = written_memory(part);
        if constexpr (!shaped<Source>) common_size(whole.size(), size_of(as_expression(source)));
        vexlite::flip(whole) = source;
    }
};

template <literal Name>
requires(Name.view() == "real" || Name.view() == "imag") struct part_writer<operation_tag<Name>> {
    template <device_value E, operand Source>
    requires(is_complex(child_of<E, 0>::root.value.result)) static void write(const E& part,
                                                                              const Source& source) {
        const auto& old = proto::child_c<0>(part);
        const auto value = cast<value_type_t<E>>(as_expression(source));
        if constexpr (Name.view() == "real") {
            written_memory(part) = make_complex(value, vexlite::imag(old));
        } else {
            written_memory(part) = make_complex(vexlite::real(old), value);
        }
    }
};

}  // namespace detail

/// Assigning it writes at the indices. Of equal indices the last wins.
template <writable_memory Target, device_value Indices>
device_value auto gather(Target&& x, const Indices& indices) {
    return detail::marked_writable(vexlite::gather(std::as_const(x), indices));
}

template <writable_memory Target>
device_value auto reverse(Target&& x) {
    if constexpr (shaped<Target>) {
        return vexlite::flip(x);
    } else {
        return detail::marked_writable(vexlite::reverse(std::as_const(x)));
    }
}

template <writable_memory Target>
device_value auto real(Target&& z) {
    return detail::marked_writable(vexlite::real(std::as_const(z)));
}

template <writable_memory Target>
device_value auto imag(Target&& z) {
    return detail::marked_writable(vexlite::imag(std::as_const(z)));
}

/// Copies row-major values from the host into one of these.
template <class Tree, host_range<value_type_t<expression<Tree>>> Range>
requires detail::writable_part<expression<Tree>, expression<Tree>>
void copy(const Range& from, expression<Tree>&& part) {
    using T = value_type_t<expression<Tree>>;
    const std::span<const T> elements = from;
    detail::check_copy_sizes(elements.size(), part.size());
    const vector<T> values(context_of(part), elements);
    if constexpr (shaped<expression<Tree>>) {
        std::move(part) = reshape(values, part.shape());
    } else {
        std::move(part) = values;
    }
}

#define VEXLITE_DETAIL_COMPOUND(op)                                                                  \
    template <class Tree, operand Source>                                                            \
    requires detail::writable_part<expression<Tree>, Source>                                         \
    void operator op##=(expression<Tree>&& part, const Source& source) {                             \
        static_assert(expression<Tree>::root.value.kind != detail::node_kind::gather,                \
                      "vexlite: indices may repeat, so a gather takes only =; use vx::scatter_add, " \
                      "scatter_min or scatter_max");                                                 \
        detail::part_writer<typename Tree::proto_tag>::write(part, part op source);                  \
    }
VEXLITE_DETAIL_EACH_COMPOUND(VEXLITE_DETAIL_COMPOUND)
#undef VEXLITE_DETAIL_COMPOUND

}  // namespace vexlite
