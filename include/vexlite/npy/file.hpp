#pragma once

// Opening a .npy file, and checking it against its length before anything is allocated.

#include <fstream>

#include <vexlite/npy/header.hpp>
#include <vexlite/runtime/files.hpp>

namespace vexlite::detail {

/// Runs `work`, and adds the file's name to the causes that it throws.
template <std::invocable Work>
auto naming_file(std::string_view action, const std::filesystem::path& path, const Work& work) try {
    return work();
} catch (const file_error& cause) {
    throw file_error(concat("vexlite: cannot ", action, " ", text_of(path), ": ", cause.what()));
}

inline void check_file(const std::error_code& failure) {
    if (failure) throw file_error(failure.message());
}

VEXLITE_LAZY class npy_file {
public:
    explicit npy_file(const std::filesystem::path& path) {
        std::error_code failure;
        const std::uint64_t size = std::filesystem::file_size(path, failure);
        if (failure)
            throw file_error(failure == std::errc::not_supported ? "it is no regular file"
                                                                 : failure.message());
        in_.open(path, std::ios::binary);
        if (!in_) throw file_error(last_file_error().message());
        const auto text_at = [&](std::uint64_t first, std::uint64_t count) {
            std::string text(host_size(std::min(count, size - first)), 0);
            return read(first, text.data(), text.size()), text;
        };
        data_start = npy_parser<>::start_of_data(text_at(0, npy_prefix_bytes));
        if (data_start > size) throw file_error("it is cut short in its header");
        header = npy_parser<>::parse(text_at(0, data_start));
        const std::uint64_t end = data_start + header.data_bytes();
        // Arrays that were saved one after another are read as NumPy does: the first.
        if (end == size || (end < size && text_at(end, npy_magic.size()) == npy_magic)) return;
        throw file_error(concat("it is ", end > size ? "cut short" : "too long, as after a transfer as text",
                                ": the shape ", describe(header.shape), " needs ", header.data_bytes(),
                                " bytes of data, and it has ", size - data_start));
    }

    void read(std::uint64_t first, char* to, std::size_t count) {
        if (!in_.seekg(static_cast<std::streamoff>(first)).read(to, static_cast<std::streamsize>(count)))
            throw file_error(in_.eof() ? "it was cut short while it was read" : last_file_error().message());
    }

    npy_header header;
    std::uint64_t data_start = 0;

private:
    std::ifstream in_;
};

/// The file that a save replaces: not a link to it, and never a folder or a device.
VEXLITE_LAZY std::filesystem::path file_to_replace(const std::filesystem::path& path) {
    std::error_code failure;
    const std::filesystem::file_status status = std::filesystem::status(path, failure);
    if (status.type() == std::filesystem::file_type::not_found) {
        // The link's file may be yet to come. A loop of links fails in another way, and so this ends.
        const std::filesystem::path linked = std::filesystem::read_symlink(path, failure);
        return failure ? path : file_to_replace(path.parent_path() / linked);
    }
    check_file(failure);
    if (!std::filesystem::is_regular_file(status)) throw file_error("it is no regular file");
    if (!std::ofstream(path, std::ios::app)) throw file_error(last_file_error().message());
    return std::filesystem::canonical(path);
}

}  // namespace vexlite::detail
