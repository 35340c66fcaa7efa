#include "../../grouping.hpp"

#include "peers/vexlite/statements.hpp"

namespace compare {
namespace {

class grouper {
public:
    grouper(const vx::context& ctx, const opencl_operands& data)
        : task_(data.task),
          x_(ctx, data.inputs[0]),
          out_(ctx, data.output),
          rows_(ctx, task_.shape, data.output),
          keys_(ctx, grouping_keys(task_)),
          heads_(keys_),
          bins_(ctx, task_.bins) {}

    void restart() {
        if (task_.is(grouping_job::sort_rows)) out_ = x_;
        bins_ = 0;
        x_.context().finish();
    }

    void run() {
        using enum grouping_job;
        const auto y = 2 * x_ + 1;
        switch (task_.grouping) {
            case histogram:
                counts_ = vx::histogram(x_, {.bins = bins_.size(), .range = {task_.low, task_.high}});
                break;
            case compress: count_ = vx::compress(x_ > 0, x_, out_); break;
            case compress_computed: count_ = vx::compress(y > 1, y, out_); break;
            case reduce_by_key: count_ = vx::reduce_by_key(keys_, x_, heads_, out_); break;
            case scan_by_key: vx::inclusive_scan_by_key(keys_, x_, out_); break;
            case scatter_loosely:
            case scatter_repeatably:
                vx::scatter_add(bins_, keys_, x_, {.repeatable = task_.is(scatter_repeatably)});
                break;
            case sort_rows: vx::sort(rows_, {.axis = 1}); break;
            case median: median_ = vx::median(x_); break;
        }
    }

    std::vector<float> result() const {
        if (task_.is(grouping_job::median)) return {median_};
        if (task_.is(grouping_job::histogram)) return vx::vector<float>(counts_).to_host();
        if (task_.bins > 0) return bins_.to_host();
        std::vector<float> values = out_.to_host();
        values.resize(count_);
        if (!task_.is(grouping_job::reduce_by_key)) return values;
        const std::vector<int> heads = heads_.to_host();
        values.insert(values.end(), heads.data(), heads.data() + count_);
        return values;
    }

private:
    problem task_;
    vx::vector<float> x_, out_;
    vx::array<float> rows_;
    vx::vector<int> keys_, heads_;
    vx::vector<float> bins_;
    vx::vector<std::uint64_t> counts_;
    std::size_t count_ = task_.points();
    float median_ = 0;
};

}  // namespace

void group_with_vexlite(const vx::context& ctx, opencl_operands& data, contender& entrant) {
    const auto state = std::make_shared<grouper>(ctx, data);
    entrant.run = [state] { state->run(); };
    entrant.restart = [state] { state->restart(); };
    entrant.result = [state] { return state->result(); };
}

}  // namespace compare
