#pragma once

// From a distributed expression to the one that a rank evaluates on its own block.
//
// Vectors become their local parts, and positions gain the block's offset. A collective node, which needs
// other ranks' elements, is evaluated first, and its result takes its place.

#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include <vexlite/fft_helpers.hpp>
#include <vexlite/mpi/terminals.hpp>

namespace vexlite::detail::ranks {

/// Specialised for the tag of each collective node, which has one operand and a setting, with:
///   sizes(e, given)                      the global sizes of operand and result; refuses what is unsupported
///   evaluate(e, operand, world, size, destination)
///                                        this rank's block of the result, in `destination` if that suits
///   on_one_rank(e, operand)              the single-device expression
/// `evaluate` has at least one round, and does all local work through `world::attempt`.
template <class Tag>
struct collective {};

template <class E>
using collective_of = collective<typename E::proto_tag>;

template <class E>
concept collective_node = requires(const E& e) {
    collective_of<E>::sizes(e, unsized);
};

template <class E>
inline constexpr node_kind kind_of = E::root.value.kind;

template <class E>
concept elementwise_node =
    !is_terminal<E> &&
    (kind_of<E> == node_kind::operation || kind_of<E> == node_kind::cast || kind_of<E> == node_kind::call);

template <class E>
concept repeating_node =
    std::same_as<typename E::proto_tag, repeat_tag> || std::same_as<typename E::proto_tag, flat_border_tag>;

/// A `tile`, `broadcast`, `fftshift` or `gather` of a table that every rank has whole.
template <class E>
concept lookup_node = (repeating_node<E> || kind_of<E> == node_kind::gather) &&
                      !holds_distributed<child_of<E, 0>>;

template <class E, class = operand_indices<E>>
inline constexpr bool communicates = false;
template <class E, long... N>
inline constexpr bool communicates<E, std::integer_sequence<long, N...>> = [] {
    if constexpr (lookup_node<E>) {
        return ((N > 0 && communicates<child_of<E, N>>) || ...);
    } else {
        return collective_node<E> || kind_of<E> == node_kind::reduce || (communicates<child_of<E, N>> || ...);
    }
}();

template <class E>
const auto& setting_of(const E& e) {
    return proto::value(proto::child_c<operand_count<E>>(e));
}

template <class Options, class E>
const Options& options_of(const E& e) {
    return static_cast<const stage_with<Options>&>(*setting_of(e).request).options;
}

/// For a collective node that is the single-device one.
struct keeps_its_node {
    template <class E>
    static std::pair<std::uint64_t, std::uint64_t> sizes(const E& e, std::uint64_t given) {
        const std::uint64_t size = setting_of(e).request->size({&given, 1});
        return {given, size};
    }

    template <class E, class Local>
    static auto on_one_rank(const E& e, const Local& operand) {
        return make_node<typename E::proto_tag>(operand, setting_of(e));
    }
};

/// Calls `visit` with the operands of `e`.
template <class E, class Visit>
decltype(auto) with_operands(const E& e, const Visit& visit) {
    return [&]<long... N>(std::integer_sequence<long, N...>)->decltype(auto) {
        return visit(proto::child_c<N>(e)...);
    }
    (operand_indices<E>{});
}

/// Finds the contexts of a statement.
struct world_search {
    world* found = nullptr;
    bool found_two = false;

    void note(world* owner) {
        found_two |= owner != nullptr && found != nullptr && owner != found;
        if (found == nullptr) found = owner;
    }

    template <class E>
    void look_in(const E& e) {
        if constexpr (holds_distributed<E> && is_terminal<E>) {
            note(proto::value(e).owner());
        } else if constexpr (holds_distributed<E>) {
            [&]<long... N>(std::integer_sequence<long, N...>) { (look_in(proto::child_c<N>(e)), ...); }
            (all_children<E>{});
        }
    }
};

template <class E>
constexpr bool check_supported() {
    constexpr bool is_plain_vector = is_terminal<E> && !holds_distributed<E> &&
                                     (kind_of<E> == node_kind::array || kind_of<E> == node_kind::slice);
    constexpr bool is_known = (is_terminal<E> && (is_plain_vector || !E::root.value.is_shaped)) ||
                              elementwise_node<E> || lookup_node<E> || collective_node<E> ||
                              kind_of<E> == node_kind::reduce;
    static_assert(!is_plain_vector,
                  "vexlite: plain and distributed vectors cannot be mixed; use x.local(), or read "
                  "a table that every rank has through vx::gather, tile or broadcast");
    static_assert(is_known,
                  "vexlite: this operation does not work across ranks; apply it to x.local(), or bring "
                  "the vector to one rank with vx::mpi::gather");
    return !is_plain_vector && is_known;
}

/// Whether every node of `E` works across ranks. If one does not, that is the only error reported.
template <class E, long... N>
constexpr bool is_supported(std::integer_sequence<long, N...> /*operands*/) {
    if constexpr (!check_supported<E>()) {
        return false;
    } else if constexpr (lookup_node<E>) {
        using last = child_of<E, sizeof...(N) - 1>;
        if constexpr (sizeof...(N) > 1) return is_supported<last>(operand_indices<last>{});
        return true;
    } else {
        return (is_supported<child_of<E, N>>(operand_indices<child_of<E, N>>{}) && ...);
    }
}

template <class E>
inline constexpr bool supported = is_supported<E>(operand_indices<E>{});

/// The global size, which may be `unsized`. That of a reduction is the size of what it reduces.
template <class E>
std::uint64_t measure(const E& e) {
    if constexpr (is_terminal<E>) {
        if constexpr (kind_of<E> == node_kind::position) return proto::value(e).size;
        if constexpr (kind_of<E> == node_kind::array)
            return proto::value(e).held ? proto::value(e).held->size : 0;
        return unsized;
    } else if constexpr (collective_node<E>) {
        return collective_of<E>::sizes(e, measure(proto::child_c<0>(e))).second;
    } else if constexpr (repeating_node<E>) {
        return size_of(e);
    } else if constexpr (kind_of<E> == node_kind::gather) {
        return measure(proto::child_c<1>(e));
    } else {
        return with_operands(e, [](const auto&... each) {
            std::uint64_t size = unsized;
            ((size = common_size(size, measure(each))), ...);
            return size;
        });
    }
}

/// Rewrites the expressions of one statement.
class localizer {
public:
    explicit localizer(world& ranks) : world_(ranks) {}

    /// The expression of this rank's block of `e`, which has `size` elements.
    template <class E>
    auto on_block(const E& e, std::uint64_t size) {
        if constexpr (kind_of<E> == node_kind::position) {
            return positions(size);
        } else if constexpr (is_terminal<E>) {
            return leaf(e);
        } else if constexpr (collective_node<E>) {
            return as_expression(array_terminal<E::root.value.result>{evaluate(e, nullptr)});
        } else if constexpr (repeating_node<E>) {
            return vexlite::gather(e, positions(size));
        } else if constexpr (kind_of<E> == node_kind::gather) {
            return vexlite::gather(proto::child_c<0>(e), on_block(proto::child_c<1>(e), size));
        } else {
            return rebuilt(e, [&](const auto& each) { return on_block(each, size); });
        }
    }

    /// With one rank nothing is exchanged, so the expression keeps its shape and all its fusion.
    template <class E>
    auto whole(const E& e) {
        if constexpr (!holds_distributed<E>) {
            return e;
        } else if constexpr (kind_of<E> == node_kind::position) {
            return as_expression(position_terminal{proto::value(e).size, context()});
        } else if constexpr (is_terminal<E>) {
            return leaf(e);
        } else if constexpr (collective_node<E>) {
            return collective_of<E>::on_one_rank(e, whole(proto::child_c<0>(e)));
        } else {
            return rebuilt(e, [&](const auto& each) { return whole(each); });
        }
    }

    template <collective_node E>
    memory_handle evaluate(const E& e, const memory_handle& destination) {
        const auto& operand = proto::child_c<0>(e);
        // Solvers name a product twice, as in `tie(q, s) = tuple(A * p, dot_of(p, A * p))`.
        evaluated key = {setting_of(e).request.get()};
        if constexpr (kind_of<child_of<E, 0>> == node_kind::array)
            key.operand = proto::value(operand).held.get();
        for (const evaluated& each : evaluated_) {
            if (each.request == key.request && each.operand == key.operand) return each.result;
        }
        const std::uint64_t size = collective_of<E>::sizes(e, measure(operand)).first;
        key.result = collective_of<E>::evaluate(e, on_block(operand, size), world_, size, destination);
        if (key.operand != nullptr) evaluated_.push_back(key);
        return key.result;
    }

    /// The node `e` with each operand replaced, in an order that is the same with every compiler.
    template <class E, class Replace>
    static auto rebuilt(const E& e, const Replace& replace) {
        const auto make = [](const auto&... each) { return make_node<typename E::proto_tag>(each...); };
        return with_operands(e, [&](const auto&... each) {
            if constexpr (communicates<E>) {
                return std::apply(make, std::tuple{replace(each)...});
            } else {
                return make(replace(each)...);
            }
        });
    }

private:
    struct evaluated {
        const void* request;
        const void* operand = nullptr;
        memory_handle result = {};
    };

    handle<context_state> context() const { return &world_.context(); }

    decltype(element_index() + std::int64_t()) positions(std::uint64_t size) const {
        const block own = world_.own_block(size);
        return as_expression(position_terminal{own.size, context()}) + static_cast<std::int64_t>(own.offset);
    }

    template <class E>
    auto leaf(const E& e) {
        if constexpr (holds_distributed<E>) {
            const auto& held = proto::value(e).held;
            if (held) world_.attempt([&] { held->check_readable(); });
            return as_expression(array_terminal<E::root.value.result>{held ? held->memory() : nullptr});
        } else {
            return e;
        }
    }

    world& world_;
    std::vector<evaluated> evaluated_;
};

}  // namespace vexlite::detail::ranks
