#pragma once

// All communication, and the protocol by which an error on one rank reaches the others.
//
// Every call that communicates starts with a round: an all-gather of one fixed-size ballot from each rank.
// Since all rounds look alike to MPI, a rank that has failed, refused a statement or left can answer
// whichever call the others make next. Data moves only after a round in which every rank was ready.

#include <algorithm>
#include <cstring>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include <mpi.h>

#include <vexlite/codegen/function_syntax.hpp>
#include <vexlite/codegen/text.hpp>
#include <vexlite/errors.hpp>
#include <vexlite/mpi/failure.hpp>
#include <vexlite/mpi/thread_rule.hpp>

namespace vexlite::mpi {

/// What one rank has sent so far.
struct traffic {
    /// All-gathers of 256 bytes from each rank, one at the start of every exchange.
    std::uint64_t collectives = 0;
    /// Messages to other ranks, and the bytes in them.
    std::uint64_t messages = 0;
    std::uint64_t bytes = 0;
};

}  // namespace vexlite::mpi

namespace vexlite::detail::ranks {

/// What a rank is about to do. All must agree on it.
struct purpose {
    /// A hash of the operation and its settings.
    std::uint64_t operation = 0;
    std::uint64_t size = 0;
};

inline constexpr std::size_t payload_bytes = 232;
using payload = std::array<char, payload_bytes>;

/// Ranks that are `ready` or have `failed` wait for the round; the others have gone on without waiting.
enum class standing : std::uint8_t { ready, failed, refused, left };

struct ballot {
    purpose intent = {};
    standing state = standing::ready;
    error_kind kind = error_kind::other;
    std::array<char, 6> padding = {};
    payload data = {};
};

/// Bytes to send to one rank, or room for those that it sends.
struct message {
    int rank;
    void* data;
    std::uint64_t bytes;
    /// It may be several runs of that length, which start `stride` bytes apart. Both sides count them alike.
    std::uint64_t runs = 1, stride = bytes;
};

inline std::string mpi_error_text(int status) {
    std::array<char, MPI_MAX_ERROR_STRING> text = {};
    int length = 0;
    MPI_Error_string(status, text.data(), &length);
    return text.data();
}

inline void check_mpi(int status) {
    if (status != MPI_SUCCESS)
        throw execution_error(
            concat("vexlite: MPI failed (", mpi_error_text(status), "); end the job with MPI_Abort"));
}

class channel {
public:
    /// MPI counts in `int`, so longer messages go in pieces.
    static constexpr std::uint64_t max_piece_bytes = std::uint64_t{1} << 30;

    /// Dropping the last handle tells the other ranks, and does not wait for them.
    static std::shared_ptr<channel> open(MPI_Comm users) {
        check_usable(users);

        // MPI will call `close_all`, and a module with a live thread-local object is not unloaded.
        [[maybe_unused]] static thread_local const std::string pin(64, ' ');
        const std::shared_ptr<channel> opened(new channel(users));
        opened->free_dropped_twins();
        registry& all = the_registry();
        const std::lock_guard lock(all.mutex);
        if (!std::exchange(all.watches_finalize, true)) {
            // MPI_Finalize starts by deleting the attributes of MPI_COMM_SELF, while MPI still works.
            int key = MPI_KEYVAL_INVALID;
            check_mpi(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, &close_all, &key, nullptr));
            check_mpi(MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr));
            check_mpi(MPI_Comm_free_keyval(&key));
        }

        all.channels.push_back(opened);
        return {opened.get(), [opened](channel*) {
                    const std::lock_guard held(the_registry().mutex);
                    opened->is_dropped_ = true;
                    if (opened->threads_.is_safe_here()) opened->try_leave();
                }};
    }

    int rank() const { return rank_; }
    int size() const { return static_cast<int>(ballots_.size()); }
    const mpi::traffic& sent() const { return sent_; }

    /// This rank's number among those on its machine.
    int rank_on_machine() const {
        MPI_Comm machine = MPI_COMM_NULL;
        int number = 0;
        check_mpi(MPI_Comm_split_type(communicator_, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &machine));
        check_mpi(MPI_Comm_rank(machine, &number));
        check_mpi(MPI_Comm_free(&machine));
        return number;
    }

    /// Returns every rank's ballot, or throws the same error on all: that of the first rank with a `trouble`.
    std::span<const ballot> agree(const purpose& intent, const payload& data,
                                  std::optional<failure> trouble) {
        if (communicator_ != MPI_COMM_NULL) threads_.enter();
        await_notice();
        if (breach_) breach_->raise();
        post({intent,
              trouble ? standing::failed : standing::ready,
              trouble ? trouble->kind : error_kind{},
              {},
              data});
        check_mpi(MPI_Wait(&round_, MPI_STATUS_IGNORE));
        look_for_breach();
        if (breach_) breach_->raise();
        for (int each = 0; each < size(); ++each) {
            if (ballots_[each].state == standing::failed) share_failure(each, trouble.value_or(failure{}));
        }
        for (int each = 1; each < size(); ++each) check_same_purpose(each);
        return ballots_;
    }

    /// Tells the others, without waiting, that this rank throws from a call that does not communicate.
    void announce(const failure& refusal) {
        if (communicator_ == MPI_COMM_NULL) return;
        if (threads_.allows_this_thread()) await_notice();
        if (breach_ || unsent_) return;
        ballot notice = {{text_hash(refusal.cause())}, standing::refused, refusal.kind};
        refusal.cause().copy(notice.data.data(), payload_bytes - 1);
        unsent_ = notice;
        if (threads_.allows_this_thread() && !has_notice_) send_notice();
    }

    /// Messages between one pair of ranks are matched in order.
    void exchange(std::span<const message> sends, std::span<const message> receives) {
        std::vector<MPI_Request> requests;
        const auto start = [&](const message& whole, const auto& call) {
            const std::uint64_t most_runs =
                std::max<std::uint64_t>(max_piece_bytes / std::max<std::uint64_t>(whole.bytes, 1), 1);
            for (std::uint64_t run = 0; run < whole.runs; run += most_runs) {
                for (std::uint64_t at = 0; at < whole.bytes; at += max_piece_bytes) {
                    const auto runs = static_cast<int>(std::min(most_runs, whole.runs - run)),
                               length = static_cast<int>(std::min(max_piece_bytes, whole.bytes - at));
                    const bool has_gaps = runs > 1 && whole.stride != whole.bytes;
                    MPI_Datatype unit = MPI_BYTE;
                    if (has_gaps) {
                        check_mpi(MPI_Type_create_hvector(runs, length, static_cast<MPI_Aint>(whole.stride),
                                                          MPI_BYTE, &unit));
                        check_mpi(MPI_Type_commit(&unit));
                    }
                    check_mpi(call(static_cast<char*>(whole.data) + run * whole.stride + at,
                                   has_gaps ? 1 : runs * length, unit, whole.rank, 0, communicator_,
                                   &requests.emplace_back()));
                    // A pending message keeps its type alive.
                    if (has_gaps) check_mpi(MPI_Type_free(&unit));
                }
            }
        };
        for (const message& each : receives) start(each, MPI_Irecv);
        for (const message& each : sends) {
            const std::size_t before = requests.size();
            start(each, MPI_Isend);
            sent_.messages += requests.size() - before;
            sent_.bytes += each.runs * each.bytes;
        }
        check_mpi(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE));
    }

    /// Gives each rank one number, and returns the one that each gave this rank.
    std::vector<std::uint64_t> trade_counts(const std::vector<std::uint64_t>& given) {
        std::vector<std::uint64_t> got(given.size());
        check_mpi(MPI_Alltoall(given.data(), 1, MPI_UINT64_T, got.data(), 1, MPI_UINT64_T, communicator_));
        ++sent_.collectives;
        return got;
    }

private:
    /// MPI has no way to cancel a round, so a channel is kept until its last one has ended.
    struct registry {
        std::mutex mutex;
        std::vector<std::shared_ptr<channel>> channels;
        bool watches_finalize = false;
    };

    /// Never destroyed, because MPI_Finalize may be called by the destructor of a static object.
    static registry& the_registry() {
        static registry& all = *new registry;
        return all;
    }

    static int close_all(MPI_Comm /*self*/, int /*key*/, void* /*value*/, void* /*extra*/) {
        registry& all = the_registry();
        const std::lock_guard lock(all.mutex);
        for (bool is_busy = true; std::exchange(is_busy, false);) {
            for (const auto& each : all.channels) is_busy |= !each->try_leave();
        }
        for (const auto& each : std::exchange(all.channels, {})) MPI_Comm_free(&each->communicator_);
        return MPI_SUCCESS;
    }

    /// MPI_Comm_free is collective, and ranks drop their handles at different times. So it waits until they
    /// are together again: here, for earlier channels of the same ranks that all have finished with.
    void free_dropped_twins() {
        registry& all = the_registry();
        std::vector<std::shared_ptr<channel>> twins;
        std::vector<int> are_finished;
        std::unique_lock lock(all.mutex);
        for (const auto& each : all.channels) {
            int likeness = MPI_UNEQUAL;
            check_mpi(MPI_Comm_compare(communicator_, each->communicator_, &likeness));
            const bool is_finished = each->is_dropped_ && each->try_leave();
            if (likeness != MPI_CONGRUENT) continue;
            twins.push_back(each);
            are_finished.push_back(is_finished ? 1 : 0);
        }
        lock.unlock();
        if (twins.empty()) return;
        check_mpi(MPI_Allreduce(MPI_IN_PLACE, are_finished.data(), static_cast<int>(twins.size()), MPI_INT,
                                MPI_MIN, communicator_));
        for (std::size_t k = 0; k < twins.size(); ++k) {
            if (are_finished[k] == 0) continue;
            lock.lock();
            std::erase(all.channels, twins[k]);
            lock.unlock();
            check_mpi(MPI_Comm_free(&twins[k]->communicator_));
        }
    }

    static void check_usable(MPI_Comm users) {
        int has_started = 0;
        int has_ended = 0;
        MPI_Initialized(&has_started);
        MPI_Finalized(&has_ended);
        if (has_started == 0 || has_ended != 0)
            throw argument_error("vexlite: make a vx::mpi::context after MPI_Init and before MPI_Finalize");
        int joins_two_groups = 0;
        if (users != MPI_COMM_NULL) check_mpi(MPI_Comm_test_inter(users, &joins_two_groups));
        if (users == MPI_COMM_NULL || joins_two_groups != 0) {
            throw argument_error("vexlite: the communicator is null or an intercommunicator; give one of a "
                                 "single group, such as MPI_COMM_WORLD");
        }
    }

    explicit channel(MPI_Comm users) {
        int count = 0;
        threads_.enter();
        check_mpi(MPI_Comm_dup(users, &communicator_));
        check_mpi(MPI_Comm_rank(communicator_, &rank_));
        check_mpi(MPI_Comm_size(communicator_, &count));
        ballots_.resize(count);
    }

    int start_round(const ballot& own) noexcept {
        ballots_[rank_] = own;
        if (size() == 1) return MPI_SUCCESS;
        ++sent_.collectives;
        return MPI_Iallgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, ballots_.data(), sizeof own, MPI_BYTE,
                              communicator_, &round_);
    }

    void post(const ballot& own) { check_mpi(start_round(own)); }

    void send_notice() {
        if (!unsent_ || breach_) return;
        post(*unsent_);
        unsent_.reset();
        has_notice_ = true;
    }

    void await_notice() {
        if (!has_notice_) send_notice();
        while (std::exchange(has_notice_, false)) {
            check_mpi(MPI_Wait(&round_, MPI_STATUS_IGNORE));
            look_for_breach();
            send_notice();
        }
    }

    /// Unless all ranks refused alike, they are now at different places in the program. Their later calls
    /// could pair up wrongly and give wrong answers, so there are no more rounds.
    void look_for_breach() {
        const auto refuses_alike = [&](const ballot& each) {
            return each.state == standing::refused && each.intent.operation == ballots_[0].intent.operation;
        };
        if (std::all_of(ballots_.begin(), ballots_.end(), refuses_alike)) return;
        // A refusal says more than the leaving that it may have caused.
        for (const standing state : {standing::refused, standing::left}) {
            for (int each = 0; each < size() && !breach_; ++each) {
                const ballot& gone = ballots_[each];
                if (gone.state != state) continue;
                const std::string what =
                    state == standing::left
                        ? " ended its context, perhaps after an exception, while others went on"
                        : concat(" refused a call that others did not (", gone.data.data(), ")");
                breach_ = {gone.kind == error_kind::build ? error_kind::execution : gone.kind,
                           {concat("vexlite: rank ", each, what,
                                   ". The ranks are out of step; make a new vx::mpi::context on all")}};
            }
        }
    }

    [[noreturn]] void share_failure(int teller, failure told) {
        const auto share_size = [&](auto& container) {
            std::uint64_t count = std::min<std::uint64_t>(container.size(), max_piece_bytes);
            check_mpi(MPI_Bcast(&count, 1, MPI_UINT64_T, teller, communicator_));
            container.resize(count);
        };
        share_size(told.texts);
        for (std::string& text : told.texts) {
            share_size(text);
            check_mpi(MPI_Bcast(text.data(), static_cast<int>(text.size()), MPI_CHAR, teller, communicator_));
        }
        told.kind = ballots_[teller].kind;
        told.texts[0] = concat("vexlite: on rank ", teller, ": ", told.cause());
        told.raise();
    }

    void check_same_purpose(int other) const {
        const purpose& first = ballots_[0].intent;
        const purpose& second = ballots_[other].intent;
        if (first.size != second.size) {
            throw size_error(concat("vexlite: one call has the size ", first.size, " on rank 0 and ",
                                    second.size, " on rank ", other,
                                    "; all ranks must make the same calls, with global sizes"));
        }
        if (first.operation != second.operation) {
            throw argument_error(concat("vexlite: ranks 0 and ", other,
                                        " make different calls, or one with different types or options; all "
                                        "ranks must make the same calls in the same order"));
        }
    }

    /// Goes as far as it can without waiting: ends an open round, then says that this rank leaves.
    bool try_leave() noexcept {
        while (communicator_ != MPI_COMM_NULL) {
            int has_ended = 0;
            if (MPI_Test(&round_, &has_ended, MPI_STATUS_IGNORE) == MPI_SUCCESS && has_ended == 0)
                return false;
            if (std::exchange(has_notice_, false)) look_for_breach();
            if (breach_) break;
            start_round({.state = standing::left, .kind = error_kind::execution});
            breach_ = {error_kind::argument, {"vexlite: a vx::mpi::context is used after MPI_Finalize"}};
        }
        return true;
    }

    thread_rule threads_;
    MPI_Comm communicator_ = MPI_COMM_NULL;
    MPI_Request round_ = MPI_REQUEST_NULL;
    int rank_ = 0;
    std::vector<ballot> ballots_;
    /// Whether the open round is one that this rank did not wait for.
    bool has_notice_ = false;
    /// One that came up on a thread which may not call MPI.
    std::optional<ballot> unsent_;
    /// Guarded by the registry's mutex.
    bool is_dropped_ = false;
    /// Why there can be no more rounds.
    std::optional<failure> breach_;
    mpi::traffic sent_;
};

}  // namespace vexlite::detail::ranks
