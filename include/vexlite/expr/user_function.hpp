#pragma once

// VEXLITE_FUNCTION: a function with an OpenCL C body, usable in expressions.
//
// A body names the functions it calls only in text. To find them at compile time, each definition declares
// an overload of `vexlite_function_lookup` for its name, so C++'s own scopes decide what a name means.

#include <utility>

#include <vexlite/codegen/function_syntax.hpp>
#include <vexlite/expr/pointer.hpp>

namespace vexlite::detail {

template <std::uint64_t NameHash>
struct by_name {};

/// Overload resolution picks the definition with the highest ordinal.
template <int Ordinal>
struct by_ordinal : by_ordinal<Ordinal - 1> {};
template <>
struct by_ordinal<0> {};

inline constexpr int last_ordinal = 64;

struct no_function {
    static constexpr std::uint64_t identity = 0;
    static constexpr function_text text = {};
};

/// The definitions visible at one point. Those of an inner scope hide the outer ones, which are then
/// reached through the point of the definition before.
template <class Lookup>
struct function_scope {
    static constexpr bool has_earlier = std::invocable<Lookup, by_ordinal<last_ordinal>>;

    static constexpr int ordinal = [] {
        if constexpr (has_earlier) {
            return std::invoke_result_t<Lookup, by_ordinal<last_ordinal>>::ordinal + 1;
        } else {
            return 1;
        }
    }();

    template <std::uint64_t NameHash>
    static constexpr auto find() {
        if constexpr (std::invocable<Lookup, by_name<NameHash>>) {
            return std::invoke_result_t<Lookup, by_name<NameHash>>{};
        } else if constexpr (has_earlier) {
            return std::invoke_result_t<Lookup, by_ordinal<last_ordinal>>::template find<NameHash>();
        } else {
            return no_function{};
        }
    }
};

/// `Callees` has one entry for each call in the body; builtins are `no_function`.
template <literal Result, literal Name, literal Parameters, literal Body, class... Callees>
struct user_function {
    static constexpr type result = declared_type(Result.view());
    static constexpr parameter_types parameters = parse_parameters(Parameters.view());
    static_assert(
        result != type::invalid && parameters.is_valid,
        "vexlite: a VEXLITE_FUNCTION takes 1 to 10 values and returns one, each of an OpenCL C scalar "
        "type, or float2 or double2 for a complex value. A pointer is written as in global const float* x");

    static constexpr std::uint64_t identity = [] {
        std::uint64_t hash = text_hash(Body.view(), text_hash(Parameters.view(), text_hash(Result.view())));
        ((hash = hash * 31 + Callees::identity), ...);
        return hash;
    }();

    /// A suffix keeps the name apart from builtins, and from its namesakes in other scopes.
    struct unique_name {
        static constexpr void write(text_writer& out) {
            out << "user_" << Name.view() << '_' << static_cast<int>(identity >> 33);
        }
    };

    static constexpr std::array<const function_text*, sizeof...(Callees)> callees = {&Callees::text...};

    struct definition {
        static constexpr void write(text_writer& out) {
            const std::string_view body = Body.view();
            out << "vx_inline " << Result.view() << ' ' << static_text<unique_name> << Parameters.view()
                << " {\n    ";
            std::size_t copied = 0;
            std::size_t position = 0;
            std::size_t call = 0;
            for (auto word = next_word(body, position); !word.empty(); word = next_word(body, position)) {
                const std::string_view callee = call_follows(body, position) ? callees[call++]->name : "";
                if (callee.empty()) continue;
                out << body.substr(copied, position - word.size() - copied) << callee;
                copied = position;
            }
            out << body.substr(copied) << "\n}\n\n";
        }
    };

    static constexpr function_text text = {static_text<unique_name>, static_text<definition>, callees.data(),
                                           callees.size()};

    static constexpr typed_node typed(operand_types operands) {
        for (std::size_t i = 0; i < operands.size(); ++i) {
            const type_error error = implicit_conversion_error(operands[i].value, parameters.types[i]);
            if (error != type_error::none) return {.value = {}, .error = error};
        }
        return {.value = {.kind = node_kind::call, .result = result, .function = &text},
                .operands = parameters.types};
    }

    template <argument... Arguments>
    requires(sizeof...(Arguments) == parameters.count) auto operator()(const Arguments&... values) const {
        static_assert(
            takes({pointee_of<Arguments>...}),
            "vexlite: a parameter such as global const float* takes vx::pointer of those very elements, "
            "and no other parameter takes a pointer");
        return make_node<user_function>(node_of(values)...);
    }

private:
    static constexpr bool takes(const std::array<type, parameters.count>& pointees) {
        for (std::size_t i = 0; i < parameters.count; ++i) {
            if (pointees[i] != (parameters.is_pointer[i] ? parameters.types[i] : type::invalid)) return false;
        }
        return true;
    }
};

template <class Scope, literal Result, literal Name, literal Parameters, literal Body, std::size_t... Call>
constexpr auto define_function(std::index_sequence<Call...> /*calls*/) {
    return user_function<Result, Name, Parameters, Body,
                         decltype(Scope::template find<text_hash(called_name(Body.view(), Call))>())...>{};
}

template <class Lookup>
constexpr function_scope<Lookup> scope_of(Lookup /*lookup*/) {
    return {};
}

}  // namespace vexlite::detail

// The lookup overloads are never defined, which GCC and Clang remark on in an unnamed namespace.
#if defined(__GNUC__)
#define VEXLITE_DETAIL_DECLARE_ONLY(...)                                                   \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wunused-function\"") \
        __VA_ARGS__ _Pragma("GCC diagnostic pop")
#else
#define VEXLITE_DETAIL_DECLARE_ONLY(...) __VA_ARGS__
#endif

/// Defines `name`, at namespace or block scope. It may call any VEXLITE_FUNCTION defined before it.
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is being declared
#define VEXLITE_FUNCTION(result, name, parameters, ...)                                                     \
    constexpr auto vexlite_scope_of_##name =                                                                \
        ::vexlite::detail::scope_of([](auto key) -> decltype(vexlite_function_lookup(key)) { return {}; }); \
    [[maybe_unused]] constexpr auto name =                                                                  \
        ::vexlite::detail::define_function<decltype(vexlite_scope_of_##name), #result, #name, #parameters,  \
                                           #__VA_ARGS__>(                                                   \
            ::std::make_index_sequence<::vexlite::detail::call_count(#__VA_ARGS__)>{});                     \
    VEXLITE_DETAIL_DECLARE_ONLY(                                                                            \
        [[maybe_unused]] ::std::remove_const_t<decltype(name)> vexlite_function_lookup(                     \
            ::vexlite::detail::by_name<::vexlite::detail::text_hash(#name)>,                                \
            decltype(vexlite_scope_of_##name)* = nullptr);                                                  \
        [[maybe_unused]] ::std::remove_const_t<decltype(vexlite_scope_of_##name)> vexlite_function_lookup(  \
            ::vexlite::detail::by_ordinal<decltype(vexlite_scope_of_##name)::ordinal>,                      \
            decltype(vexlite_scope_of_##name)* = nullptr);)                                                 \
    static_assert(true)
// NOLINTEND(bugprone-macro-parentheses)
