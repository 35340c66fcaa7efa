#pragma once

// The pass over a statement with arrays. Shapes go up from the leaves by NumPy's rule; then each leaf or
// stage gets the map from the positions of its frame to its own elements. Operations need none, so
// broadcasting is free.

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

#include <vexlite/codegen/overlap.hpp>
#include <vexlite/expr/shape.hpp>
#include <vexlite/runtime/sizes.hpp>

namespace vexlite::detail {

VEXLITE_LAZY void check_equal_shapes(const extents& one, const extents& other) {
    if (one != other)
        throw size_error(concat("vexlite: the targets and reductions of one statement have the shapes ",
                                describe(one), " and ", describe(other), "; they must be equal"));
}

VEXLITE_LAZY class shape_pass {
public:
    static map_handle resolve(node_list nodes, std::span<const binding> bindings,
                              std::vector<node_plan>& plans) {
        plans.resize(nodes.size());
        shape_pass pass(nodes, bindings, plans);
        for (int k = 0; k < length_of(nodes); ++k) pass.find_shape(k);
        const maybe_shape shape = nodes.back().is_target() ? pass.place_statement() : pass.shapes_.back();
        return shape ? dense_map(*shape) : nullptr;
    }

    /// None for a value that is the same everywhere, or that takes the shape of its frame.
    using maybe_shape = std::optional<extents>;

    struct traced {
        extents statement = {};
        std::vector<node_plan> plans = {};
        std::vector<maybe_shape> shapes = {};
        /// Of each leaf or stage, with an axis for each of its frame's.
        std::vector<std::vector<layout>> chains = {};
    };

    /// The same checks, for a statement that is cut into parts before it runs.
    static traced trace(node_list nodes, std::span<const binding> bindings) {
        traced found = {.plans = std::vector<node_plan>(nodes.size()),
                        .chains = std::vector<std::vector<layout>>(nodes.size())};
        shape_pass pass(nodes, bindings, found.plans);
        pass.chains_ = found.chains;
        for (int k = 0; k < length_of(nodes); ++k) pass.find_shape(k);
        found.statement = pass.place_statement().value_or(extents{0});
        found.shapes = std::move(pass.shapes_);
        return found;
    }

private:
    shape_pass(node_list nodes, std::span<const binding> bindings, std::span<node_plan> plans)
        : nodes_(nodes), bindings_(bindings), plans_(plans), shapes_(nodes.size()) {}

    const index_map* given_map(int k) const {
        const storage* memory = bindings_[k].memory;
        return nodes_[k].kind == node_kind::array && nodes_[k].is_shaped && memory ? memory->shape.get()
                                                                                   : bindings_[k].map;
    }

    static void widen(maybe_shape& shape, const maybe_shape& other) {
        if (other) shape = shape ? broadcast_shapes(*shape, *other) : *other;
    }

    void find_shape(int k) {
        const node& n = nodes_[k];
        start_plan(nodes_, bindings_[k], plans_, k);
        maybe_shape& own = shapes_[k];
        if (const index_map* map = given_map(k)) {
            own = shape_of(map->chain[0]);
        } else if (n.kind == node_kind::gather) {
            own = shapes_[k - 1];
        } else if (plans_[k].size != unsized) {
            own = extents{plans_[k].size};
        }
        for (int which = 0; which < n.arity && !n.is_target() && n.kind != node_kind::reduce; ++which) {
            const int operand = operand_of(nodes_, k, which);
            which < n.description().frames ? shape_frame(k, operand) : widen(own, shapes_[operand]);
        }
        plans_[k].size = own ? product_of(*own) : unsized;
    }

    void shape_frame(int k, int root) {
        const stage* request = bindings_[k].request;
        maybe_shape& shape = shapes_[root];
        if (!shape)
            shape =
                request && request->operand_shape() ? *request->operand_shape() : extents{plans_[root].size};
        if (request == nullptr || bindings_[k].map != nullptr || shape->size() <= 1) return;
        throw size_error(concat("vexlite: an operation on one axis is given the shape ", describe(*shape),
                                "; apply it to vx::flatten of that"));
    }

    /// Targets and reductions are never broadcast, so they settle the shape. Empty targets take their
    /// values'.
    maybe_shape statement_shape() const {
        maybe_shape shape, of_values, of_empty;
        for (int k = 0; k < length_of(nodes_); ++k) {
            const node& n = nodes_[k];
            const bool is_target = n.is_target() && n.is_vector();
            if (!is_target && n.kind != node_kind::reduce) continue;
            const maybe_shape& own = shapes_[is_target ? k : k - 1];
            if (adopts_size(bindings_[k])) {
                widen(of_values, shapes_[k - 1]);
                if (own) of_empty = own;
            } else if (own) {
                if (shape) check_equal_shapes(*shape, *own);
                shape = own;
            }
        }
        return shape                                                             ? shape
               : of_empty && (!of_values || stretches_to(*of_values, *of_empty)) ? of_empty
                                                                                 : of_values;
    }

    void check_target(int k, const extents& shape) const {
        const maybe_shape& value = shapes_[k - 1];
        if (value && !stretches_to(*value, shape)) {
            throw size_error(concat("vexlite: a value of shape ", describe(*value),
                                    " does not fit a target of shape ", describe(shape)));
        }
        if (!nodes_[k].is_shaped && shape.size() > 1) {
            throw size_error(concat("vexlite: a vector has one axis, and its value has the shape ",
                                    describe(shape), "; assign vx::flatten of that, or use a vx::array"));
        }
        const index_map* view = bindings_[k].map;
        if (view != nullptr && product_of(shape) > 0 &&
            std::any_of(view->chain.begin(), view->chain.end(), repeats_elements<>))
            throw argument_error("vexlite: the target is a view that repeats elements, as broadcast_to and "
                                 "windows do, so it cannot be assigned");
    }

    maybe_shape place_statement() {
        const maybe_shape found = statement_shape();
        const extents shape = found.value_or(extents{0});
        order_.resize(shape.size());
        std::iota(order_.begin(), order_.end(), 0);
        for (int k = length_of(nodes_) - 1; k >= 0; k = nodes_[k].first - 1) {
            if (!nodes_[k].is_vector()) continue;
            check_target(k, shape);
            if (adopts_size(bindings_[k])) shapes_[k].reset();
            if (bindings_[k].map != nullptr && !has_final_frame(nodes_)) follow(bindings_[k].map->chain[0]);
        }
        for (int k = 0; k < length_of(nodes_); ++k) {
            const node& n = nodes_[k];
            if (n.description().varies && n.kind != node_kind::gather)
                place(k, n.frame < 0 ? shape : *shapes_[operand_of(nodes_, n.frame, n.branch)]);
        }
        return found;
    }

    /// Goes through the statement in the order of a target's memory, so that only operands are transposed.
    void follow(const layout& target) {
        const auto rank_of = [&](std::size_t a) { return std::pair(-std::abs(target.axes[a].stride), a); };
        std::sort(order_.begin(), order_.end(),
                  [&](std::size_t a, std::size_t b) { return rank_of(a) < rank_of(b); });
    }

    std::vector<layout> chain_of(int k, const extents& frame) const {
        const node& n = nodes_[k];
        const node_plan& own = plans_[k];
        if (n.kind == node_kind::position && n.is_shaped && bindings_[k].map == nullptr) {
            layout counting = stretched({}, frame);
            counting
                .axes[resolve_axis(static_cast<std::ptrdiff_t>(own.number.integer), frame, "the coordinate")]
                .stride = 1;
            return {counting};
        }
        if (!shapes_[k]) return {row_major(frame)};
        if (const index_map* map = given_map(k)) return map->chain;
        return {{own.elements.offset, {own.elements.axes[0]}}};
    }

    void place(int k, const extents& frame) {
        const node& n = nodes_[k];
        node_plan& own = plans_[k];
        std::vector<layout> chain = chain_of(k, frame);
        chain[0] = stretched(chain[0], frame);
        if (!chains_.empty()) return void(chains_[k] = std::move(chain));
        if (n.frame < 0) chain[0] = select_axes(chain[0], order_);
        if (chain[0].size() == 0) chain = {{0, {{0, 1}}}};
        for (layout& each : chain) each = merged(each);
        layout& last = chain.back();
        const bool is_line = chain.size() == 1 && last.axes.size() == 1 && last.axes[0].stride > 0;
        if (n.kind == node_kind::slice) {
            own.elements = is_line ? line(last.size(), last.offset, last.axes[0].stride)
                                   : line(last.span(), last.lowest());
            last.offset -= own.elements.offset;
            if (is_line) return;
        }
        const bool is_whole = n.kind != node_kind::stage || last.size() == own.elements.size();
        if (is_line && is_whole && last.offset == 0 && last.axes[0].stride == 1) return;
        if (own.map) chain.push_back(own.map->chain[0]);
        own.map = make_map(std::move(chain));
    }

    node_list nodes_;
    std::span<const binding> bindings_;
    std::span<node_plan> plans_;
    std::vector<maybe_shape> shapes_;
    std::span<std::vector<layout>> chains_;
    /// The statement's axes, from the outermost loop to the innermost.
    std::vector<std::size_t> order_;
};

}  // namespace vexlite::detail
