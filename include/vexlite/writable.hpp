#pragma once

// `gather`, `reverse`, `real` and `imag` of memory that is not const, which can also be assigned.

#include <utility>

#include <vexlite/scatter.hpp>

namespace vexlite {

namespace detail {

/// The memory that a leaf names, as a target.
template <device_value Leaf>
auto target_of(const Leaf& leaf) {
    using T = value_type_t<Leaf>;
    const auto& held = proto::value(leaf);
    const std::vector<layout> chain = chain_of(held);
    if constexpr (shaped<Leaf>) {
        return array_view<T>({held.memory, make_map(chain)});
    } else {
        return vector_slice<T>(
            {held.memory, line(chain[0].size(), chain[0].offset, chain[0].axes[0].stride)});
    }
}

enum class written_part : std::uint8_t { gathered, reversed, real, imag };

}  // namespace detail

/// An expression that can also be assigned, where it is not given a name.
template <device_value Read, detail::written_part Part>
struct writable : Read {
    writable() = default;
    writable(const Read& read) : Read(read) {}
    writable(const writable&) = default;
    writable(writable&&) noexcept = default;
    ~writable() = default;

    /// A named one is replaced by another of its type, as any expression is.
    writable& operator=(const writable&) & = default;
    writable& operator=(writable&&) & noexcept = default;

    template <operand Source>
    void operator=(
        const Source& source) && {  // NOLINT(misc-unconventional-assign-operator): it is a statement
        using namespace detail;
        const Read& read = *this;
        if constexpr (is_terminal<Read>) {
            target_of(read) = source;
        } else {
            auto whole = target_of(proto::child_c<0>(read));
            const auto& old = proto::child_c<0>(read);
            if constexpr (Part == written_part::gathered) {
                scatter(whole, proto::child_c<1>(read), source, keeping_last<value_type_t<Read>>(),
                        take_right, "gather");
            } else if constexpr (Part == written_part::reversed) {
                if constexpr (!shaped<Source>) common_size(whole.size(), size_of(as_expression(source)));
                vexlite::flip(whole) = source;
            } else {
                using part = value_type_t<Read>;
                const auto value = cast<part>(+as_expression(source));
                static_assert(!is_complex(type_of<value_type_t<Source>>),
                              "vexlite: real(z) and imag(z) take real values");
                if constexpr (Part == written_part::real) whole = make_complex(value, vexlite::imag(old));
                if constexpr (Part == written_part::imag) whole = make_complex(vexlite::real(old), value);
            }
        }
    }

#define VEXLITE_DETAIL_COMPOUND(op)                                                                  \
    template <operand Source>                                                                        \
    void operator op##=(const Source& source)&& {                                                    \
        static_assert(Part != detail::written_part::gathered || !operand<Source>,                    \
                      "vexlite: indices may repeat, so a gather takes only =; use vx::scatter_add, " \
                      "scatter_min or scatter_max");                                                 \
        writable(*this) = static_cast<const Read&>(*this) op source;                                 \
    }
    VEXLITE_DETAIL_EACH_COMPOUND(VEXLITE_DETAIL_COMPOUND)
#undef VEXLITE_DETAIL_COMPOUND
};

namespace detail {

template <class Read, written_part Part>
inline constexpr bool is_expression<writable<Read, Part>> = true;

template <class Read, written_part Part>
struct held_operand<writable<Read, Part>> : held_operand<Read> {};

template <written_part Part, device_value Read>
writable<Read, Part> as_writable(const Read& read) {
    return read;
}

}  // namespace detail

/// Assigning it writes at the indices. Of equal indices the last wins.
template <writable_memory Target, device_value Indices>
device_value auto gather(Target&& x, const Indices& indices) {
    return detail::as_writable<detail::written_part::gathered>(
        vexlite::gather(detail::as_expression(x), indices));
}

template <writable_memory Target>
device_value auto reverse(Target&& x) {
    return detail::as_writable<detail::written_part::reversed>(
        detail::as_expression(vexlite::reverse(std::as_const(x))));
}

template <writable_memory Target>
requires(detail::is_complex(detail::type_of<value_type_t<Target>>)) device_value auto real(Target&& z) {
    return detail::as_writable<detail::written_part::real>(vexlite::real(std::as_const(z)));
}

template <writable_memory Target>
requires(detail::is_complex(detail::type_of<value_type_t<Target>>)) device_value auto imag(Target&& z) {
    return detail::as_writable<detail::written_part::imag>(vexlite::imag(std::as_const(z)));
}

}  // namespace vexlite
