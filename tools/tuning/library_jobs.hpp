#pragma once

// The statements by which `tune` judges the library's launch parameters.

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <vexlite.hpp>

#include "common/samples.hpp"

namespace tools {

namespace vx = vexlite;

struct library_job {
    std::string name;
    /// Gives the statement on a context that shares the queue. A reduction returns its value, others 0.
    std::function<std::function<double()>(const vx::context&)> bind;
    /// How far apart the results of two bound statements are, relative to the first's.
    std::function<double(const std::function<double()>&, const std::function<double()>&)> difference;
    /// A guard takes no part in the search, but a winner must not slow it.
    bool is_guard = false;
};

class job_catalogue {
public:
    /// The longest vectors have `size` floats, a power of two.
    job_catalogue(const vx::context& ctx, std::size_t size) : ctx_(ctx), size_(size) {}

    std::vector<library_job> elementwise() {
        const auto add = [](auto& x, auto& y, auto& z) { z = 0.5F * x + y; };
        const auto update = [](auto& x, auto&, auto& z) { z += 0.5F * x; };
        const auto sine = [](auto& x, auto& y, auto& z) { z = 0.5F * x + sin(y); };
        // A result that was stored past the caches costs the statement that reads it next.
        const auto both = [=](auto& x, auto& y, auto& z) {
            add(x, y, z);
            update(x, y, z);
        };
        std::vector<library_job> jobs;
        for (const std::size_t n : sizes()) {
            jobs.push_back(job<float>("z = a x + y", n, add));
            if (n >= size_ / 16) jobs.push_back(job<float>("z += a x", n, update));
        }
        jobs.push_back(guard(job<float>("z = a x + y; z += a x", size_ / 4, both)));
        jobs.push_back(guard(job<float>("z = a x + y; z += a x", size_ / 16, both)));
        for (const std::size_t n : sizes()) jobs.push_back(guard(job<float>("z = a x + sin(y)", n, sine)));
        return jobs;
    }

    std::vector<library_job> reductions() {
        std::vector<library_job> jobs;
        for (const std::size_t n : sizes()) {
            jobs.push_back(job<float>("sum", n, [](auto& x, auto&, auto&) { return vx::sum(x); }));
            jobs.push_back(job<float>("dot", n, [](auto& x, auto& y, auto&) { return vx::dot(x, y); }));
            jobs.back().is_guard = n != size_;
            // Fewer, longer work-items suit a plain sum, and leave cores idle when there is more to compute.
            jobs.push_back(
                job<float>("sum of sines", n, [](auto& x, auto&, auto&) { return vx::sum(sin(x)); }));
            jobs.back().is_guard = n != std::min(size_ / 16, middle_size);
        }
        return jobs;
    }

    std::vector<library_job> transforms() {
        std::vector<library_job> jobs;
        for (const std::size_t n : {64, 4096, 1000, 65536, 1 << 22}) add_transform<float>(jobs, "fft", {n});
        const std::size_t searched = jobs.size();
        for (const std::size_t n : {256, 1024, 8192, 1 << 20, 1009}) add_transform<float>(jobs, "fft", {n});
        add_transform<float>(jobs, "fft", {1024, 1024});
        if (ctx_.device().has_fp64()) {
            for (const std::size_t n : {1024, 65536}) add_transform<double>(jobs, "double fft", {n});
        }
        const std::size_t n = std::min<std::size_t>(1024, points());
        const vx::fft_options rows = {.shape = {points() / n, n}, .axes = {1}};
        const auto round_trip = [rows](auto& x, auto& y, auto& z) {
            z = vx::ifft(vx::fft(x, rows) * y, rows);
        };
        jobs.push_back(job<std::complex<float>>("convolution of " + std::to_string(n), points(), round_trip));
        const auto spectra = [rows, count = points() / n * (n / 2 + 1)](auto& x, auto&, auto& z) {
            z.slice(0, count) = abs(vx::rfft(x, rows));
        };
        jobs.push_back(job<float>("abs(rfft) of " + std::to_string(n), points(), spectra));
        jobs.push_back(job<std::complex<float>>("one fft", n, forward({})));
        for (std::size_t k = searched; k < jobs.size(); ++k) jobs[k].is_guard = true;
        return jobs;
    }

    std::vector<library_job> products() {
        const std::size_t side = std::size_t{1} << (std::bit_width(size_) / 2 - 1);
        // Complex products have no tensor cores, so they show the portable kernel on every device.
        std::vector<library_job> jobs = {
            product<float>("matmul", side / 2), product<std::complex<float>>("complex matmul", side / 4),
            guard(product<float>("matmul", side / 4 + 1)), guard(product<float>("matmul", side / 16))};
        if (ctx_.device().has_fp64()) jobs.push_back(guard(product<double>("double matmul", side / 2)));
        return jobs;
    }

private:
    static constexpr std::size_t middle_size = 1 << 16;

    static library_job guard(library_job made) {
        made.is_guard = true;
        return made;
    }

    struct forward {
        explicit forward(vx::fft_options given) : options(std::move(given)) {}

        template <class Vector>
        void operator()(const Vector& x, const Vector&, Vector& z) const {
            z = vx::fft(x, options);
        }

        vx::fft_options options;
    };

    /// From what memory bounds, through what the caches hold, to what the launch bounds.
    std::vector<std::size_t> sizes() const {
        std::vector<std::size_t> all = {size_, size_ / 16};
        for (const std::size_t n : {middle_size, std::size_t{1024}}) {
            if (n < all.back()) all.push_back(n);
        }
        return all;
    }

    std::size_t points() const { return size_ / 4; }

    template <class Real>
    void add_transform(std::vector<library_job>& jobs, std::string name,
                       const std::vector<std::size_t>& shape) {
        vx::fft_options options = {.shape = {points()}};
        for (const std::size_t length : shape) {
            name += (options.axes.empty() ? " of " : " x ") + std::to_string(length);
            options.axes.push_back(static_cast<int>(options.shape.size()));
            options.shape.push_back(length);
            options.shape[0] /= length;
        }
        const std::size_t count = vx::detail::product_of({options.shape.begin(), options.shape.end()});
        if (count > 0) jobs.push_back(job<std::complex<Real>>(name, count, forward(options)));
    }

    template <class T>
    library_job product(const std::string& name, std::size_t side) {
        return job<T>(name + " of " + std::to_string(side), side * side, [side](auto& x, auto& y, auto& z) {
            vx::reshape(z, {side, side}) =
                vx::matmul(vx::reshape(x, {side, side}), vx::reshape(y, {side, side}));
        });
    }

    /// Jobs of one size share their three buffers, which hold random values from their first use on.
    template <class Real>
    vx::vector<Real>& operand(std::size_t count, unsigned which) {
        auto& made = std::get<operand_map<Real>>(operands_)[{count, which}];
        if (!made.empty()) return made;
        // Drawing every value would take seconds. The period is a prime, so no stride of a kernel meets it.
        const std::vector<Real> period = random_samples<Real>(65521, which + 1);
        std::vector<Real> values;
        values.reserve(count + period.size());
        while (values.size() < count) values.insert(values.end(), period.begin(), period.end());
        return made = vx::vector<Real>(ctx_, std::span<const Real>(values).first(count));
    }

    template <class T, class Statement>
    library_job job(const std::string& name, std::size_t n, const Statement& statement) {
        using Real = decltype(std::real(T()));
        const std::size_t count = n * sizeof(T) / sizeof(Real);
        const auto bind = [=, this](const vx::context& ctx) {
            const auto share = [&](unsigned which) {
                return std::make_shared<vx::vector<T>>(ctx, operand<Real>(count, which).buffer());
            };
            return [statement, x = share(0), y = share(1), z = share(2)]() -> double {
                if constexpr (std::is_void_v<decltype(statement(*x, *y, *z))>) {
                    statement(*x, *y, *z);
                    return 0;
                } else {
                    return statement(*x, *y, *z);
                }
            };
        };
        return {name + " (" + std::to_string(n) + ")", bind, difference_in<Real>(count)};
    }

    template <class Real>
    decltype(library_job::difference) difference_in(std::size_t count) {
        return [=, this](const std::function<double()>& first, const std::function<double()>& second) {
            vx::vector<Real>& output = operand<Real>(count, 2);
            output = operand<Real>(count, 1);
            const double expected = first();
            const vx::vector<Real> kept = output;
            output = operand<Real>(count, 1);
            const double got = second();
            if (got != expected) return std::abs(got / expected - 1);
            return static_cast<double>(vx::max(abs(output - kept)) / vx::max(abs(kept)));
        };
    }

    template <class Real>
    using operand_map = std::map<std::pair<std::size_t, unsigned>, vx::vector<Real>>;

    vx::context ctx_;
    std::size_t size_;
    std::tuple<operand_map<float>, operand_map<double>> operands_;
};

}  // namespace tools
