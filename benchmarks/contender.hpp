// One library's way of solving one problem.
#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include "problem.hpp"

namespace compare {

// A problem's inputs and output in one kind of memory: OpenCL's, CUDA's or the host's.
class operands {
public:
    explicit operands(problem solved) : task(std::move(solved)) {}
    operands(const operands&) = delete;
    operands& operator=(const operands&) = delete;
    virtual ~operands() = default;

    // Restores the inputs and poisons the output with NaN.
    void reset() {
        const std::vector<random_array> arrays = task.inputs();
        for (std::size_t i = 0; i < arrays.size(); ++i) fill_input(i, arrays[i]);
        if (task.reads_output() || task.is(array_job::laplacian_of_views)) {
            fill_output(task.initial_output());
        } else {
            poison_output();
        }
        total = std::numeric_limits<float>::quiet_NaN();
        finish();
    }

    virtual void finish() = 0;
    virtual bool output_is_finite() = 0;
    virtual void read_output(std::size_t first_byte, std::size_t bytes, void* destination) = 0;

    const problem task;
    float total = 0;  // where a reduction leaves its result on the host

private:
    virtual void fill_input(std::size_t index, const random_array& values) = 0;
    virtual void fill_output(const random_array& values) = 0;
    virtual void poison_output() = 0;
};

struct contender {
    std::shared_ptr<operands> data;
    std::function<void()> run;
    // Libraries that leave out the inverse transform's 1/n are not charged for it; the check divides instead.
    bool omits_normalisation = false;
    std::function<void()> finish = [memory = data] { memory->finish(); };
    // Called before each sample and outside its time, for work that uses up its starting point.
    std::function<void()> restart = [memory = data] {
        if (memory->task.op == operation::sort) memory->reset();
    };
    // For a grouping, whose results differ in type and size.
    std::function<std::vector<float>()> result = {};
};

// Every C library here reports success as zero.
template <class Status>
void require_success(Status status, const char* call) {
    const int code = static_cast<int>(status);
    if (code != 0) throw std::runtime_error(std::string(call) + " returned " + std::to_string(code));
}

}  // namespace compare
