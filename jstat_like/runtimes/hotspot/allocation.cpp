#include "jstat_like/runtimes/hotspot/allocation.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "perfdata/format/hotspot_names.hpp"
#include "perfdata/reader/decode.hpp"

namespace pdstat::hotspot {
namespace {

constexpr std::size_t most_java_threads = 65536;
/// More than a thread has allocated in years, and few enough to add up.
constexpr Address most_allocated = Address{1} << 60;

std::vector<Address> list_java_threads(const perfdata::finder::Memory& memory, const VmFields& field) {
    std::vector<Address> threads;
    if (const auto list_at = field("ThreadsSMRSupport::_java_thread_list")) {
        const Place list = Place{memory, list_at}.pointee();
        const auto items = (list + field("ThreadsList::_threads")).pointee().address();
        const std::uint32_t count = (list + field("ThreadsList::_length")).get<std::uint32_t>().value_or(0);
        threads.resize(items && count <= most_java_threads ? count : 0);
        const std::span bytes{reinterpret_cast<char*>(threads.data()), threads.size() * sizeof(Address)};
        threads.resize(memory.read(items.value_or(0), bytes).size() / sizeof(Address));
        // The JVM replaces the list, and frees the old one, whenever a thread starts or ends.
        return Place{memory, list_at}.pointee().address() == list.address() ? threads
                                                                            : std::vector<Address>{};
    }
    Place thread = Place{memory, field("Threads::_thread_list")}.pointee();
    while (const auto address = threads.size() < most_java_threads ? thread.address() : std::nullopt) {
        threads.push_back(*address);
        thread = (thread + field("JavaThread::_next")).pointee();
    }
    return threads;
}

/// What each thread has allocated: its total of full buffers and large objects, and the used part of its
/// buffer. Empty on failure.
std::vector<Bytes> read_thread_counts(const ProcessMemory& process, const VmFields& field,
                                      const std::vector<Address>& threads) {
    const auto buffer_at = field("Thread::_tlab");
    const auto total_at = field("Thread::_allocated_bytes");
    const auto start_at = field("ThreadLocalAllocBuffer::_start");
    const auto top_at = field("ThreadLocalAllocBuffer::_top");
    constexpr Address most_bytes = 512;
    if (!buffer_at || !total_at || !start_at || !top_at) {
        return {};
    }
    // The fields are neighbours, so one copy reads them at almost the same moment.
    const Address last = std::max({*total_at - *buffer_at, *start_at, *top_at});
    if (last > most_bytes) {
        return {};
    }
    const std::size_t width = last + sizeof(Address);
    std::vector<char> copies(threads.size() * width);
    std::vector<ProcessMemory::Piece> pieces;
    pieces.reserve(threads.size());
    for (const Address thread : threads) {
        pieces.push_back({thread + *buffer_at, std::span{copies}.subspan(pieces.size() * width, width)});
    }
    if (!process.gather(pieces)) {
        return {};
    }
    std::vector<Bytes> counts;
    for (const ProcessMemory::Piece& piece : pieces) {
        const auto word = [&](Address offset) { return perfdata::reader::load<Address>(piece.into, offset); };
        constexpr Address largest_buffer = Address{1} << 32;
        const Address in_buffer = word(*top_at) - word(*start_at);
        const Address count = word(*total_at - *buffer_at) + (in_buffer < largest_buffer ? in_buffer : 0);
        counts.push_back(count < most_allocated ? static_cast<Bytes>(count) : 0);
    }
    return counts;
}

}  // namespace

std::optional<Allocation> ThreadAllocation::read(const ProcessMemory& process, const VmFields& field,
                                                 const Counters& counters) {
    const perfdata::finder::Memory memory = process.memory();
    std::vector<Address> threads;
    std::vector<Bytes> counts;
    // A thread that ended meanwhile has been freed, so its count is whatever lies there now.
    for (int attempt = 0; attempt < 3 && counts.empty(); ++attempt) {
        threads = list_java_threads(memory, field);
        counts = read_thread_counts(process, field, threads);
        const std::vector<Address> after = counts.empty() ? threads : list_java_threads(memory, field);
        counts.resize(after == threads ? counts.size() : 0);
    }
    if (counts.empty() && !total_) {
        return std::nullopt;
    }
    Tally<Bytes> total = total_.value_or(Tally<Bytes>{});
    const std::int64_t ended = counters.amount(perfdata::names::started_threads).value_or(0) -
                               counters.amount(perfdata::names::live_threads).value_or(0);
    const bool some_have_ended = ended != std::exchange(ended_threads_, ended).value_or(0);
    total.gaps += some_have_ended || counts.empty() ? 1 : 0;
    std::unordered_map<Address, Bytes> counted;
    counted.reserve(counts.size());
    for (std::size_t at = 0; at < counts.size(); ++at) {
        const auto known = counted_.find(threads[at]);
        Bytes before = known != counted_.end() ? known->second : 0;
        // A count dips a little while the thread replaces its buffer. If it has halved, it belongs to a new
        // thread that has the address of one that ended.
        before = some_have_ended && counts[at] < before / 2 ? 0 : before;
        counted[threads[at]] = std::max(counts[at], before);
        total.value =
            plus_any<Bytes>(total.value, std::max<Bytes>(counts[at] - before, 0)).value_or(total.value);
    }
    if (!counts.empty()) {
        counted_ = std::move(counted);
    }
    total_ = total;
    return Allocation{total};
}

void BufferAllocation::update(const Counters& counters, const StopClocks& clocks, const NewPauses& ended,
                              const Look& look) {
    std::array period{counters.size(perfdata::names::buffers_allocated).value_or(0), std::int64_t{0}};
    for (const std::string_view name : perfdata::names::buffers_wasted) {
        period[1] += counters.size(name).value_or(0);
    }
    // Each pause sets the counters to what was allocated since the pause before, or leaves them alone if
    // nothing was. So equal values usually mean that the period has been counted. After a collection that a
    // full eden set off, they are new all the same.
    const bool eden_was_full =
        ended.latest == young_collector && (ended.pauses.back().cause == "Allocation Failure" ||
                                            ended.pauses.back().cause == "G1 Evacuation Pause");
    if (clocks.pause_began() || !look.uptime || period[0] == 0 ||
        (period == counted_period_ && !eden_was_full)) {
        return;
    }
    counted_period_ = period;
    Seconds last_pause{};
    for (const auto& collector : clocks.collectors) {
        last_pause = collector ? std::max(last_pause, collector->last_entry) : last_pause;
    }
    constexpr Bytes word_bytes = 8;
    const Tally<Bytes> before = total_ ? total_->bytes : Tally<Bytes>{};
    const Bytes grown = std::max<Bytes>(period[0] - period[1], 0) * word_bytes;
    // Without counters of pauses, this look is the nearest moment that is known.
    const Seconds ago = last_pause > Seconds{} ? std::max(clocks.now - last_pause, Seconds{}) : Seconds{};
    total_ = {{plus_any<Bytes>(before.value, grown).value_or(before.value), before.gaps + 1},
              *look.uptime - ago};
}

}  // namespace pdstat::hotspot
