#pragma once

// Building and hashing text, at compile time and at run time. Every layer has it, and relies on its includes.

#include <array>
#include <bit>
#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

// Makes a function or class a template, so that a file which does not use it compiles nothing that it uses.
#define VEXLITE_LAZY template <class = void>

namespace vexlite::detail {

constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

/// The standard view counts a literal's letters one by one, and each is a step out of the compiler's budget
/// for constant evaluation.
struct text_view : std::string_view {
    constexpr text_view(std::string_view given = {}) : std::string_view(given) {}
    constexpr text_view(const char* given) : std::string_view(given, __builtin_strlen(given)) {}
    text_view(const std::string& given) : std::string_view(given) {}
};

/// Text or an integer. Integers are written without regard to the locale.
struct text_piece {
    constexpr text_piece(std::string_view given) : text(given) {}
    constexpr text_piece(const char* given) : text(given, __builtin_strlen(given)) {}
    text_piece(const std::string& given) : text(given) {}

    template <std::integral T>
    constexpr text_piece(T number) : magnitude(static_cast<std::uint64_t>(number)), is_number(true) {
        if (!std::is_signed_v<T> || magnitude >> 63 == 0) return;
        text = "-";
        magnitude = 0 - magnitude;
    }

    std::string_view text;
    std::uint64_t magnitude = 0;
    bool is_number = false;
};

/// What `$name` stands for in a pattern.
struct placeholder {
    text_view name;
    text_piece value;
};

using placeholders = std::span<const placeholder>;

/// Writes into a buffer or a string, or without either only counts. Constant evaluation runs an emitter
/// twice: to count, and to fill a buffer.
class text_writer {
public:
    constexpr text_writer() = default;
    constexpr explicit text_writer(char* buffer) : buffer_(buffer) {}
    explicit text_writer(std::string& text) : string_(&text) {}

    constexpr std::size_t size() const { return size_; }

    constexpr text_writer& operator<<(std::string_view text) { return append(text.data(), text.size()); }
    constexpr text_writer& operator<<(char letter) { return append(&letter, 1); }
    constexpr text_writer& operator<<(int number) { return number < 0 ? put(number) : put_digits(number); }

    template <std::size_t N>
    constexpr text_writer& operator<<(const char (&literal)[N]) {
        return append(literal, N - 1);
    }

    constexpr text_writer& put(const text_piece& piece) {
        *this << piece.text;
        return piece.is_number ? put_digits(piece.magnitude) : *this;
    }

    /// Copies `pattern` with each `$name` or `${name}` replaced by its value, which is a pattern too. A name
    /// is a run of letters, and `$$` is `$`. An unknown one throws, and so stops the compiler in a constant
    /// expression.
    constexpr void expand(std::string_view pattern, placeholders values, placeholders more = {}) {
        const char* start = pattern.data();
        const char* const end = start + pattern.size();
        for (const char* at = start; at != end;) {
            if (*at++ != '$') continue;
            append(start, static_cast<std::size_t>(at - 1 - start));
            if (at != end && *at == '$') {
                start = at++;
                continue;
            }
            const bool is_braced = at != end && *at == '{';
            start = at += is_braced ? 1 : 0;
            while (at != end && is_letter(*at)) ++at;
            const text_piece& value = value_of({start, static_cast<std::size_t>(at - start)}, values, more);
            value.is_number ? void(put(value)) : expand(value.text, values, more);
            start = at += is_braced ? 1 : 0;
        }
        append(start, static_cast<std::size_t>(end - start));
    }

private:
    static constexpr const text_piece& value_of(std::string_view name, placeholders values,
                                                placeholders more) {
        const char* const letters = name.data();
        const std::size_t length = name.size();
        for (const placeholders list : {values, more}) {
            for (const placeholder *each = list.data(), *end = each + list.size(); each != end; ++each) {
                if (each->name.size() == length && __builtin_memcmp(each->name.data(), letters, length) == 0)
                    return each->value;
            }
        }
        throw std::logic_error("vexlite: a pattern has the unknown placeholder $" + std::string(name));
    }

    constexpr text_writer& put_digits(std::uint64_t number) {
        char digits[20];
        int at = 20;
        do digits[--at] = static_cast<char>('0' + number % 10);
        while ((number /= 10) > 0);
        return append(digits + at, 20 - at);
    }

    // Raw pointers, because each call costs steps out of the compiler's constant-evaluation budget.
    constexpr text_writer& append(const char* text, std::size_t length) {
        if (string_ != nullptr) string_->append(text, length);
        if (char* const to = buffer_ ? buffer_ + size_ : nullptr) {
            for (std::size_t at = length; at--;) to[at] = text[at];
        }
        size_ += length;
        return *this;
    }

    char* buffer_ = nullptr;
    std::string* string_ = nullptr;
    std::size_t size_ = 0;
};

template <class T>
concept text_source = requires(text_writer& out) {
    T::write(out);
};

template <text_source Source>
inline constexpr std::size_t static_text_size = [] {
    text_writer counter;
    Source::write(counter);
    return counter.size();
}();

template <std::size_t N>
struct text_buffer {
    char letters[N + 1] = {};
};

template <text_source Source>
inline constexpr auto static_text_buffer = [] {
    text_buffer<static_text_size<Source>> buffer;
    text_writer out(buffer.letters);
    Source::write(out);
    return buffer;
}();

/// What `Source::write` writes, as a constant.
template <text_source Source>
inline constexpr std::string_view static_text{static_text_buffer<Source>.letters, static_text_size<Source>};

/// A string literal as a template argument.
template <std::size_t N>
struct literal {
    char letters[N] = {};

    constexpr literal(const char (&text)[N]) {
        for (std::size_t i = 0; i < N; ++i) letters[i] = text[i];
    }
    constexpr std::string_view view() const { return {letters, N - 1}; }
};

/// A condition of a concept. Compilers quote it when it fails, and so say why.
template <bool Holds, literal Why>
inline constexpr bool holds = Holds;

constexpr bool is_word_letter(char c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '_'; }

constexpr std::uint64_t text_hash(std::string_view text, std::uint64_t hash = 0xcbf29ce484222325) {
    for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
    return hash;
}

/// A hash of a list of numbers, wide enough to stand for the list as the key of a cache.
struct digest {
    constexpr digest& operator<<(std::uint64_t value) {
        first = (first ^ value) * 0x9e3779b97f4a7c15;
        first ^= first >> 32;
        second = (std::rotl(second, 23) + value) * 0xbf58476d1ce4e5b9;
        second ^= second >> 29;
        return *this;
    }
    constexpr digest& operator<<(const digest& other) { return *this << other.first << other.second; }
    constexpr std::strong_ordering operator<=>(const digest&) const = default;

    std::uint64_t first = 0x243f6a8885a308d3;
    std::uint64_t second = 0x13198a2e03707344;
};

/// The next identifier or number at or after `position`, which moves past it. Empty at the end.
constexpr std::string_view next_word(std::string_view text, std::size_t& position) {
    while (position < text.size() && !is_word_letter(text[position])) ++position;
    const std::size_t start = position;
    while (position < text.size() && is_word_letter(text[position])) ++position;
    return text.substr(start, position - start);
}

/// Whether the word that ends at `position` is the name in a call.
constexpr bool call_follows(std::string_view text, std::size_t position) {
    while (position < text.size() && (text[position] == ' ' || text[position] == '\t')) ++position;
    return position < text.size() && text[position] == '(';
}

inline std::string join_pieces(std::initializer_list<text_piece> pieces) {
    std::string text;
    text_writer out(text);
    for (const text_piece& piece : pieces) out.put(piece);
    return text;
}

VEXLITE_LAZY std::string expanded(std::string_view pattern, placeholders values, placeholders more = {}) {
    std::string text;
    text_writer(text).expand(pattern, values, more);
    return text;
}

template <std::convertible_to<text_piece>... Pieces>
std::string concat(const Pieces&... pieces) {
    return join_pieces({text_piece(pieces)...});
}

}  // namespace vexlite::detail
