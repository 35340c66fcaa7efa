#pragma once

// The queue, and the guarantee that a command which failed on it is noticed.

#include <chrono>
#include <cstring>
#include <deque>
#include <thread>
#include <utility>
#include <vector>

#include <vexlite/errors.hpp>
#include <vexlite/runtime/built_kernel.hpp>
#include <vexlite/runtime/device.hpp>
#include <vexlite/runtime/gather_watch.hpp>
#include <vexlite/runtime/opencl.hpp>
#include <vexlite/runtime/profiler.hpp>

namespace vexlite::detail {

/// The buffer in which kernels report, as they index it. It can also stand in for an empty vector.
struct fault_words {
    cl_uint unused = 0;
    cl_uint always_zero = 0;
    cl_uint loops_cut_short = 0;
    std::array<cl_uint, gather_watch::capacity> gathers = {};

    static constexpr cl_uint first_gather = 3;
};

inline constexpr fault_words no_faults;

class command_stream {
public:
    command_stream(compute::command_queue queue, const device_facts& device, const device_limits& limits,
                   numbered_buffer faults)
        : queue_(std::move(queue)), device_name_(device.name), limits_(limits), faults_(std::move(faults)) {}

    command_stream(const command_stream&) = delete;
    command_stream& operator=(const command_stream&) = delete;

    /// Drivers crash if the process ends while their threads still compile or run a kernel.
    ~command_stream() { drain(); }

    /// Told of each launch and copy, if there is one.
    profiler* profiling = nullptr;

    compute::command_queue& queue() { return queue_; }
    std::uint64_t launches() const { return launches_; }

    /// The number of the last command.
    std::uint64_t sequence() const { return sequence_; }

    /// Whether the command with this number failed, or ran after a failure that was not yet reported.
    bool is_spoiled(std::uint64_t command) const {
        for (const auto& [first, last] : spoiled_) {
            if (command >= first && command <= last) return true;
        }
        return false;
    }

    /// The number of a command that never ran, for what a failed statement has left half written.
    std::uint64_t spoiled_command() {
        spoiled_.emplace_back(sequence_ + 1, sequence_ + 1);
        return (sequence_ += 2) - 1;
    }

    /// A buffer to pass where a kernel has a pointer that it will not use.
    const numbered_buffer& unused_buffer() const {
        return limits_.takes_null_buffers ? null_buffer_ : faults_;
    }
    const numbered_buffer& faults() const { return faults_; }
    const gather_watch& gathers() const { return gathers_; }

    /// The slot in which the kernels that write the buffer `target` report an index out of range.
    int watch_gather(std::uint64_t target) {
        if (gathers_.is_full()) collect_faults();
        return gathers_.claim(target, sequence_ + 1);
    }

    /// False if the driver refuses groups of this size. An empty `local` lets the driver choose.
    [[nodiscard]] bool try_launch(built_kernel& kernel, std::span<const std::size_t> global,
                                  std::span<const std::size_t> local) {
        if (const auto parameter = kernel.fault_parameter()) {
            has_canaries_ = true;
            cl_mem words = faults_.handle.get();
            clSetKernelArg(kernel.handle(), *parameter, sizeof(cl_mem), &words);
        }
        cl_event event = nullptr;
        double start = now_if_profiling();
        const cl_int status = clEnqueueNDRangeKernel(
            queue_.get(), kernel.handle(), static_cast<cl_uint>(global.size()), nullptr, global.data(),
            local.empty() ? nullptr : local.data(), 0, nullptr, wanted(event));
        if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE ||
            status == CL_OUT_OF_RESOURCES) {
            return false;
        }
        const compute::event timed =
            profiling != nullptr && event != nullptr ? compute::event(event) : compute::event();
        record(status, event, "launch a kernel");
        ++launches_;
        if (limits_.awaits_first_launch && kernel.is_first_launch(global, local)) {
            await_start();
            // That wait was for the end of the build.
            if (profiling != nullptr) profiling->note_build(start);
            if (profiling != nullptr && profiling->uses_host_clock) start = host_time();
        }
        if (profiling != nullptr) charge(timed, kernel.symbol(), start);
        return true;
    }

    [[nodiscard]] bool try_launch_groups(built_kernel& kernel, std::uint64_t groups, std::size_t group_size) {
        const std::size_t items = host_size(groups * group_size);
        return (limits_.understates_groups || group_size <= kernel.group_limit()) &&
               try_launch(kernel, {&items, 1}, {&group_size, 1});
    }

    [[noreturn]] void throw_unlaunchable() const {
        throw execution_error(
            concat("vexlite: ", device_name_,
                   " refuses to launch a kernel even in groups of 1. An earlier command may have "
                   "failed, or the statement is too large: split it, or use a new context"));
    }

    void copy(cl_mem from, std::size_t from_offset, cl_mem to, std::size_t to_offset, std::size_t bytes) {
        cl_event event = nullptr;
        const double start = now_if_profiling();
        const cl_int status = clEnqueueCopyBuffer(queue_.get(), from, to, from_offset, to_offset, bytes, 0,
                                                  nullptr, wanted(event));
        if (profiling != nullptr && status == CL_SUCCESS)
            charge(compute::event(event), "copy on the device", start, 2 * bytes);
        record(status, event, "copy a buffer");
    }

    void write(cl_mem to, std::size_t offset, std::size_t bytes, const void* from) {
        compute::event timed;
        const double start = now_if_profiling();
        check_status(clEnqueueWriteBuffer(queue_.get(), to, CL_TRUE, offset, bytes, from, 0, nullptr,
                                          if_profiling(timed)),
                     "write a buffer");
        if (profiling != nullptr) charge(timed, "copy to the device", start, bytes);
        ++sequence_;
    }

    /// A synchronisation: it throws rather than return what a failed command, or one of the `suspects`, left.
    void read(cl_mem from, std::size_t offset, std::size_t bytes, void* to, std::uint64_t suspects = 0) {
        compute::event timed;
        const double start = now_if_profiling();
        const cl_int status = blocking_read(from, offset, bytes, to, if_profiling(timed));
        if (profiling != nullptr && status == CL_SUCCESS) charge(timed, "copy to the host", start, bytes);
        settle(status, suspects);
    }

    /// Starts a copy between the host and the start of a buffer. `settle_through` ends it.
    compute::event start_transfer(cl_mem memory, std::size_t bytes, void* host, bool is_upload) {
        cl_event event = nullptr;
        const double start = now_if_profiling();
        const cl_int status =
            is_upload
                ? clEnqueueWriteBuffer(queue_.get(), memory, CL_FALSE, 0, bytes, host, 0, nullptr, &event)
                : clEnqueueReadBuffer(queue_.get(), memory, CL_FALSE, 0, bytes, host, 0, nullptr, &event);
        check_status(status, "start a transfer");
        compute::event started(event);
        if (profiling != nullptr)
            charge(started, is_upload ? "copy to the device" : "copy to the host", start, bytes);
        record(status, event, "start a transfer");
        return started;
    }

    /// A synchronisation for a command that has ended. It waits for later ones only to learn of a failure.
    void settle_through(std::uint64_t command, std::uint64_t suspects) {
        retire_commands(command);
        const bool may_have_failed =
            failure_ != CL_SUCCESS || has_canaries_ || has_cut_loops_ || !gathers_.is_idle();
        suspects = gathers_.still_suspect(suspects, command);
        if ((command > settled_ && may_have_failed) || suspects != 0) wait_for(suspects);
        if (is_spoiled(command)) {
            throw execution_error(concat("vexlite: a transfer's values were lost when a command failed on ",
                                         device_name_, "; compute and copy them again"));
        }
    }

    void* map(cl_mem memory, std::size_t bytes, cl_map_flags access) {
        cl_int status = CL_SUCCESS;
        void* mapped =
            clEnqueueMapBuffer(queue_.get(), memory, CL_TRUE, access, 0, bytes, 0, nullptr, nullptr, &status);
        check_status(status, "map a buffer");
        return mapped;
    }

    /// As `read`, for a buffer in host memory.
    void read_mapped(cl_mem from, std::size_t bytes, void* to, std::uint64_t suspects) {
        cl_int status = CL_SUCCESS;
        void* mapped = clEnqueueMapBuffer(queue_.get(), from, CL_TRUE, CL_MAP_READ, 0, bytes, 0, nullptr,
                                          nullptr, &status);
        if (status == CL_SUCCESS) {
            std::memcpy(to, mapped, bytes);
            unmap(from, mapped);
        }
        settle(status, suspects);
    }

    /// Runs in a destructor, so a failure waits for the next synchronisation.
    void unmap(cl_mem memory, void* mapped) noexcept {
        note_failure(clEnqueueUnmapMemObject(queue_.get(), memory, mapped, 0, nullptr, nullptr), ++sequence_);
    }

    void finish() { settle(block(), 0, true); }
    void wait_for(std::uint64_t suspects) { settle(block(), suspects); }

    /// Waits, and leaves any failure to the next synchronisation.
    void drain() noexcept {
        clFinish(queue_.get());
        retire_commands(sequence_);
    }

private:
    struct pending_command {
        compute::event event;
        std::uint64_t number;
    };

    /// Finished events are dropped in batches of this size.
    static constexpr std::size_t event_batch = 64;

    /// The host runs at most this many commands ahead of the device.
    static constexpr std::size_t max_in_flight = 1024;

    /// One in each batch has an event in any case, which bounds the work in flight.
    cl_event* wanted(cl_event& event) const {
        return limits_.needs_no_events && sequence_ < next_batch_ && profiling == nullptr ? nullptr : &event;
    }

    double now_if_profiling() const { return profiling != nullptr ? host_time() : 0; }
    cl_event* if_profiling(compute::event& event) const {
        return profiling != nullptr ? &event.get() : nullptr;
    }

    void charge(const compute::event& event, const std::string& name, double start, std::uint64_t bytes = 0) {
        if (profiling->uses_host_clock) note_failure(block(), sequence_);
        profiling->note_command(event, name, start, bytes);
    }

    cl_int blocking_read(cl_mem from, std::size_t offset, std::size_t bytes, void* to,
                         cl_event* event = nullptr) {
        const cl_int status =
            clEnqueueReadBuffer(queue_.get(), from, CL_TRUE, offset, bytes, to, 0, nullptr, event);
        // These refuse the call, and say nothing of earlier commands.
        if (status == CL_INVALID_VALUE || status == CL_INVALID_OPERATION)
            check_status(status, "read a buffer");
        return status;
    }

    cl_int block() {
        cl_uint ignored = 0;
        return limits_.finishes_by_reading ? blocking_read(faults_.handle.get(), 0, sizeof ignored, &ignored)
                                           : clFinish(queue_.get());
    }

    /// Waits until the last command runs, unless the queue stands still, as it does behind a user's event.
    void await_start() noexcept {
        constexpr int patience = 500;
        for (int idle = 0;
             idle < patience && !pending_.empty() && status_of(pending_.back().event.get()) > CL_RUNNING;) {
            idle = status_of(pending_.front().event.get()) == CL_QUEUED ? idle + 1 : 0;
            std::this_thread::sleep_for(std::chrono::microseconds(50));
            retire_commands(0);
        }
    }

    void check_status(cl_int status, std::string_view action) const {
        if (status == CL_SUCCESS) return;
        const std::string message =
            concat("vexlite: ", device_name_, " could not ", action, " (", describe_status(status), ")");
        if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY) {
            throw size_error(concat(message, ". Memory is full: free other vectors, or use smaller ones"));
        }
        throw execution_error(
            concat(message, ". An earlier command may have failed; a new context starts afresh"));
    }

    void record(cl_int status, cl_event event, std::string_view action) {
        check_status(status, action);
        ++sequence_;
        if (event != nullptr) pending_.push_back({compute::event(event, false), sequence_});
        // Until a flush, Mesa starts nothing, as OpenCL allows.
        if (!limits_.needs_no_flush || sequence_ > next_batch_) clFlush(queue_.get());
        if (sequence_ <= next_batch_) return;
        next_batch_ = sequence_ + event_batch;
        retire_commands(sequence_ - std::min<std::uint64_t>(sequence_, max_in_flight));
    }

    void note_failure(cl_int status, std::uint64_t command) noexcept {
        if (status >= 0 || failure_ != CL_SUCCESS) return;
        failure_ = status;
        first_failed_ = command;
    }

    /// Only a command's own event tells of its failure: on PoCL and Beignet, clFinish reports success.
    void retire_commands(std::uint64_t last_awaited) noexcept {
        for (; !pending_.empty(); pending_.pop_front()) {
            cl_event event = pending_.front().event.get();
            cl_int status = status_of(event);
            if (status > CL_COMPLETE) {
                if (pending_.front().number > last_awaited) return;
                clWaitForEvents(1, &event);
                status = status_of(event);
            }
            note_failure(status, pending_.front().number);
        }
    }

    /// Ends a synchronisation whose blocking call returned `status`.
    void settle(cl_int status, std::uint64_t suspects, bool waits_for_all = false) {
        retire_commands(sequence_);
        const std::uint64_t first = settled_ + 1;
        note_failure(status, first);
        if (failure_ == CL_SUCCESS && (has_canaries_ || gathers_.has_pending())) collect_faults();
        settled_ = sequence_;
        if (failure_ != CL_SUCCESS) {
            spoiled_.emplace_back(first_failed_, sequence_);
            throw execution_error(
                concat("vexlite: a command failed on ", device_name_, " after it was enqueued (",
                       describe_status(std::exchange(failure_, CL_SUCCESS)),
                       "). What was computed since is lost: assign it again, or use another device"));
        }
        if (std::exchange(has_cut_loops_, false)) {
            spoiled_.emplace_back(first, sequence_);
            throw execution_error(
                concat("vexlite: ", device_name_,
                       " cut a kernel's loops short: it allows a work-item 65,535 iterations in "
                       "all. What was computed since the last synchronisation is lost. Give "
                       "each work-item less to do, or use another device"));
        }
        if (!gathers_.take(suspects, waits_for_all)) return;
        throw execution_error(concat("vexlite: an index in gather was out of range on ", device_name_,
                                     ", or one in a scatter or bincount; such elements read as 0 and are not "
                                     "written. Indices run from 0 to the size - 1"));
    }

    /// Waits, and takes what kernels have reported.
    void collect_faults() {
        fault_words words;
        note_failure(blocking_read(faults_.handle.get(), 0, sizeof words, &words), settled_ + 1);
        gathers_.collect(words.gathers);
        has_canaries_ = false;
        has_cut_loops_ |= words.loops_cut_short != 0;
        if (std::memcmp(&words, &no_faults, sizeof words) != 0)
            write(faults_.handle.get(), 0, sizeof words, &no_faults);
    }

    compute::command_queue queue_;
    std::string device_name_;
    const device_limits& limits_;
    numbered_buffer faults_;

    numbered_buffer null_buffer_;
    gather_watch gathers_;
    bool has_canaries_ = false;
    bool has_cut_loops_ = false;
    std::deque<pending_command> pending_;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> spoiled_;
    std::uint64_t launches_ = 0;
    std::uint64_t sequence_ = 0;
    std::uint64_t settled_ = 0;
    std::uint64_t next_batch_ = event_batch;
    std::uint64_t first_failed_ = 0;
    cl_int failure_ = CL_SUCCESS;
};

}  // namespace vexlite::detail
