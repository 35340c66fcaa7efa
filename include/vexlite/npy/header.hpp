#pragma once

// The start of a .npy file: a magic string, a version, a length, and a Python dictionary of that length.

#include <bit>
#include <string>
#include <string_view>

#include <vexlite/codegen/types.hpp>
#include <vexlite/expr/shape.hpp>

namespace vexlite::detail {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// The magic string, the version, and a length of 2 bytes in version 1 and of 4 later.
inline constexpr std::size_t npy_prefix_bytes = 12;

struct npy_type {
    type element;
    std::string_view code, name;
};

inline constexpr npy_type npy_types[] = {
    {type::flag, "b1", "bool"},     {type::i8, "i1", "int8"},         {type::u8, "u1", "uint8"},
    {type::i16, "i2", "int16"},     {type::u16, "u2", "uint16"},      {type::i32, "i4", "int32"},
    {type::u32, "u4", "uint32"},    {type::i64, "i8", "int64"},       {type::u64, "u8", "uint64"},
    {type::f16, "f2", "float16"},   {type::f32, "f4", "float32"},     {type::f64, "f8", "float64"},
    {type::c32, "c8", "complex64"}, {type::c64, "c16", "complex128"}, {type::bf16, "", "bfloat16"}};

constexpr const npy_type& npy_type_of(type element) {
    const npy_type* found = npy_types;
    while (found->element != element) ++found;
    return *found;
}

/// Whether every value of one type is a value of another.
constexpr bool widens(type from, type to) {
    const auto digits = [](type t) {
        if (t == type::flag) return 1;
        if (is_integer(t)) return static_cast<int>(8 * bytes_of(t)) - (is_signed_integer(t) ? 1 : 0);
        return t == type::bf16 ? 8 : t == type::f16 ? 11 : real_of(t) == type::f32 ? 24 : 53;
    };
    const bool to_integer = is_integer(computed_as(to));
    if (to_integer && (!is_integer(computed_as(from)) || (is_signed_integer(from) && !is_signed_integer(to))))
        return false;
    return digits(from) <= digits(to) && (!is_complex(from) || is_complex(to));
}

struct npy_header {
    type element = type::invalid;
    bool is_swapped = false, is_fortran = false;
    extents shape = {};

    std::uint64_t data_bytes() const { return product_of(shape) * bytes_of(element); }
    bool is_turned() const { return is_fortran && shape.size() > 1; }
    extents stored_shape() const { return is_turned() ? extents(shape.rbegin(), shape.rend()) : shape; }
};

/// All of a file before its data, in version 1. As NumPy's, it ends at a multiple of 64 bytes.
VEXLITE_LAZY std::string npy_start(type element, const extents& shape) {
    const char* order = bytes_of(element) == 1 ? "|" : std::endian::native == std::endian::little ? "<" : ">";
    std::string text =
        concat("{'descr': '", order, npy_type_of(element).code, "', 'fortran_order': False, 'shape': (");
    for (const std::uint64_t& length : shape) text += concat(&length == shape.data() ? "" : ", ", length);
    text += shape.size() == 1 ? ",), }" : "), }";
    text.append(63 - (text.size() + 10) % 64, ' ') += '\n';
    return concat(npy_magic) + '\1' + '\0' + static_cast<char>(text.size() % 256) +
           static_cast<char>(text.size() / 256) + text;
}

/// Its errors give the cause alone, and the caller adds the file's name.
VEXLITE_LAZY class npy_parser {
public:
    /// The bytes before the data, from the first `npy_prefix_bytes` of a file.
    static std::uint64_t start_of_data(std::string_view prefix) {
        for (const auto& [start, cause] :
             {std::pair("PK", "it is a .npz archive; unzip it, and load one of its files"),
              {"\x1f\x8b", "it is compressed; unpack it with gunzip"},
              {"\x80", "it is pickled; save the array with numpy.save"},
              {"\xef\xbf\xbdNUMPY", "it was changed as text; copy it again as binary"},
              {"\xc2\x93NUMPY", "it was changed as text; copy it again as binary"}}) {
            if (prefix.starts_with(start)) throw file_error(cause);
        }
        if (prefix.empty()) throw file_error("it is empty");
        if (!npy_magic.starts_with(prefix.substr(0, npy_magic.size())))
            throw file_error("it is no .npy file, as it does not start with \\x93NUMPY");
        if (prefix.size() < npy_prefix_bytes) throw file_error("it is cut short in its header");
        const auto byte = [&](std::size_t at) {
            return std::uint64_t{static_cast<std::uint8_t>(prefix[at])};
        };
        if (byte(6) < 1 || byte(6) > 3 || byte(7) != 0)
            throw file_error(
                concat("it has version ", byte(6), ".", byte(7), ", and versions 1.0 to 3.0 are read"));
        const std::uint64_t length =
            byte(8) | byte(9) << 8 | (byte(6) > 1 ? byte(10) << 16 | byte(11) << 24 : 0);
        if (length > 1 << 20 || length < 2)
            throw file_error(concat("its header is damaged: it claims ", length, " bytes"));
        return length + (byte(6) > 1 ? 12 : 10);
    }

    /// `start` is all of a file before its data.
    static npy_header parse(std::string_view start) {
        npy_parser in(start.substr(start[6] > 1 ? 12 : 10));
        npy_header header;
        unsigned seen = 0;
        for (in.expect("{"); !in.takes("}");) {
            const std::string_view key = in.quoted();
            in.expect(":");
            const unsigned which = key == "descr" ? 1 : key == "fortran_order" ? 2 : key == "shape" ? 4 : 0;
            if (which == 0 || (seen & which) != 0) in.refuse("descr, fortran_order and shape, once each");
            seen |= which;
            if (which == 1) in.read_type(header);
            if (which == 2 && !(header.is_fortran = in.takes("True"))) in.expect("False");
            if (which == 4) in.read_shape(header.shape);
            if (!in.takes(",") && !in.rest_.starts_with('}')) in.refuse("a comma");
        }
        if (seen != 7) in.refuse("descr, fortran_order and shape");
        if (in.takes("") && !in.rest_.empty()) in.refuse("its end");
        return header;
    }

private:
    explicit npy_parser(std::string_view text) : rest_(text) {}

    [[noreturn]] void refuse(std::string_view wanted) const {
        throw file_error(concat("its header is damaged: expected ", wanted));
    }

    bool takes(std::string_view word) {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
        return rest_.starts_with(word) && (rest_.remove_prefix(word.size()), true);
    }

    void expect(std::string_view word) {
        if (!takes(word)) refuse(word);
    }

    std::string_view quoted() {
        const char quote = takes("\"") ? '"' : (expect("'"), '\'');
        const std::string_view text = rest_.substr(0, rest_.find(quote));
        const auto is_printable = [](char letter) { return letter >= ' ' && letter <= '~'; };
        if (text.size() > 32 || text.size() == rest_.size() ||
            !std::all_of(text.begin(), text.end(), is_printable))
            refuse("a closing quote");
        rest_.remove_prefix(text.size() + 1);
        return text;
    }

    void read_type(npy_header& header) {
        if (takes("[")) throw file_error("it holds records; save each field as an array of its own");
        const std::string_view given = quoted();
        const std::string_view code = given.substr(given.find_first_of("<>|=") == 0 ? 1 : 0);
        if (code.starts_with('O'))
            throw file_error("it holds pickled Python objects; save an array of numbers");
        for (const npy_type& each : npy_types) {
            if (each.code == code && !code.empty()) header.element = each.element;
        }
        if (header.element == type::invalid)
            throw file_error(
                concat("its type, ", given, ", is none that a device has; convert it with astype"));
        header.is_swapped = given[0] == (std::endian::native == std::endian::little ? '>' : '<');
    }

    void read_shape(extents& shape) {
        std::uint64_t size = 1;
        for (expect("("); !takes(")");) {
            const std::size_t digits = std::min(rest_.find_first_not_of("0123456789"), rest_.size());
            if (digits == 0) refuse("a length from 0 up");
            std::uint64_t& length = shape.emplace_back();
            for (const char digit : rest_.substr(0, digits))
                length = std::min(10 * length + (digit - '0'), max_elements + 1);
            rest_.remove_prefix(digits);
            if (length > max_elements / size)
                throw file_error(concat("its shape exceeds the limit of ", max_elements, " elements"));
            if (shape.size() > max_rank)
                throw file_error(concat("it has more than the ", max_rank, " axes that an array can have"));
            size *= std::max<std::uint64_t>(length, 1);
            // Python 2 wrote long integers so.
            takes("L");
            if (!takes(",") && !rest_.starts_with(')')) refuse("a comma");
        }
    }

    std::string_view rest_;
};

}  // namespace vexlite::detail
