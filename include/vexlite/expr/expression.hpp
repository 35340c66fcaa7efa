#pragma once

// The Proto domain: which operators exist, how operands are held, and the typed expression itself.

#include <utility>

#include <boost/core/ref.hpp>
#include <boost/proto/domain.hpp>
#include <boost/proto/extends.hpp>
#include <boost/proto/generate.hpp>
#include <boost/proto/make_expr.hpp>
#include <boost/proto/matches.hpp>
#include <boost/proto/operators.hpp>
#include <boost/proto/traits.hpp>
#include <boost/proto/transform/arg.hpp>

#include <vexlite/codegen/typing.hpp>
#include <vexlite/expr/range.hpp>
#include <vexlite/expr/shape.hpp>
#include <vexlite/expr/tags.hpp>
#include <vexlite/expr/terminals.hpp>

namespace vexlite {

template <class Tree>
struct expression;

namespace detail {

namespace proto = boost::proto;

template <class T>
inline constexpr bool is_expression = false;
template <class Tree>
inline constexpr bool is_expression<expression<Tree>> = true;

template <class T>
struct is_leaf_source : boost::mpl::bool_<leaf_source<std::remove_cvref_t<T>>> {};

template <class T>
struct is_device_operand : boost::mpl::bool_<device_operand<T>> {};

/// Inner nodes were checked when they were made, so the grammar looks only one level down.
struct operand_grammar
    : proto::or_<proto::not_<proto::terminal<proto::_>>, proto::if_<is_leaf_source<proto::_value>()>> {};

struct grammar_cases {
    template <class Tag>
    struct case_ : std::conditional_t<node_tag<Tag>, proto::nary_expr<Tag, proto::vararg<operand_grammar>>,
                                      proto::not_<proto::_>> {};
};

struct grammar : proto::switch_<grammar_cases> {};

template <class T>
struct held_operand {
    using type =
        expression<proto::basic_expr<proto::tag::terminal,
                                     proto::term<decltype(terminal_of(std::declval<const T&>()))>, 0>>;
    static type hold(const T& source) { return type(typename type::proto_base_expr{terminal_of(source)}); }
};

template <class Tree>
struct held_operand<expression<Tree>> {
    using type = expression<Tree>;
    static const type& hold(const type& source) { return source; }
};

struct domain : proto::domain<proto::use_basic_expr<proto::generator<expression>>, grammar> {
    /// Proto's default holds children by reference, and `auto e = a * x + y` would dangle.
    template <class T>
    struct as_child : proto::callable {
        using result_type = typename held_operand<std::remove_cv_t<T>>::type;
        result_type operator()(const T& source) const {
            return held_operand<std::remove_cv_t<T>>::hold(source);
        }
    };

    template <class T>
    struct as_expr : as_child<T> {};
};

template <class Tree, long N>
using child_of = std::remove_cvref_t<typename proto::result_of::child_c<Tree, N>::type>;

template <class Tree>
inline constexpr bool is_terminal = Tree::proto_arity_c == 0;

/// Children that are operands; a setting may follow them.
template <class Tree>
inline constexpr long operand_count = [] {
    if constexpr (is_terminal<Tree>) {
        return 0L;
    } else {
        return Tree::proto_arity_c -
               (setting<typename child_of<Tree, Tree::proto_arity_c - 1>::proto_child0> ? 1 : 0);
    }
}();

template <class Tree, long... N>
constexpr typed_node type_tree(std::integer_sequence<long, N...> /*operands*/) {
    if constexpr (!is_terminal<Tree>) {
        // An operand's error is reported once, where it arose.
        if (((child_of<Tree, N>::root.value.result == type::invalid) || ...)) return {};
        const std::array<operand_type, sizeof...(N)> operands = {operand_type{
            computed_as(child_of<Tree, N>::root.value.result),
            child_of<Tree, N>::root.value.kind == node_kind::host_value,
            child_of<Tree, N>::root.value.is_undecided, child_of<Tree, N>::root.value.result}...};
        typed_node typed = meaning<typename Tree::proto_tag>::typed(operands);
        typed.value.is_shaped |= (child_of<Tree, N>::root.value.is_shaped || ...);
        typed.value.has_view |= (child_of<Tree, N>::root.value.has_view || ...);
        return typed;
    } else if constexpr (setting<typename Tree::proto_child0>) {
        return {};
    } else {
        constexpr node leaf = Tree::proto_child0::leaf;
        return {.value = leaf,
                .error = leaf.result == type::invalid ? type_error::foreign_operand : type_error::none};
    }
}

template <class Tree, long... N>
constexpr int count_nodes(std::integer_sequence<long, N...> /*operands*/) {
    return (1 + ... + child_of<Tree, N>::node_count);
}

template <class Tree>
using operand_indices = std::make_integer_sequence<long, operand_count<Tree>>;

template <type_error Error>
struct type_check {
    static_assert(
        Error != type_error::foreign_operand,
        "vexlite: host containers and pointers cannot be operands; copy the data into a vx::vector");
    static_assert(Error != type_error::needs_integers,
                  "vexlite: this operation needs integers; use fmod for % on floating values, or vx::cast");
    static_assert(Error != type_error::needs_reals,
                  "vexlite: this operation is not defined for complex values; take real, imag or abs first");
    static_assert(Error != type_error::floating_to_integer,
                  "vexlite: a floating value does not become an integer by itself; use vx::cast");
    static_assert(Error != type_error::complex_to_real,
                  "vexlite: a complex value does not become real by itself; use real, imag or abs");
    static_assert(Error != type_error::too_wide, "vexlite: this builtin does not take 64-bit integers");
    using checked = void;
};

template <class T>
concept host_value = std::floating_point<T> || requires(T& values) {
    values.push_back(values.front());
};

/// The members of a device value that need the runtime. array_view.hpp defines it.
template <class Value>
struct members_of;

/// Specialised in writable.hpp for the nodes that can be assigned if their first operand is memory.
template <class Tag>
struct part_writer {};

template <class E, class Value>
concept writable_part = requires(const E& part, const Value& value) {
    part_writer<typename E::proto_tag>::write(part, value);
    requires child_of<E, 0>::root.value.is_vector();
    proto::value(proto::child_c<0>(part)).may_be_written;
};

}  // namespace detail

// What a container on the host allows, and a value on the device cannot.
#define VEXLITE_DETAIL_REFUSE_HOST_USES                                                                \
    template <detail::literal Why =                                                                    \
                  "vexlite: an index is an integer, a vx::range or vx::newaxis, and a vector needs a " \
                  "range; for indices on the device use vx::gather, and for a mask vx::where",         \
              class... Indices>                                                                        \
    void operator()(const Indices&...) const volatile = delete;                                        \
    template <class Index,                                                                             \
              detail::literal Why =                                                                    \
                  "vexlite: [] cannot reach the device; use at() or to_host(), or () for a view">      \
    void operator[](const Index&) const = delete;                                                      \
    template <detail::literal Why =                                                                    \
                  "vexlite: a device value is no condition; use vx::where, vx::any or vx::all">        \
    explicit operator bool() const = delete;

/// An unevaluated computation on the device. `Tree` is a Boost.Proto expression.
template <class Tree>
struct expression {
    BOOST_PROTO_BASIC_EXTENDS(Tree, expression, detail::domain)

    static constexpr detail::typed_node root = detail::type_tree<Tree>(detail::operand_indices<Tree>{});
    static constexpr int node_count = detail::count_nodes<Tree>(detail::operand_indices<Tree>{});
    using well_typed = typename detail::type_check<root.error>::checked;

    /// The type of its elements.
    using value_type = detail::host_type<root.value.result>;

    expression() = default;
    explicit expression(const Tree& tree) : proto_expr_(tree) {}
    expression(const expression&) = default;
    expression(expression&&) noexcept = default;
    ~expression() = default;

    /// A named expression can be replaced by another of its type.
    expression& operator=(const expression&) & = default;
    expression& operator=(expression&&) & noexcept = default;

    template <class Value,
              detail::literal Why =
                  "vexlite: this expression is read-only; assign to an array, a vector, or a view of one">
    requires(!detail::writable_part<expression, Value>) void operator=(const Value&) && = delete;

    template <class Value>
    requires detail::writable_part<expression, Value>
    void operator=(const Value& value) && {  // NOLINT(misc-unconventional-assign-operator): it is a statement
        detail::part_writer<typename Tree::proto_tag>::write(*this, value);
    }

    /// These check the expression, but do not evaluate it.
    auto shape() const { return detail::members_of<expression>::shape(*this); }
    std::size_t rank() const { return shape().size(); }
    std::size_t size() const { return detail::host_size(detail::members_of<expression>::size(*this)); }
    auto context() const { return detail::members_of<expression>::context(*this); }

    /// These evaluate it, and wait. The order is row-major, and negative indices count from the end.
    auto to_host() const { return detail::members_of<expression>::to_host(*this); }

    decltype(auto) at(const integer_list<std::ptrdiff_t>& index) const {
        return detail::members_of<expression>::at(*this, index);
    }

    template <std::integral Index>
    decltype(auto) at(Index index) const {
        return at(integer_list<std::ptrdiff_t>{index});
    }

    /// A view, as of an array.
    template <class... Indices>
    requires detail::indices_for<root.value.is_shaped, Indices...>
    auto operator()(const Indices&... indices) const {
        return detail::members_of<expression>::index(*this, indices...);
    }

    VEXLITE_DETAIL_REFUSE_HOST_USES

    template <
        detail::host_value Host,
        detail::literal Why =
            "vexlite: this value stays on the device; assign it to a vx::array, and use at() or to_host()">
    requires(root.value.is_shaped) operator Host() const = delete;
};

/// An array, vector, view, slice, device scalar or expression.
template <class T>
concept device_value =
    detail::holds < detail::device_operand<T> || detail::is_expression<std::remove_cvref_t<T>>,
"vexlite: this takes a value on the device; copy host data into a vx::array or vx::vector" > ;

/// Anything an expression can be made of.
template <class T>
concept operand = device_value<T> || host_scalar<T>;

/// The operands of an element-wise function, of which one at least is on the device.
template <class... T>
concept operands = (device_value<T> || ...) && ((operand<T> || detail::host_container<T>)&&...);

/// The expression that holds `T` as an operand.
template <class T>
using expression_of = typename detail::held_operand<std::remove_cvref_t<T>>::type;

/// An array, or a value that is made from one.
template <class T>
concept shaped = device_value<T> && expression_of<T>::root.value.is_shaped;

/// The type of the elements of a vector or expression.
template <operand T>
using value_type_t = typename expression_of<T>::value_type;

/// A value on the device whose elements have an order.
template <class T>
concept real_valued = device_value<T> && !detail::is_complex(expression_of<T>::root.value.result);

namespace detail {

template <node_tag Tag, class... Children>
using node_expression =
    std::remove_const_t<typename proto::result_of::make_expr<Tag, domain, const Children&...>::type>;

template <node_tag Tag, class... Children>
node_expression<Tag, Children...> make_node(const Children&... children) {
    return proto::make_expr<Tag, domain>(boost::cref(children)...);
}

template <class T>
decltype(auto) as_expression(const T& source) {
    return held_operand<T>::hold(source);
}

}  // namespace detail

BOOST_PROTO_DEFINE_OPERATORS(detail::is_device_operand, detail::domain)

}  // namespace vexlite
