#pragma once

// From Proto trees to a statement: nodes and text at compile time, bindings at run time.

#include <utility>

#include <vexlite/codegen/binding.hpp>
#include <vexlite/codegen/emit_statement.hpp>
#include <vexlite/codegen/node.hpp>
#include <vexlite/expr/expression.hpp>

namespace vexlite::detail {

constexpr void set_use(node& operand, type used_as) {
    operand.used_as = used_as;
    // The host converts its own scalars, so `0.5 * xf` needs no double on the device.
    if (operand.kind == node_kind::host_value) operand.result = used_as;
}

/// Writes the nodes of `E` from index `first` on.
template <class E, long... N>
constexpr void lower(node* nodes, int first, std::integer_sequence<long, N...> /*operands*/) {
    int next = first;
    ((lower<child_of<E, N>>(nodes, next, operand_indices<child_of<E, N>>{}),
      next += child_of<E, N>::node_count, set_use(nodes[next - 1], E::root.operands[N])),
     ...);
    nodes[next] = E::root.value;
    nodes[next].arity = sizeof...(N);
    nodes[next].first = first;
}

/// The nodes of an expression by itself.
template <class E>
inline constexpr std::array<node, E::node_count> nodes_of = [] {
    std::array<node, E::node_count> nodes;
    lower<E>(nodes.data(), 0, operand_indices<E>{});
    return nodes;
}();

/// Binds the nodes of `e`, in the order of `lower`, and returns the binding after its last.
template <class E, long... N>
binding* bind(const E& e, binding* next, std::integer_sequence<long, N...> /*operands*/) {
    ((next = detail::bind(proto::child_c<N>(e), next, operand_indices<child_of<E, N>>{})), ...);
    if constexpr (is_terminal<E>) {
        proto::value(e).bind(*next);
    } else if constexpr (operand_count<E> != E::proto_arity_c) {
        proto::value(proto::child_c<operand_count<E>>(e)).bind(*next);
    }
    return next + 1;
}

/// One target of a statement with its new value.
template <terminal_value Target, class E>
struct assignment {
    static constexpr int node_count = E::node_count + 1;
    static constexpr type_error error = implicit_conversion_error(E::root.value.result, Target::leaf.result);
    static constexpr bool is_valid = error == type_error::none && E::root.value.result != type::invalid;
    using well_typed = typename type_check<error>::checked;

    static constexpr int lower_at(node* nodes, int first) {
        lower<E>(nodes, first, operand_indices<E>{});
        node& target = nodes[first + E::node_count];
        // A store narrows by itself, so a value that is already of the computed type need not be rounded
        // first.
        node& value = nodes[first + E::node_count - 1];
        const type stored = Target::leaf.result, computed = computed_as(stored);
        set_use(value, computed_as(value.result) == computed ? computed : stored);
        target = Target::leaf;
        target.arity = 1;
        target.first = first;
        return first + node_count;
    }
};

constexpr bool reductions_feed_scalars(node_list nodes) {
    for (const node& n : nodes) {
        if (n.kind == node_kind::reduce && n.frame != final_frame) return false;
    }
    return true;
}

constexpr bool scalars_get_single_values(node_list nodes) {
    for (const node& n : nodes) {
        if (n.description().varies && n.frame == final_frame) return false;
    }
    return true;
}

template <class... Assignments>
struct statement {
    static constexpr std::size_t node_count = (Assignments::node_count + ...);

    static constexpr std::array<node, node_count> nodes = [] {
        std::array<node, node_count> all;
        int next = 0;
        ((next = Assignments::lower_at(all.data(), next)), ...);
        assign_frames(all);
        return all;
    }();

    static_assert(reductions_feed_scalars(nodes),
                  "vexlite: assign sum_of and its kin to a vx::scalar, and use that in the next statement");
    static_assert(scalars_get_single_values(nodes), "vexlite: a vx::scalar takes one value; reduce the "
                                                    "vector with sum_of or its kin, outside any vx::let");

    struct functions {
        static constexpr void write(text_writer& out) { emit_functions(out, nodes); }
    };

    template <lanes Width, int Part>
    struct part {
        static constexpr void write(text_writer& out) {
            main_emitter(out, nodes, Width)
                .values(main_frame, 0, -1, Part * nodes_per_part, (Part + 1) * nodes_per_part);
        }
    };

    struct whole {
        static constexpr void write(text_writer& out) {
            emit_functions(out, nodes);
            if constexpr (node_count <= nodes_per_part) {
                emit_kernels(out, nodes);
            } else {
                write_in_parts(out, std::make_integer_sequence<int, divide_up(node_count, nodes_per_part)>());
            }
        }

        template <int... Part>
        static constexpr void write_in_parts(text_writer& out,
                                             std::integer_sequence<int, Part...> /*parts*/) {
            const std::string_view one[] = {static_text<part<lanes::one, Part>>...},
                                   packs[] = {static_text<part<lanes::pack, Part>>...};
            emit_kernels(out, nodes, {one, packs});
        }
    };

    struct stages {
        static constexpr void write(text_writer& out) {
            for (int k = 0; k < length_of(nodes); ++k) emit_stage_kernels(out, nodes, k);
        }
    };

    /// Each stage's kernels are a program of their own, with the same functions before them.
    struct listing {
        static constexpr void write(text_writer& out) {
            out << code.source;
            [&]<std::size_t... K>(std::index_sequence<K...> /*nodes*/) { (write_stage<K>(out), ...); }
            (std::make_index_sequence<node_count>());
        }

        template <std::size_t K>
        static constexpr void write_stage(text_writer& out) {
            emit_stage_kernels(out, nodes, K);
            shared_text<nodes[K].stage, listing>::write(out);
        }
    };

    static constexpr std::string_view all_text() {
        if constexpr (static_text_size<stages> == 0)
            return code.source;
        else
            return static_text<listing>;
    }

    static constexpr std::array<std::size_t, node_count + 1> stage_offsets = [] {
        std::array<std::size_t, node_count + 1> offsets = {};
        text_writer counter;
        for (int k = 0; k < length_of(nodes); ++k) {
            emit_stage_kernels(counter, nodes, k);
            offsets[k + 1] = counter.size();
        }
        return offsets;
    }();

    static constexpr statement_code code = {nodes, static_text<whole>,
                                            static_text<whole>.substr(0, static_text_size<functions>),
                                            static_text<stages>, stage_offsets};

    static const statement_code& identified_code() {
        static const statement_code once = [] {
            statement_code made = identified(code);
            if constexpr (has_maps(nodes)) made.arrays = &steps_for_arrays<std::void_t<statement>>();
            return made;
        }();
        return once;
    }
};

}  // namespace vexlite::detail

namespace vexlite {

/// The text of the kernel that assigns `Expr` to a `vector<T>`, and then that of its stages. At run time a
/// prelude is put in front.
template <element T, operand Expr>
inline constexpr std::string_view kernel_source = detail::statement<
    detail::assignment<detail::array_terminal<detail::stored_type<T>>, expression_of<Expr>>>::all_text();

}  // namespace vexlite
