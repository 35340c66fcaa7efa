// Prices two call options by Monte Carlo, and checks them against their closed forms. The random numbers are
// made inside the sums, and never stored.

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <string>

#include <CLI/CLI.hpp>
#include <vexlite.hpp>

namespace vx = vexlite;

namespace {

struct market {
    double spot = 100;
    double strike = 105;
    double rate = 0.03;
    double volatility = 0.25;
    double years = 1;
    std::size_t dates = 12;
    std::size_t paths = 1 << 20;
    std::size_t seed = 1;

    /// The logarithm of the price moves by `drift() * t + volatility * W(t)`.
    double drift() const { return rate - volatility * volatility / 2; }
    double discount() const { return std::exp(-rate * years); }
};

template <vx::device_value E>
double simulated_price(const market& m, const E& log_growth) {
    return m.discount() * vx::mean(max(m.spot * exp(log_growth) - m.strike, 0));
}

/// Pays what the final price exceeds the strike by.
double european_call(const vx::context& ctx, const market& m) {
    const auto shock = vx::random::normal<float>(m.seed, vx::element_index(ctx, m.paths));
    return simulated_price(m, m.drift() * m.years + m.volatility * std::sqrt(m.years) * shock);
}

/// The same for the geometric mean of the prices on evenly spaced dates. Each path is a row of moves, and a
/// move counts in the mean once for every date from its own on.
double asian_call(const vx::context& ctx, const market& m) {
    const double interval = m.years / m.dates;
    const auto shock = vx::random::normal<float>(m.seed + 1, vx::element_index(ctx, m.paths * m.dates));
    const auto move = m.drift() * interval + m.volatility * std::sqrt(interval) * shock;
    const auto share = 1 - vx::cast<float>(vx::element_index(m.dates)) / m.dates;
    return simulated_price(
        m, vx::sum(move * vx::tile(share, m.paths), {.shape = {m.paths, m.dates}, .axes = {1}}));
}

/// Both options pay on a lognormal value, so the moments of their payoffs have Black and Scholes's form.
bool check_price(const std::string& name, double price, const market& m, double dates) {
    const double mean = std::log(m.spot) + m.drift() * m.years * (dates + 1) / (2 * dates);
    const double deviation = m.volatility * std::sqrt(m.years * (dates + 1) * (2 * dates + 1) / 6) / dates;
    // The expectation of the value's power, counted only above the strike.
    const auto moment = [&](int power) {
        const double reach = (mean - std::log(m.strike)) / deviation + power * deviation;
        return std::exp(power * (mean + power * deviation * deviation / 2)) *
               std::erfc(-reach / std::numbers::sqrt2) / 2;
    };
    const double payoff = moment(1) - m.strike * moment(0);
    const double squared = moment(2) - m.strike * (moment(1) + payoff);
    const double standard_error =
        m.discount() * std::sqrt(std::max(squared - payoff * payoff, 0.0) / m.paths);
    const double exact = m.discount() * payoff;
    std::printf("%s call: %.4f +- %.4f; closed form %.4f\n", name.c_str(), price, standard_error, exact);
    // The second term allows for floats, and for a lone path that reaches a distant strike.
    return std::abs(price - exact) <= 5 * standard_error + m.spot * (1e-6 + 1.0 / m.paths);
}

bool price_and_check(const market& m) {
    const vx::context ctx;
    std::printf("%zu paths on %s\n", m.paths, ctx.device().name().c_str());
    return check_price("European", european_call(ctx, m), m, 1) &&
           check_price("Asian", asian_call(ctx, m), m, m.dates);
}

}  // namespace

int main(int argc, char** argv) {
    market m;
    CLI::App app("Prices a European and an Asian call by Monte Carlo, and checks them.");
    app.option_defaults()->always_capture_default();
    app.add_option("--spot", m.spot, "Today's price of the asset")->check(CLI::Range(1e-3, 1e9));
    app.add_option("--strike", m.strike, "The price at which the option buys it")
        ->check(CLI::Range(1e-3, 1e9));
    app.add_option("--rate", m.rate, "Yearly interest, compounded continuously")
        ->check(CLI::Range(-0.1, 0.3));
    app.add_option("--volatility", m.volatility, "Yearly standard deviation of the logarithm of the price")
        ->check(CLI::Range(1e-3, 1.0));
    app.add_option("--years", m.years, "Time to expiry")->check(CLI::Range(1e-3, 10.0));
    app.add_option("--dates", m.dates, "Dates over which the Asian option averages")
        ->check(CLI::Range(1, 4096));
    app.add_option("--paths", m.paths, "Paths to simulate")->check(CLI::Range(1000, 1 << 28));
    app.add_option("--seed", m.seed, "Seed of the random numbers")->check(CLI::Range(0, INT_MAX));
    try {
        app.parse(argc, argv);
        return price_and_check(m) ? 0 : 1;
    } catch (const CLI::ParseError& mistake) {
        return app.exit(mistake) == 0 ? 0 : 2;
    } catch (const std::exception& failure) {
        std::fprintf(stderr, "%s\n", failure.what());
        return 1;
    }
}
