// Plain OpenMP loops for the jobs whose writes depend on the data. Each thread takes one part of the
// elements.

#include <numeric>

#include "grouping.hpp"
#include "host_operands.hpp"
#include "peers.hpp"

namespace compare {
namespace {

class openmp_grouper {
public:
    explicit openmp_grouper(host_vectors<float>& data)
        : task_(data.task),
          size_(task_.points()),
          x_(data.input(0)),
          out_(data.output()),
          keys_(grouping_keys(task_)),
          heads_(keys_) {}

    void restart() {
        std::fill_n(out_, task_.bins, 0);
        if (task_.is(grouping_job::sort_rows)) std::copy_n(x_, size_, out_);
    }

    void run() {
        using enum grouping_job;
        const float low = task_.low, high = task_.high, scale = static_cast<float>(task_.bins) / (high - low);
        const int last = task_.bins - 1;
        const float* const x = x_;
        switch (task_.grouping) {
            case histogram:
                return into_bins<int>([=](int* bins, std::size_t i) {
                    if (x[i] >= low && x[i] <= high)
                        ++bins[std::min(static_cast<int>((x[i] - low) * scale), last)];
                });
            case compress: return keep([x](std::size_t i) { return x[i]; }, 0);
            case compress_computed: return keep([x](std::size_t i) { return 2 * x[i] + 1; }, 1);
            case reduce_by_key: return reduce_runs();
            case scan_by_key: return scan_runs();
            case scatter_loosely:
            case scatter_repeatably:
                return into_bins<float>(
                    [x, keys = keys_.data()](float* bins, std::size_t i) { bins[keys[i]] += x[i]; });
            case sort_rows: return sort_each_row();
            case median: return select_middle();
        }
    }

    std::vector<float> result() const {
        std::vector<float> values(out_, out_ + count_);
        if (task_.is(grouping_job::reduce_by_key))
            values.insert(values.end(), heads_.data(), heads_.data() + count_);
        return values;
    }

private:
    // Calls body(part, begin, end). A part starts where a run does.
    template <class Body>
    void in_parts(const Body& body) const {
        const auto start = [&](std::size_t part) {
            std::size_t i = size_ * part / parts_;
            while (task_.bins == 0 && i > 0 && i < keys_.size() && keys_[i] == keys_[i - 1]) ++i;
            return i;
        };
#pragma omp parallel for
        for (std::size_t part = 0; part < parts_; ++part) body(part, start(part), start(part + 1));
    }

    // Where each part's outputs start, and then their number.
    template <class Counts>
    std::vector<std::size_t> places(const Counts& counts) {
        std::vector<std::size_t> starts(parts_ + 1);
        in_parts([&](std::size_t part, std::size_t begin, std::size_t end) {
            std::size_t count = 0;
            for (std::size_t i = begin; i < end; ++i) count += counts(i);
            starts[part + 1] = count;
        });
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        count_ = starts.back();
        return starts;
    }

    template <class Cell, class Add>
    void into_bins(const Add& add) {
        count_ = task_.bins;
        std::vector<std::vector<Cell>> tables(parts_);
        in_parts([&](std::size_t part, std::size_t begin, std::size_t end) {
            std::vector<Cell> table(count_);
            for (std::size_t i = begin; i < end; ++i) add(table.data(), i);
            tables[part] = std::move(table);
        });
#pragma omp parallel for
        for (std::size_t bin = 0; bin < count_; ++bin) {
            for (const std::vector<Cell>& table : tables) out_[bin] += static_cast<float>(table[bin]);
        }
    }

    template <class Value>
    void keep(const Value& value, float least) {
        const std::vector<std::size_t> starts = places([&](std::size_t i) { return value(i) > least; });
        in_parts([&](std::size_t part, std::size_t i, std::size_t /*end*/) {
            // Without a branch, which would be mispredicted half the time.
            float* const end = out_ + starts[part + 1];
            for (float* next = out_ + starts[part]; next != end; ++i) next += (*next = value(i)) > least;
        });
    }

    void reduce_runs() {
        const int* const keys = keys_.data();
        const std::vector<std::size_t> starts =
            places([keys](std::size_t i) { return i == 0 || keys[i] != keys[i - 1]; });
        in_parts([&](std::size_t part, std::size_t i, std::size_t end) {
            for (std::size_t place = starts[part]; i < end; ++place) {
                const int key = heads_[place] = keys[i];
                float sum = 0;
                for (; i < end && keys[i] == key; ++i) sum += x_[i];
                out_[place] = sum;
            }
        });
    }

    void scan_runs() {
        in_parts([this](std::size_t /*part*/, std::size_t begin, std::size_t end) {
            float sum = 0;
            for (std::size_t i = begin; i < end; ++i)
                out_[i] = sum = i > begin && keys_[i] == keys_[i - 1] ? sum + x_[i] : x_[i];
        });
    }

    void sort_each_row() {
        const std::size_t length = task_.shape[1];
#pragma omp parallel for
        for (std::size_t first = 0; first < size_; first += length)
            std::sort(out_ + first, out_ + first + length);
    }

    // Only the copy is parallel.
    void select_middle() {
        in_parts([this](std::size_t /*part*/, std::size_t begin, std::size_t end) {
            std::copy(x_ + begin, x_ + end, out_ + begin);
        });
        float* const middle = out_ + size_ / 2;
        std::nth_element(out_, middle, out_ + size_);
        out_[0] = (*std::max_element(out_, middle) + *middle) / 2;
        count_ = 1;
    }

    problem task_;
    std::size_t size_, count_ = size_, parts_ = host_threads();
    const float* x_;
    float* out_;
    std::vector<int> keys_, heads_;
};

}  // namespace

peer openmp_grouping_peer() {
    return {names::openmp, is_grouping, [](const shared_buffers& buffers) {
                const auto data = std::make_shared<host_vectors<float>>(buffers->task);
                const auto state = std::make_shared<openmp_grouper>(*data);
                return contender{.data = data,
                                 .run = [state] { state->run(); },
                                 .restart = [state] { state->restart(); },
                                 .result = [state] { return state->result(); }};
            }};
}

}  // namespace compare
