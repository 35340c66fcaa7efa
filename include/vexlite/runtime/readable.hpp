#pragma once

// A statement in words: for a profile, and in the names of its kernels.

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include <vexlite/codegen/stage.hpp>
#include <vexlite/runtime/formats.hpp>

namespace vexlite::detail {

/// Empty for a node that only passes a value on.
inline std::string_view word_for(const node& n, const binding& bound) {
    constexpr std::string_view reducers[] = {"sum", "prod", "prod",   "prod",  "variance",
                                             "min", "max",  "argmin", "argmax"};
    if (n.kind == node_kind::call) return n.function->name;
    if (n.kind == node_kind::gather) return "gather";
    if (n.kind == node_kind::operation) return n.name;
    const std::string_view name = n.kind == node_kind::stage ? bound.request->name() : "";
    return n.kind == node_kind::reduce || name == "reduction" ? reducers[static_cast<int>(n.folds)] : name;
}

/// As in `_sin_add_5c1e`: its rarest words first, and a hash that tells the rest apart.
inline std::string kernel_suffix(const statement_code& code, std::span<const binding> bindings, int owner) {
    std::string suffix;
    int words = 0;
    for (const bool is_plain : {false, true}) {
        for (int k = owner; k >= 0 && words < 3; --k) {
            const std::string word = concat("_", word_for(code.nodes[k], bindings[k]));
            if ((code.nodes[k].kind == node_kind::operation && code.nodes[k].price() <= cost::plain) !=
                    is_plain ||
                (suffix + '_').find(word + '_') != std::string::npos || word.size() == 1)
                continue;
            suffix += word.substr(0, 24);
            ++words;
        }
    }
    suffix += '_';
    for (std::uint64_t hash = text_hash(code.source) >> 20, digit = 0; digit < 4; ++digit, hash /= 16)
        suffix += "0123456789abcdef"[hash % 16];
    return suffix;
}

class statement_reader {
public:
    /// Numbers that have `changed` are not shown.
    statement_reader(node_list nodes, std::span<const binding> bindings, const std::vector<bool>& changed)
        : nodes_(nodes), bindings_(bindings), changed_(changed) {}

    std::string text(bool names_targets) {
        std::vector<int> targets;
        for (int k = length_of(nodes_) - 1; k >= 0; k = nodes_[k].first - 1)
            targets.insert(targets.begin(), k);
        std::string names, values;
        for (const int k : targets) {
            if (names_targets) names += concat(names.empty() ? "" : ", ", letter(k));
        }
        for (const int k : targets) values += concat(values.empty() ? "" : ", ", read(k - 1, 0));
        return names.empty() ? values : concat(names, " = ", values);
    }

private:
    struct infix {
        std::string_view name, sign;
        int binding;
    };

    /// By C++'s precedence.
    static constexpr infix infixes[] = {{"or", "||", 1},
                                        {"and", "&&", 2},
                                        {"bit_or", "|", 3},
                                        {"bit_xor", "^", 4},
                                        {"bit_and", "&", 5},
                                        {"equal", "==", 6},
                                        {"not_equal", "!=", 6},
                                        {"less", "<", 7},
                                        {"less_equal", "<=", 7},
                                        {"greater", ">", 7},
                                        {"greater_equal", ">=", 7},
                                        {"shift_left", "<<", 8},
                                        {"shift_right", ">>", 8},
                                        {"add", "+", 9},
                                        {"subtract", "-", 9},
                                        {"multiply", "*", 10},
                                        {"multiply_real", "*", 10},
                                        {"real_multiply", "*", 10},
                                        {"divide", "/", 10},
                                        {"divide_real", "/", 10},
                                        {"modulo", "%", 10},
                                        {"negate", "-", 11},
                                        {"promote", "+", 11},
                                        {"not", "!", 11},
                                        {"complement", "~", 11}};

    std::string letter(int k) {
        const void* identity =
            bindings_[k].memory != nullptr ? static_cast<const void*>(bindings_[k].memory) : &bindings_[k];
        const auto number =
            static_cast<std::size_t>(std::find(seen_.begin(), seen_.end(), identity) - seen_.begin());
        if (number == seen_.size()) seen_.push_back(identity);
        const std::string name(1, static_cast<char>('a' + number % 26));
        return concat(name, number < 26 ? "" : concat(number / 26),
                      nodes_[k].kind == node_kind::slice ? "[:]" : "");
    }

    std::string number(int k) const {
        const host_number& given = bindings_[k].number;
        if (changed_[k]) return "#";
        if (given.holds == host_number::held::as_signed)
            return concat(static_cast<std::int64_t>(given.integer));
        if (given.holds == host_number::held::as_unsigned) return concat(given.integer);
        const std::string real = decimal(given.value.real(), 4);
        return given.value.imag() == 0 ? real : concat("(", real, ", ", decimal(given.value.imag(), 4), ")");
    }

    /// In brackets if it binds less than `least`.
    std::string read(int k, int least) {  // NOLINT(misc-no-recursion): as deep as the expression
        const node& n = nodes_[k];
        if (n.in_memory()) return letter(k);
        if (n.kind == node_kind::host_value) return number(k);
        if (n.arity == 0)
            return std::string(n.kind == node_kind::position ? "index" : n.name.empty() ? "name" : n.name);
        const std::string_view word = word_for(n, bindings_[k]);
        if (word.empty()) return read(k - 1, least);
        for (const infix& each : infixes) {
            if (each.name != word || n.kind != node_kind::operation) continue;
            std::string text =
                n.arity == 1 ? concat(each.sign)
                             : concat(read(operand_of(nodes_, k, 0), each.binding), " ", each.sign, " ");
            text += read(k - 1, each.binding + 1);
            return each.binding < least ? concat("(", text, ")") : text;
        }
        std::string text = concat(word, "(");
        for (int which = 0; which < n.arity; ++which)
            text += concat(which > 0 ? ", " : "", read(operand_of(nodes_, k, which), 0));
        return text + ')';
    }

    node_list nodes_;
    std::span<const binding> bindings_;
    const std::vector<bool>& changed_;
    std::vector<const void*> seen_;
};

}  // namespace vexlite::detail
