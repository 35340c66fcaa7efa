#pragma once

// .npy files of distributed values, through MPI-IO. Each rank reads or writes its own rows.

#include <filesystem>
#include <optional>

#include <vexlite/mpi/looking.hpp>
#include <vexlite/npy.hpp>

namespace vexlite::detail::ranks {

/// Each rank opens the file by itself, since a collective call that fails on one may hang on the others.
class mpi_file {
public:
    mpi_file(const std::filesystem::path& path, int mode) {
        check(MPI_File_open(MPI_COMM_SELF, text_of(path).c_str(), mode, MPI_INFO_NULL, &file_));
    }
    mpi_file(const mpi_file&) = delete;
    mpi_file& operator=(const mpi_file&) = delete;

    ~mpi_file() {
        if (file_ != MPI_FILE_NULL) MPI_File_close(&file_);
    }

    /// `call` is MPI_File_read_at or MPI_File_write_at.
    template <class Call, class Byte>
    void transfer(Call call, std::uint64_t first, Byte* bytes, std::size_t count) {
        MPI_Status status;
        int done = 0;
        check(call(file_, static_cast<MPI_Offset>(first), bytes, static_cast<int>(count), MPI_BYTE, &status));
        check(MPI_Get_count(&status, MPI_BYTE, &done));
        if (static_cast<std::size_t>(done) != count)
            throw file_error(std::is_const_v<Byte> ? "only a part was written; the disk may be full"
                                                   : "it was cut short while it was read");
    }

    void close() {
        check(MPI_File_sync(file_));
        check(MPI_File_close(&file_));
    }

private:
    static void check(int status) {
        if (status != MPI_SUCCESS)
            throw file_error(concat(mpi_error_text(status), "; all ranks must see the same folder"));
    }

    MPI_File file_ = MPI_FILE_NULL;
};

}  // namespace vexlite::detail::ranks

namespace vexlite {

/// All ranks call it. If it fails on any, all throw, and an earlier file there stays as it was.
template <device_value E>
requires detail::ranks::distributed<E>
void save_npy(const std::filesystem::path& path, const E& e) {
    using namespace detail;
    using namespace detail::ranks;
    using T = npy_element<value_type_t<E>>;
    const slab_terminal<stored_type<T>> values = as_array<T>(e);
    world& ranks = *values.owner();
    const std::string start = npy_start(stored_type<T>, shape_of(values.map->chain[0]));
    const auto step = [&](bool takes_part, const auto& work, std::int64_t told = 0) {
        if (takes_part) ranks.attempt([&] { naming_file("save", path, work); });
        return read_payload<std::int64_t>(
            ranks.agree(purpose_of(values.held->size(), "save_npy", start), payload_of(told))[0]);
    };
    std::optional<file_draft> draft;
    if (ranks.rank() == 0)
        ranks.attempt([&] {
            naming_file("save", path, [&] { check_file(draft.emplace(file_to_replace(path)).append("")); });
        });
    const std::int64_t tick = step(
        false, [] {}, draft ? draft->tick() : 0);
    step(true, [&] {
        mpi_file file(draft_name(file_to_replace(path), tick), MPI_MODE_WRONLY);
        if (ranks.rank() == 0) file.transfer(MPI_File_write_at, 0, start.data(), start.size());
        const std::uint64_t own = start.size() + values.held->own().offset * sizeof(T);
        write_npy_values(*values.held->memory, [&](std::uint64_t first, const char* from, std::size_t count) {
            file.transfer(MPI_File_write_at, own + first, from, count);
        });
        file.close();
    });
    step(ranks.rank() == 0, [&] { check_file(draft->publish()); });
}

}  // namespace vexlite

namespace vexlite::mpi {

/// As `vx::load_npy`, for a file that any number of ranks has written.
template <element T>
array<T> load_npy(const context& world, const std::filesystem::path& path) {
    using namespace detail;
    using namespace detail::ranks;
    detail::ranks::world& ranks = *world_of(world);
    array<T> values;
    npy_header header;
    ranks.attempt([&] {
        naming_file("load", path, [&] {
            const npy_file<> checked(path);
            check_loadable<T>(header = checked.header);
            values.adopt(new_array<stored_type<T>>(ranks, header.stored_shape()));
            if (ranks.has_failed()) return;
            slab& own = *values.terminal().held;
            mpi_file file(path, MPI_MODE_RDONLY);
            const std::uint64_t start = checked.data_start + own.own().offset * bytes_of(header.element);
            read_npy_values<T>(*own.memory, header, [&](std::uint64_t first, char* to, std::size_t count) {
                file.transfer(MPI_File_read_at, start + first, to, count);
            });
            own.is_lost = false;
        });
    });
    ranks.agree(purpose_of(values.size(), "load_npy", stored_type<T>, header.shape, header.is_fortran));
    return header.is_turned() ? array<T>(vexlite::transpose(values)) : std::move(values);
}

}  // namespace vexlite::mpi
