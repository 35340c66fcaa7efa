#pragma once

// A kernel's text as tokens, for shims that must change how it is written.
// The text is not preprocessed: what a macro hides, a shim does not see.

#include <algorithm>
#include <utility>
#include <vector>

#include <vexlite/codegen/text.hpp>
#include <vexlite/codegen/types.hpp>
#include <vexlite/dialect/shim.hpp>

namespace vexlite::detail {

/// Whether `word` is one of the words in `list`.
inline bool is_among(std::string_view word, std::string_view list) {
    std::size_t position = 0;
    for (auto each = next_word(list, position); !each.empty(); each = next_word(list, position)) {
        if (each == word) return true;
    }
    return false;
}

inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// The size of a scalar or vector type such as `float4`, or 0 for any other word.
inline std::size_t bytes_of_type(std::string_view word) {
    const std::size_t digits = std::min(word.find_first_of("123468"), word.size());
    const type element = type_named(word.substr(0, digits));
    if (element > type::f64) return 0;
    const std::string_view width = word.substr(digits);
    if (!width.empty() && !is_among(width, "2 3 4 8 16")) return 0;
    const int lanes = width.empty() ? 1 : width == "16" ? 16 : width == "3" ? 4 : width[0] - '0';
    return bytes_of(element) * lanes;
}

/// A parameter that a shim puts before a kernel's own, and that the runtime supplies.
enum class hidden_parameter : std::uint8_t { fault_word, local_padding };

/// What the runtime must know to launch the kernels of an edited text.
struct launch_notes {
    /// Each with its kernel's name, in the order of the parameters.
    std::vector<std::pair<std::string, hidden_parameter>> hidden;
    std::size_t padding_bytes = 0;
    /// Larger groups crash the driver, which does not refuse them.
    std::size_t safe_group_size = no_limit;
    bool fixes_local_size = false;
    bool fixes_global_size = false;
};

/// Whether `word` is the type `scalar` or a vector of it, or a conversion to one.
inline bool names_type(std::string_view word, std::string_view scalar) {
    if (word.starts_with("as_")) word.remove_prefix(3);
    if (word.starts_with("convert_")) word = word.substr(8, word.find('_', 8) - 8);
    return word.starts_with(scalar) && bytes_of_type(word) > 0;
}

class source_editor {
public:
    struct token {
        /// White space and comments before it.
        std::string_view space;
        std::string_view word;
        bool starts_line = false;
        bool in_directive = false;
        bool is_users = false;
        /// For an opening bracket outside directives: the closing one.
        std::size_t partner = 0;
        /// What is written in its place, once edited.
        std::string text = {};
        bool is_edited = false;
    };

    /// Token positions in a function's definition.
    struct function {
        std::size_t first;
        std::size_t name;
        std::size_t body;
        /// The `kernel` keyword, or `no_limit` for a helper.
        std::size_t keyword;

        bool is_kernel() const { return keyword != no_limit; }
    };

    /// In the library's own text, only the definitions of VEXLITE_FUNCTIONs are the user's.
    source_editor(std::string_view text, bool is_users, const device_facts& target) : device(target) {
        read_tokens(text, is_users);
        if (pair_brackets()) find_functions();
    }

    std::size_t size() const { return tokens_.size(); }
    const token& operator[](std::size_t at) const { return tokens_[at]; }
    /// As it was written, whatever the edits. Empty outside the text.
    std::string_view word(std::size_t at) const { return at < size() ? tokens_[at].word : ""; }
    /// Empty if the brackets do not pair up, as when both branches of an `#if` open one.
    const std::vector<function>& functions() const { return functions_; }
    std::size_t end_of(const function& f) const { return tokens_[f.body].partner; }

    bool is_users(std::size_t at, std::string_view words) const {
        return tokens_[at].is_users && is_among(word(at), words);
    }

    /// Whether the user's code calls the function named at `at`, and does not define it itself.
    bool is_outside_call(std::size_t at) const {
        const bool is_alias = word(at - 2) == "define" && at + 1 < size() && tokens_[at + 1].starts_line;
        if (!tokens_[at].is_users || (word(at + 1) != "(" && !is_alias)) return false;
        for (const function& f : functions_) {
            if (word(f.name) == word(at)) return false;
        }
        for (const std::size_t macro : macros_) {
            if (word(macro) == word(at)) return false;
        }
        return true;
    }

    /// The names after `#define`.
    const std::vector<std::size_t>& macros() const { return macros_; }

    /// The comma or closing bracket that ends the list item starting at `at`.
    std::size_t end_of_item(std::size_t at) const {
        for (; at < size(); at = std::max(at, tokens_[at].partner) + 1) {
            if (!tokens_[at].in_directive && word(at).find_first_of(",;)}]") == 0) break;
        }
        return at;
    }

    std::string_view text(std::size_t at) const {
        return tokens_[at].is_edited ? tokens_[at].text : word(at);
    }

    /// Edits add no lines, so that a log's line numbers stay the user's.
    void replace(std::size_t at, std::initializer_list<text_piece> pieces) {
        tokens_[at].text = join_pieces(pieces);
        tokens_[at].is_edited = true;
    }

    void erase(std::size_t first, std::size_t last) {
        for (std::size_t at = first; at <= last; ++at) replace(at, {});
    }

    /// Puts an undeclared name at `at`, so that only code which the preprocessor keeps is refused.
    void refuse(std::size_t at, std::string_view why) {
        replace(at, {refused_name, refusals_.size(), "_"});
        refusals_.emplace_back(why);
    }

    /// False if the kernel is also declared or called, which would then no longer match it.
    bool add_parameter(const function& kernel, std::string_view declaration, hidden_parameter kind) {
        for (std::size_t at = 0; at < size(); ++at) {
            if (at != kernel.name && word(at) == word(kernel.name) && word(at + 1) == "(") return false;
        }
        const std::size_t open = kernel.name + 1;
        const bool is_void = word(open + 1) == "void" && word(open + 2) == ")";
        if (is_void) erase(open + 1, open + 1);
        replace(open, {text(open), declaration, is_void || word(open + 1) == ")" ? "" : ", "});
        notes.hidden.emplace_back(word(kernel.name), kind);
        return true;
    }

    std::string result() const {
        std::string out;
        for (std::size_t at = 0; at < size(); ++at) out.append(tokens_[at].space).append(text(at));
        return out;
    }

    const std::vector<std::string>& refusals() const { return refusals_; }

    /// Followed by the refusal's number and an underscore.
    static constexpr std::string_view refused_name = "VEXLITE_REFUSES_";

    const device_facts& device;
    launch_notes notes;

private:
    /// Moves past white space and comments. Returns whether a line ended.
    static bool skip_space(std::string_view text, std::size_t& at) {
        bool ends_line = false;
        while (at < text.size()) {
            const std::string_view rest = text.substr(at);
            if (rest.starts_with("//")) {
                at = std::min(text.find('\n', at), text.size());
            } else if (rest.starts_with("/*")) {
                at = std::min(text.find("*/", at + 2), text.size() - 2) + 2;
            } else if (rest.starts_with("\\\n") || rest.starts_with("\\\r\n")) {
                at = text.find('\n', at) + 1;
            } else if (static_cast<unsigned char>(rest[0]) <= ' ') {
                ends_line |= text[at++] == '\n';
            } else {
                break;
            }
        }
        return ends_line;
    }

    /// A word, a number, a quotation, or one mark.
    static std::size_t token_length(std::string_view rest) {
        if (rest.empty()) return 0;
        const bool is_number = is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]));
        std::size_t length = 1;
        if (rest[0] == '"' || rest[0] == '\'') {
            for (; length < rest.size() && rest[length] != '\n'; ++length) {
                if (rest[length] == rest[0]) return length + 1;
                if (rest[length] == '\\') ++length;
            }
            return 1;
        }
        for (; (is_number || is_word_letter(rest[0])) && length < rest.size(); ++length) {
            if (!is_word_letter(rest[length]) && !(is_number && rest[length] == '.')) break;
        }
        return length;
    }

    void read_tokens(std::string_view text, bool is_users) {
        bool in_directive = false;
        for (std::size_t at = 0; tokens_.empty() || !tokens_.back().word.empty();) {
            const std::size_t start = at;
            const bool starts_line = skip_space(text, at) || start == 0;
            const std::string_view found = text.substr(at, token_length(text.substr(at)));
            if (starts_line) in_directive = found == "#";
            if (in_directive && word(size() - 1) == "define") macros_.push_back(size());
            tokens_.push_back({text.substr(start, at - start), found, starts_line, in_directive, is_users});
            at += found.size();
        }
    }

    bool pair_brackets() {
        std::vector<std::size_t> open;
        for (std::size_t at = 0; at < size(); ++at) {
            if (tokens_[at].in_directive) continue;
            if (word(at).find_first_of("([{") == 0) open.push_back(at);
            if (word(at).find_first_of(")]}") != 0) continue;
            if (open.empty()) return false;
            tokens_[open.back()].partner = at;
            open.pop_back();
        }
        return open.empty();
    }

    void find_functions() {
        function next = {0, no_limit, 0, no_limit};
        for (std::size_t at = 0; at < size(); at = std::max(at, tokens_[at].partner) + 1) {
            if (tokens_[at].in_directive) {
                if (next.first == at) ++next.first;
            } else if (is_among(word(at), "kernel __kernel")) {
                next.keyword = at;
            } else if (word(at) == "(" && at > 0 && !word(at - 1).starts_with("__attribute")) {
                next.name = at - 1;
            } else if (word(at) == "=") {
                next.name = no_limit;
            } else if (word(at) == "{" && next.name != no_limit) {
                next.body = at;
                functions_.push_back(next);
                for (std::size_t k = next.first; word(next.name).starts_with("user_") && k <= end_of(next);
                     ++k)
                    tokens_[k].is_users = true;
                next = {end_of(next) + 1, no_limit, 0, no_limit};
            } else if (word(at) == ";") {
                next = {at + 1, no_limit, 0, no_limit};
            }
        }
    }

    /// The last is empty, and holds the space that ends the text.
    std::vector<token> tokens_;
    std::vector<function> functions_;
    std::vector<std::size_t> macros_;
    std::vector<std::string> refusals_;
};

}  // namespace vexlite::detail
