#pragma once

// Everything that the handles of one distributed context share.

#include <cmath>
#include <cstring>
#include <exception>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <vexlite/codegen/float_bits.hpp>
#include <vexlite/mpi/buffers.hpp>
#include <vexlite/mpi/channel.hpp>
#include <vexlite/mpi/failure.hpp>
#include <vexlite/mpi/partition.hpp>
#include <vexlite/pinned_vector.hpp>
#include <vexlite/runtime/context.hpp>
#include <vexlite/runtime/context_state.hpp>

namespace vexlite::detail::ranks {

/// Identifies an operation by its name, and by the settings that all ranks must give alike.
template <class... Settings>
purpose purpose_of(std::uint64_t size, std::string_view name, const Settings&... settings) {
    std::uint64_t hash = text_hash(name);
    [[maybe_unused]] const auto add = [&]<class Setting>(const Setting& setting) {
        if constexpr (std::has_unique_object_representations_v<Setting>) {
            hash = text_hash({reinterpret_cast<const char*>(&setting), sizeof setting}, hash);
        } else {
            const std::span bytes = std::as_bytes(std::span(setting));
            hash =
                text_hash({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, hash + bytes.size());
        }
    };
    (add(settings), ...);
    return {hash, size};
}

template <class T>
payload payload_of(const T& value) {
    payload data = {};
    std::memcpy(data.data(), &value, sizeof value);
    return data;
}

template <class T>
T read_payload(const ballot& from, std::size_t offset = 0) {
    T value;
    std::memcpy(static_cast<void*>(&value), from.data.data() + offset, sizeof value);
    return value;
}

class world : public std::enable_shared_from_this<world> {
public:
    /// `open_device` is given this rank's number on its machine.
    template <std::invocable<int> Open>
    world(MPI_Comm communicator, double weight, const Open& open_device)
        : channel_(channel::open(communicator)) {
        const int rank_on_machine = channel_->rank_on_machine();
        attempt([&] {
            if (!is_finite(weight) || weight < 0)
                throw argument_error("vexlite: a rank's weight must be a finite number from 0 up");
            device_.emplace(open_device(rank_on_machine));
        });
        std::vector<double> weights;
        for (const ballot& each : agree(purpose_of(0, "context"), payload_of(weight)))
            weights.push_back(read_payload<double>(each));
        blocks_.emplace(weights);
    }

    int rank() const { return channel_->rank(); }
    int size() const { return channel_->size(); }
    channel& link() const { return *channel_; }
    const vexlite::context& device() const { return *device_; }
    context_state& context() const { return *state_of(*device_); }
    const partition& blocks() const { return *blocks_; }
    block own_block(std::uint64_t count) const { return blocks_->of(count, rank()); }

    bool has_failed() const { return trouble_.has_value(); }

    /// Does work of this rank alone. If that throws, the rank stays in step with the others: it keeps the
    /// error for the next `agree`, and skips its work until then.
    template <std::invocable Work>
    void attempt(const Work& work) {
        if (has_failed()) return;
        try {
            work();
        } catch (const std::exception& thrown) {
            trouble_ = failure_of(thrown);
        }
    }

    /// As `attempt`, for an error that cannot wait: it is thrown here, and the others are told.
    template <std::invocable Work>
    void insist(const Work& work) {
        try {
            work();
        } catch (const std::exception& thrown) {
            ++refusals;
            channel_->announce(failure_of(thrown));
            throw;
        }
    }

    /// As `insist`, at the start of a call that communicates: the error takes the place of its first round.
    template <std::invocable Work>
    void insist_together(const Work& work) {
        try {
            return work();
        } catch (const std::exception& thrown) {
            if (!trouble_) trouble_ = failure_of(thrown);
        }
        agree({});
    }

    /// Throws, on this rank alone, the error that waits for the next `agree`.
    void raise_trouble() {
        if (trouble_) std::exchange(trouble_, std::nullopt)->raise();
    }

    std::span<const ballot> agree(const purpose& intent, const payload& data = {}) {
        return channel_->agree(intent, data, std::exchange(trouble_, std::nullopt));
    }

    /// Null after a failure.
    memory_handle lease(type element, std::uint64_t count) {
        memory_handle leased;
        attempt([&] { leased = pool_.lease(context(), element, count); });
        return leased;
    }

    /// `destination`, unless there is none or it is the `operand`, which is read until the end.
    memory_handle result_apart_from(const memory_handle& operand, const memory_handle& destination,
                                    type element, std::uint64_t count) {
        const bool suits = operand && destination && operand->root != destination->root;
        return suits ? destination : lease(element, count);
    }

    /// The values of a local expression in memory, which is its own if it is just a vector of that type.
    template <type T, device_value E>
    memory_handle materialize(const E& local, std::uint64_t count) {
        if constexpr (std::same_as<E, expression_of<array_terminal<T>>>) {
            return proto::value(local).memory;
        } else {
            memory_handle values = lease(T, count);
            attempt([&] { store(local_array<T>{values}, local); });
            return values;
        }
    }

    /// One of two areas of pinned host memory, with room for `bytes`.
    std::uint8_t* pinned(int which, std::size_t bytes) {
        pinned_vector<std::uint8_t>& area = pinned_[which];
        if (area.size() < bytes) {
            area = {};
            area = {*device_, bytes};
        }
        return area.data();
    }

    void release_scratch() {
        pinned_ = {};
        pool_.release();
        device_->release_scratch();
    }

    std::uint64_t matrices_made = 0;
    /// The errors that `insist` has thrown.
    std::uint64_t refusals = 0;

private:
    std::shared_ptr<channel> channel_;
    std::optional<failure> trouble_;
    std::optional<vexlite::context> device_;
    std::optional<partition> blocks_;
    buffer_pool pool_;
    std::array<pinned_vector<std::uint8_t>, 2> pinned_;
};

}  // namespace vexlite::detail::ranks
