#pragma once

// Building text, at compile time and at run time.

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

namespace vexlite::detail {

/// Writes into a buffer, or without one only counts. Constant evaluation runs an emitter both ways.
class text_writer {
public:
    constexpr text_writer() = default;
    constexpr explicit text_writer(char* buffer) : buffer_(buffer) {}

    constexpr std::size_t size() const { return size_; }

    constexpr text_writer& operator<<(std::string_view text) { return append(text.data(), text.size()); }

    template <std::size_t N>
    constexpr text_writer& operator<<(const char (&literal)[N]) {
        return append(literal, N - 1);
    }

    constexpr text_writer& operator<<(char letter) { return append(&letter, 1); }

    constexpr text_writer& operator<<(int number) {
        if (number < 0) return *this << '-' << -number;
        if (number >= 10) *this << number / 10;
        return *this << static_cast<char>('0' + number % 10);
    }

    /// Copies `pattern`, calling `expand(letter)` in place of each `$letter`.
    template <std::invocable<char> Expand>
    constexpr void fill(std::string_view pattern, const Expand& expand) {
        const char* start = pattern.data();
        const char* const end = start + pattern.size();
        for (const char* at = start; at != end; ++at) {
            if (*at != '$') continue;
            append(start, static_cast<std::size_t>(at - start));
            expand(*++at);
            start = at + 1;
        }
        append(start, static_cast<std::size_t>(end - start));
    }

private:
    // Raw pointers, because each call costs steps out of the compiler's constant-evaluation budget.
    constexpr text_writer& append(const char* text, std::size_t length) {
        if (buffer_ != nullptr) {
            for (const char* const end = text + length; text != end;) *buffer_++ = *text++;
        }
        size_ += length;
        return *this;
    }

    char* buffer_ = nullptr;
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

constexpr bool is_word_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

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

/// One piece of a run-time string. Integers are written without regard to the locale.
class text_piece {
public:
    text_piece(std::string_view text) : text_(text) {}
    text_piece(const std::string& text) : text_(text) {}
    text_piece(const char* text) : text_(text) {}

    template <std::integral T>
    text_piece(T number) : magnitude_(static_cast<std::uint64_t>(number)), is_number_(true) {
        if constexpr (std::is_signed_v<T>) {
            if (number < 0) {
                text_ = "-";
                magnitude_ = 0 - magnitude_;
            }
        }
    }

    void append_to(std::string& out) const {
        out += text_;
        if (is_number_) out += std::to_string(magnitude_);
    }

private:
    std::string_view text_;
    std::uint64_t magnitude_ = 0;
    bool is_number_ = false;
};

inline std::string join_pieces(std::initializer_list<text_piece> pieces) {
    std::string out;
    for (const text_piece& piece : pieces) piece.append_to(out);
    return out;
}

template <std::convertible_to<text_piece>... Pieces>
std::string concat(const Pieces&... pieces) {
    return join_pieces({text_piece(pieces)...});
}

}  // namespace vexlite::detail
