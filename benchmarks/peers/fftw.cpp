// Threaded FFTW with measured plans, in host memory.
#include <algorithm>
#include <cstring>

#include "fftw_pipeline.hpp"
#include "peers.hpp"

namespace compare {
namespace {

template <class Real>
class host_operands final : public operands {
public:
    host_operands(const problem& solved, const fftw_effort& effort)
        : operands(solved), pipeline(solved, effort) {}

    void finish() override {}

    bool output_is_finite() override {
        return std::all_of(pipeline.output(), pipeline.output() + task.output_size(),
                           [](Real value) { return std::isfinite(value); });
    }

    void read_output(std::size_t first_byte, std::size_t bytes, void* destination) override {
        std::memcpy(destination, pipeline.output() + first_byte / sizeof(Real), bytes);
    }

    fftw_pipeline<Real> pipeline;

private:
    void fill_input(std::size_t index, const random_array& values) override {
        fill_on_host<Real>(pipeline.input(index), values, 0, values.size);
    }

    void fill_output(const random_array& values) override {
        fill_on_host<Real>(pipeline.output(), values, 0, values.size);
    }

    void poison_output() override {
        std::fill_n(pipeline.output(), task.output_size(), std::numeric_limits<Real>::quiet_NaN());
    }
};

template <class Real>
contender prepare(const problem& task, const fftw_effort& effort) {
    const auto data = std::make_shared<host_operands<Real>>(task, effort);
    return {.data = data, .run = [data] { data->pipeline.run(); }, .omits_normalisation = true};
}

}  // namespace

peer fftw_peer(unsigned threads, double planning_seconds) {
    const fftw_effort effort{FFTW_MEASURE, threads, planning_seconds};
    return {names::fftw, &problem::has_transform, [effort](const shared_buffers& data) {
                return data->task.is_double ? prepare<double>(data->task, effort)
                                            : prepare<float>(data->task, effort);
            }};
}

}  // namespace compare
