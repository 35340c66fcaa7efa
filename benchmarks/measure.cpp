#include "measure.hpp"

#include <algorithm>
#include <chrono>
#include <future>
#include <optional>

#include "reference.hpp"

namespace compare {
namespace {

class stopwatch {
public:
    double seconds() const { return std::chrono::duration<double>(clock::now() - start_).count(); }

private:
    using clock = std::chrono::steady_clock;
    clock::time_point start_ = clock::now();
};

// One contender's way through a case. Any exception turns it into a refusal and ends its part.
class entry {
public:
    entry(const peer& library, const std::function<shared_buffers()>& buffers)
        : row_{library.name}, instead_(library.instead) {
        attempt([&] {
            const shared_buffers data = buffers();
            const stopwatch planning;
            entrant_.emplace(library.prepare(data));
            const double planning_seconds = planning.seconds();
            entrant_->data->reset();
            row_.first_call_seconds = planning_seconds + time_calls(1);
        });
    }

    // Checks a repeated call, since those are the ones that are timed.
    void check(const reference& expected) {
        attempt([&] {
            entrant_->data->reset();
            const bool is_iteration = task().op == operation::conjugate_gradient;
            checked_seconds_ = time_calls(is_iteration ? task().calls_per_sample : 1);
            problem own = task();
            own.job = instead_.value_or(own.job);
            row_.error = relative_error(*entrant_, own.job == task().job ? expected : compute_reference(own));
            row_.status = row_.error <= error_tolerance(task()) ? outcome::ok : outcome::wrong;
        });
    }

    void take_turn(double seconds) {
        attempt([&] {
            // Most libraries overwrite the input of an inverse real transform.
            if (task().op == operation::irfft) entrant_->data->reset();
            // The last contender left the caches and the driver in its own state. A long call dwarfs that.
            constexpr double long_call_seconds = 0.1;
            if (checked_seconds_ < long_call_seconds) time_calls(1);
            const stopwatch turn;
            do {
                samples_.push_back(time_calls(task().calls_per_sample));
            } while (turn.seconds() < seconds);
        });
    }

    measurement summary() {
        if (row_.status == outcome::refused) return row_;
        std::sort(samples_.begin(), samples_.end());
        const std::size_t last = samples_.size() - 1;
        row_.seconds = (samples_[last / 2] + samples_[last - last / 2]) / 2;
        row_.spread = (samples_[last - last / 4] - samples_[last / 4]) / row_.seconds;
        return row_;
    }

private:
    const problem& task() const { return entrant_->data->task; }

    double time_calls(int calls) const {
        entrant_->restart();
        const stopwatch watch;
        for (int call = 0; call < calls; ++call) entrant_->run();
        // A result on the host is a synchronisation already.
        if (!task().is_reduction()) entrant_->finish();
        return watch.seconds() / calls;
    }

    template <class Step>
    void attempt(const Step& step) {
        if (has_refused_) return;
        try {
            step();
        } catch (const std::exception& error) {
            has_refused_ = true;
            row_.status = outcome::refused;
            row_.refusal = error.what();
        }
    }

    measurement row_;
    std::optional<array_job> instead_;
    std::optional<contender> entrant_;
    bool has_refused_ = false;
    double checked_seconds_ = 0;
    std::vector<double> samples_;
};

}  // namespace

test_bench::test_bench(opened_device device, std::vector<peer> peers, const options& chosen)
    : device_(std::move(device)),
      peers_(std::move(peers)),
      rounds_(chosen.rounds),
      seconds_per_turn_(chosen.seconds.value_or(device_.facts.is_gpu ? 0.03 : 0.3) / chosen.rounds) {}

shared_buffers test_bench::allocate(const problem& task) {
    compute::program& kernels = operand_kernels_[task.is_double];
    if (kernels.get() == nullptr)
        kernels = build_operand_kernels(device_.queue.get_context(), task.is_double);
    return std::make_shared<opencl_operands>(task, device_.queue, kernels);
}

case_result test_bench::measure(const problem& task) {
    shared_buffers data;
    const auto buffers = [&] { return data ? data : data = allocate(task); };

    // Beside a GPU the reference is computed while the peers plan, but after vexlite's first call is timed.
    const std::launch when = device_.facts.is_gpu ? std::launch::async : std::launch::deferred;
    std::future<reference> pending;
    std::vector<entry> entries;
    for (const peer& library : peers_) {
        if (!library.enters(task)) continue;
        entries.emplace_back(library, buffers);
        if (!pending.valid() && data) pending = std::async(when, compute_reference, task);
    }

    if (pending.valid()) {
        const reference expected = pending.get();
        for (entry& entrant : entries) entrant.check(expected);
    }
    // Turns rotate, so that drift, and whatever one contender leaves behind, reach all alike.
    for (int round = 0; round < rounds_; ++round) {
        for (std::size_t i = 0; i < entries.size(); ++i) {
            entries[(i + round) % entries.size()].take_turn(seconds_per_turn_);
        }
    }

    case_result result{task, {}};
    for (entry& entrant : entries) result.rows.push_back(entrant.summary());
    return result;
}

}  // namespace compare
