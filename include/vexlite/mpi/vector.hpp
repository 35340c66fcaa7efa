#pragma once

#include <iterator>
#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include <vexlite/mpi/context.hpp>
#include <vexlite/mpi/statement.hpp>
#include <vexlite/mpi/terminals.hpp>

namespace vexlite {

/// A base through which argument-dependent lookup finds the operators and functions of this namespace.
struct distributed_operand {};

/// The global positions 0 to `size` - 1, spread over the ranks.
inline expression_of<detail::ranks::global_position> element_index(const mpi::context& world,
                                                                   std::size_t size) {
    return detail::as_expression(detail::ranks::global_position{
        {}, world_of(world), detail::checked_count(size, "the size of element_index")});
}

}  // namespace vexlite

namespace vexlite::mpi {

// So that generic code finds it through the context's type.
using vexlite::element_index;  // NOLINT(misc-unused-using-decls)

/// An array of which each rank holds one block in its device's memory. All ranks make the same calls.
template <element T>
class vector : public distributed_operand, public detail::compound_assignments<vector<T>> {
    using share = detail::ranks::share<T>;

public:
    using value_type = T;
    using size_type = std::size_t;

    /// Empty, and without a context until it is assigned.
    vector() = default;

    explicit vector(const mpi::context& world, size_type size = 0, const T& value = T()) {
        construct(world, size,
                  [&](const block& own) { return vexlite::vector<T>(world.local(), own.size, value); });
    }

    /// Every rank has all of `values`, and keeps its block of them. See also `scatter`.
    template <host_range<T> Range>
    vector(const mpi::context& world, const Range& values) {
        const std::span<const T> all = values;
        construct(world, all.size(), [&](const block& own) {
            return vexlite::vector<T>(world.local(), all.subspan(own.offset, own.size));
        });
    }

    vector(const mpi::context& world, std::initializer_list<T> values)
        : vector(world, std::span<const T>(values.begin(), values.size())) {}

    template <device_value Source>
    vector(const Source& source) {
        adopt(source);
    }

    template <device_value Source>
    vector(const mpi::context& world, const Source& source)
        : held_(detail::make_handle<share>(world_of(world), 0)) {
        adopt(source);
        world_of(world)->insist([&] {
            if (context() != world)
                throw argument_error("vexlite: a vector is given one context and an expression of another");
        });
    }

    vector(const vector& other) { *this = other; }
    vector(vector&& other) noexcept = default;
    ~vector() = default;

    vector& operator=(const vector& source) {
        if (this != &source) detail::assign(std::tie(*this), source);
        return *this;
    }

    vector& operator=(vector&& source) noexcept = default;

    template <detail::assignable_from Source>
    vector& operator=(const Source& source) {
        detail::assign(std::tie(*this), source);
        return *this;
    }

    /// Of all ranks together.
    size_type size() const noexcept { return held_ ? held_->size : 0; }
    bool empty() const noexcept { return size() == 0; }

    /// The global position of this rank's first element.
    size_type offset() const noexcept { return held_ ? held_->own.offset : 0; }

    /// This rank's block, for any use that keeps its size. Throws on this rank alone if it was lost.
    vexlite::vector<T>& local() { return intact().local; }
    const vexlite::vector<T>& local() const { return intact().local; }

    mpi::context context() const { return mpi::context(checked_share().owner); }

    void swap(vector& other) noexcept { held_.swap(other.held_); }
    friend void swap(vector& a, vector& b) noexcept { a.swap(b); }

    /// All elements, on every rank. See also `gather`.
    std::vector<T> to_host() const { return gathered(every_rank); }

    /// One element, on every rank.
    read_only_copy<T> at(size_type index) const {
        share& own = checked_share();
        T value = {};
        own.owner->attempt([&] {
            if (index >= size()) {
                throw size_error(detail::concat("vexlite: index ", index, " is outside a vector of ", size(),
                                                " elements"));
            }
            own.check_readable();
            if (index >= own.own.offset && index < own.own.end())
                value = own.local.at(index - own.own.offset);
        });
        using namespace detail::ranks;
        const auto ballots =
            own.owner->agree(purpose_of(size(), "at", detail::stored_type<T>, index), payload_of(value));
        return read_payload<T>(ballots[holder_of(own.owner->blocks().of_all(size()), index)]);
    }

    // For the library's own layers.
    detail::ranks::vector_terminal<T> terminal() const { return {{}, held_}; }
    detail::handle<share>& held() { return held_; }
    void bind_target(detail::binding& to) { terminal().bind(to); }

private:
    static constexpr int every_rank = -1;

    template <element U>
    friend std::vector<U> gather(const vector<U>& x, int root);

    template <device_value Source>
    void adopt(const Source& source) {
        *this = source;
        if constexpr (detail::ranks::supported<expression_of<Source>>) {
            if (empty() && detail::ranks::measure(detail::as_expression(source)) == detail::unsized)
                detail::throw_unsized();
        }
    }

    template <class MakeLocal>
    void construct(const mpi::context& world, size_type size, const MakeLocal& make_local) {
        detail::ranks::world& ranks = *world_of(world);
        ranks.attempt([&] {
            held_ = detail::make_handle<share>(world_of(world),
                                               detail::checked_count(size, "the size of a vector"));
            held_->local = make_local(held_->own);
            held_->is_lost = false;
        });
        ranks.agree(detail::ranks::purpose_of(size, "vector", detail::stored_type<T>));
    }

    share& checked_share() const {
        if (!held_)
            throw argument_error(
                "vexlite: this vector has no context yet; construct it with one, or assign it");
        return *held_;
    }

    share& intact() const {
        share& own = checked_share();
        detail::ranks::insist_not_lost(*own.owner, own.is_lost);
        return own;
    }

    std::vector<T> gathered(int root) const {
        if (!held_) return {};
        detail::ranks::world& ranks = *held_->owner;
        const bool receives = root == every_rank || root == ranks.rank();
        std::vector<detail::addressable<T>> values;
        std::span<T> own;
        ranks.attempt([&] {
            held_->check_readable();
            values.resize(receives ? size() : held_->own.size);
            own = {reinterpret_cast<T*>(values.data()) + (receives ? offset() : 0), held_->own.size};
            vexlite::copy(held_->local, own);
        });
        ranks.agree(detail::ranks::purpose_of(size(), "gather", detail::stored_type<T>, root));
        std::vector<detail::ranks::message> sends;
        std::vector<detail::ranks::message> incoming;
        for (int other = 0; other < ranks.size(); ++other) {
            if (other == ranks.rank()) continue;
            const block theirs = ranks.blocks().of(size(), other);
            if (root == every_rank || root == other) sends.push_back({other, own.data(), own.size_bytes()});
            if (receives) incoming.push_back({other, values.data() + theirs.offset, theirs.size * sizeof(T)});
        }
        ranks.link().exchange(sends, incoming);
        if (!receives) return {};
        return detail::with_elements<T>(std::move(values));
    }

    detail::handle<share> held_;
};

template <device_value Source>
vector(const Source&) -> vector<value_type_t<Source>>;

template <device_value Source>
vector(const context&, const Source&) -> vector<value_type_t<Source>>;

template <class Range>
requires(!device_value<Range>) vector(const context&, const Range& values)
->vector<std::remove_cvref_t<decltype(*std::data(values))>>;

/// All elements on `root`, and none on the other ranks.
template <element T>
std::vector<T> gather(const vector<T>& x, int root) {
    if (x.held_) x.held_->owner->insist_together([&] { x.context().check_rank(root); });
    return x.gathered(root);
}

/// Spreads the `values` of `root` over the ranks. Those of the other ranks are ignored.
template <class Range, element T = std::remove_cvref_t<decltype(*std::data(std::declval<const Range&>()))>>
requires host_range<Range, T> vector<T> scatter(const context& world, const Range& values, int root) {
    using namespace detail::ranks;
    detail::ranks::world& ranks = *world_of(world);
    const std::span<const T> all = values;
    ranks.attempt([&] { world.check_rank(root); });
    const auto size =
        read_payload<std::size_t>(ranks.agree(purpose_of(0, "scatter", root), payload_of(all.size()))[root]);

    const bool is_root = root == ranks.rank();
    std::vector<T> received;
    ranks.attempt([&] { received.resize(is_root ? 0 : ranks.own_block(size).size); });
    vector<T> x(world, size);
    std::vector<message> sends;
    for (int other = 0; is_root && other < ranks.size(); ++other) {
        const block theirs = ranks.blocks().of(size, other);
        if (other != root)
            sends.push_back({other, const_cast<T*>(all.data() + theirs.offset), theirs.size * sizeof(T)});
    }
    const message from_root = {root, received.data(), received.size() * sizeof(T)};
    ranks.link().exchange(sends, {&from_root, 1});
    ranks.attempt([&] {
        vexlite::copy(is_root ? all.subspan(x.offset(), x.local().size()) : std::span<const T>(received),
                      x.local());
    });
    x.held()->is_lost = ranks.has_failed();
    return x;
}

}  // namespace vexlite::mpi

namespace vexlite {

// These say why they do not compile, where the general templates would only fail to match.

template <element T>
void sort(mpi::vector<T>& keys) {
    keys.terminal().refuse();
}

template <element T, class Values>
void sort_by_key(mpi::vector<T>& keys, Values&& /*values*/) {
    keys.terminal().refuse();
}

template <device_value E, element T>
void inclusive_scan(const E& /*e*/, mpi::vector<T>& out) {
    out.terminal().refuse();
}

template <device_value E, element T>
void exclusive_scan(const E& /*e*/, mpi::vector<T>& out, const std::type_identity_t<T>& /*init*/ = {}) {
    out.terminal().refuse();
}

}  // namespace vexlite
