#pragma once

#include <memory>
#include <utility>
#include <vector>

#include <vexlite/expr/views.hpp>
#include <vexlite/mpi/world.hpp>
#include <vexlite/runtime/context.hpp>

namespace vexlite::detail::ranks {

/// Ranks take turns among the devices of the best kind, so that a CPU beside two GPUs gets none.
inline vexlite::device device_for(int rank_on_machine, const device_filter& wanted) {
    const int best_kind = merit(best_device(wanted).facts()).first;
    std::vector<vexlite::device> candidates = devices(wanted);
    std::erase_if(candidates, [&](const auto& each) { return merit(each.facts()).first != best_kind; });
    return candidates[rank_on_machine % candidates.size()];
}

}  // namespace vexlite::detail::ranks

namespace vexlite::mpi {

template <element T>
class vector;

struct context_options {
    /// This rank's share of every vector, relative to the others'. With 0 it holds nothing.
    double weight = 1;
    vexlite::context_options device = {};
};

/// The ranks of a communicator, each with one device. Copies share them; one thread at a time may use them.
class context {
public:
    template <element T>
    using vector_type = vector<T>;

    /// All ranks make it together. Those on one machine spread over its devices.
    explicit context(MPI_Comm communicator, const context_options& options = {})
        : context(communicator, filter::any, options) {}

    context(MPI_Comm communicator, const device_filter& wanted, const context_options& options = {})
        : state_(std::make_shared<detail::ranks::world>(communicator, options.weight, [&](int rank) {
              return vexlite::context(detail::ranks::device_for(rank, wanted), options.device);
          })) {}

    /// Works on a context that this rank has already.
    context(MPI_Comm communicator, const vexlite::context& local, double weight = 1)
        : state_(std::make_shared<detail::ranks::world>(communicator, weight, [&](int) { return local; })) {}

    explicit context(std::shared_ptr<detail::ranks::world> state) : state_(std::move(state)) {}

    // Copied even when moved, so that no context is ever left without its ranks.
    context(const context&) = default;
    context& operator=(const context&) & = default;

    int rank() const { return state_->rank(); }
    int size() const { return state_->size(); }

    /// This rank's own context. Through the conversion, `vx::scalar<T>(world)` gives each rank a copy.
    const vexlite::context& local() const { return state_->device(); }
    operator const vexlite::context&() const { return local(); }
    const vexlite::device& device() const { return local().device(); }

    /// The part that a rank holds of every vector of `count` elements.
    block block_of(std::size_t count, int holder) const {
        check_rank(holder);
        return state_->blocks().of(detail::checked_count(count, "the size of a distributed vector"), holder);
    }

    block block_of(std::size_t count) const { return block_of(count, rank()); }

    /// Waits for every rank's device, and throws on all if anything has failed on one.
    void finish() const {
        state_->attempt([&] { local().finish(); });
        state_->agree(detail::ranks::purpose_of(0, "finish"));
    }

    mpi::traffic traffic() const { return state_->link().sent(); }

    /// Frees this rank's buffers for transpositions and halos, and its device's scratch.
    void release_scratch() const { state_->release_scratch(); }

    friend bool operator==(const context& a, const context& b) { return a.state_ == b.state_; }

    // For the library's own layers.
    friend const std::shared_ptr<detail::ranks::world>& world_of(const context& ctx) { return ctx.state_; }

    void check_rank(int number) const {
        if (number < 0 || number >= size()) {
            throw argument_error(
                detail::concat("vexlite: there is no rank ", number, "; they run from 0 to ", size() - 1));
        }
    }

private:
    std::shared_ptr<detail::ranks::world> state_;
};

}  // namespace vexlite::mpi
