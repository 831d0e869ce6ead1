#include "jstat_like/runtimes/dotnet/gc_addresses.hpp"

#include <algorithm>
#include <span>

#include "jstat_like/runtimes/dotnet/interpreter.hpp"

namespace pdstat::dotnet {
namespace {

/// Places in the table of methods of IGCHeap.
enum Method : std::uint8_t {
    get_memory_info = 12,
    collection_count = 23,
    get_total_allocated_bytes = 27,
    get_max_generation = 29,
    is_gc_in_progress = 38,
    get_total_pause_duration = 79,
    get_total_pause_duration_in_6 = 81,
};

/// The outputs of GetMemoryInfo that we check, and the kinds of collection that it can be asked about.
enum Output : std::uint8_t {
    limit_output = 1,
    heap_size_output = 3,
    heap_free_output = 4,
    committed_output = 5,
    number_output = 9,
    generation_output = 10,
    pools_output = 14,
    pauses_output = 15,
    output_count = 16,
};
enum class Asked : std::uint8_t { any, ephemeral, full_blocking, background };

/// How many globals are searched. The heap object is among the first 60.
constexpr std::uint64_t most_globals = 200;
/// A module's methods lie this close to its tables of them.
constexpr std::uint64_t largest_module = std::uint64_t{256} << 20;
/// A getter is interpreted as if a cell held this value, to see whether it returns that cell.
constexpr std::uint64_t marker = 0x1234'5679;
constexpr std::uint64_t ticks_per_microsecond = 10;

/// Where GetMemoryInfo is told to write an output. Each takes a word, but for the last two, which are arrays.
constexpr std::uint64_t output_address(std::uint64_t output) {
    return Scratch::outputs + output * 8 + (output == pauses_output ? sizeof(GcRecord::pools) : 0);
}

/// Thrown when a getter does not behave as we know it to.
struct Unfamiliar {};

template <typename Value>
Value expected(std::optional<Value> value) {
    if (!value) {
        throw Unfamiliar{};
    }
    return *std::move(value);
}

void expect(bool condition) {
    if (!condition) {
        throw Unfamiliar{};
    }
}

using Supposed = std::vector<CellValue>;

/// Learns the addresses of the collector's variables by interpreting an object's getters and noting what they
/// read. Each address is confirmed by interpreting the getter again as if another value were there.
class HeapObject {
public:
    HeapObject(Interpreter& interpreter, std::uint64_t address)
        : interpreter_{&interpreter}, address_{address}, methods_{interpreter.load({address}).value_or(0)} {}

    /// Turns down all other objects in a few reads.
    [[nodiscard]] bool looks_like_heap() const {
        for (std::uint64_t method = 0; method <= get_total_pause_duration; ++method) {
            if (methods_ == 0 || code_of(method) - methods_ + largest_module > 2 * largest_module) {
                return false;
            }
        }
        const auto outcome = call(get_max_generation, {});
        return outcome && outcome->result(4) == generation_count - 1 && outcome->loads.empty();
    }

    /// Throws Unfamiliar.
    [[nodiscard]] GcAddresses addresses(std::size_t server_heaps) const {
        GcAddresses found{.pause_total = expected(find_pause_total())};
        for (std::uint64_t generation = 0; generation < generation_count; ++generation) {
            found.counts.at(generation) = find_count(generation, false);
        }
        found.background_count = find_count(generation_count - 1, true);
        find_flags(found);
        find_records(found);
        find_limit(found);
        found.allocated = find_allocated(server_heaps);
        const std::uint64_t total = found.pause_total.address;
        if (found.records[ephemeral] == total + 16) {
            found.clocks = {.suspension_start = {total - 16},
                            .collection_end = {total - 8},
                            .collector_start = {total + 8}};
        }
        return found;
    }

private:
    [[nodiscard]] std::uint64_t code_of(std::uint64_t method) const {
        return interpreter_->load({methods_ + method * 8}).value_or(0);
    }

    [[nodiscard]] std::optional<Outcome> call(Method method, std::vector<std::uint64_t> arguments,
                                              const Supposed& supposed = {}) const {
        arguments.insert(arguments.begin(), address_);
        return interpreter_->call(code_of(method), arguments, supposed);
    }

    [[nodiscard]] std::optional<std::uint64_t> result(Method method,
                                                      const std::vector<std::uint64_t>& arguments,
                                                      const Supposed& supposed, std::size_t bytes) const {
        const auto outcome = call(method, arguments, supposed);
        return outcome ? outcome->result(bytes) : std::nullopt;
    }

    [[nodiscard]] std::vector<CellValue> loads(Method method, const std::vector<std::uint64_t>& arguments,
                                               const Supposed& supposed = {}) const {
        auto outcome = call(method, arguments, supposed);
        return outcome ? std::move(outcome->loads) : std::vector<CellValue>{};
    }

    /// The cell that makes a getter return `wanted` when it holds the marker.
    [[nodiscard]] std::optional<Cell> find_returned(Method method,
                                                    const std::vector<std::uint64_t>& arguments,
                                                    std::size_t bytes, std::uint64_t wanted) const {
        for (const CellValue& load : loads(method, arguments)) {
            if (load.cell.bytes >= bytes &&
                result(method, arguments, {{load.cell, marker}}, bytes) == wanted) {
                return load.cell;
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] std::optional<Cell> find_pause_total() const {
        const std::uint64_t ticks = marker * ticks_per_microsecond;
        const auto cell = find_returned(get_total_pause_duration, {}, 8, ticks);
        return cell ? cell : find_returned(get_total_pause_duration_in_6, {}, 8, ticks);
    }

    /// The getter returns only the low half of the word.
    [[nodiscard]] Cell find_count(std::uint64_t generation, bool of_background) const {
        return {expected(find_returned(collection_count, {generation, of_background ? 1U : 0U}, 4, marker))
                    .address};
    }

    /// The getter reads the flag that it returns last. With its argument set, it returns either of two.
    void find_flags(GcAddresses& found) const {
        const auto last_flag = [&](std::uint64_t argument, Supposed supposed) {
            auto cells = loads(is_gc_in_progress, {argument}, supposed);
            std::erase_if(cells, [&](const CellValue& load) {
                return load.cell.bytes > 4 || (!supposed.empty() && load.cell == supposed.front().cell);
            });
            expect(!cells.empty());
            supposed.push_back({cells.back().cell, 0});
            expect(result(is_gc_in_progress, {argument}, supposed, 1) == 0);
            supposed.back().value = 1;
            expect(result(is_gc_in_progress, {argument}, supposed, 1) == 1);
            return supposed.back().cell;
        };
        found.is_suspended = last_flag(0, {});
        found.is_collecting = last_flag(1, {{found.is_suspended, 0}});
    }

    [[nodiscard]] std::optional<Outcome> memory_info(Asked asked, const Supposed& supposed = {}) const {
        std::vector<std::uint64_t> arguments(output_count + 1, static_cast<std::uint64_t>(asked));
        for (std::uint64_t output = 0; output < output_count; ++output) {
            arguments[output] = output_address(output);
        }
        return call(get_memory_info, std::move(arguments), supposed);
    }

    /// Whether GetMemoryInfo reports from a record at this address, with each field where GcRecord has it.
    [[nodiscard]] bool reports_from(std::uint64_t record, Asked asked, Supposed supposed = {}) const {
        struct Field {
            std::size_t offset;
            std::uint64_t output;
            std::size_t bytes = 8;
            std::uint64_t factor = 1;
        };
        constexpr std::size_t last_size = sizeof(GcRecord::pools) - 16;
        constexpr std::array fields{
            Field{offsetof(GcRecord, number), output_address(number_output)},
            Field{offsetof(GcRecord, committed), output_address(committed_output)},
            Field{offsetof(GcRecord, heap_size), output_address(heap_size_output)},
            Field{offsetof(GcRecord, heap_free), output_address(heap_free_output)},
            Field{offsetof(GcRecord, generation), output_address(generation_output), 1},
            Field{offsetof(GcRecord, pools) + last_size, output_address(pools_output) + last_size},
            Field{offsetof(GcRecord, pauses), output_address(pauses_output), 8, ticks_per_microsecond}};
        for (const Field& field : fields) {
            supposed.push_back({{record + field.offset, field.bytes}, marker + field.offset});
        }
        const auto outcome = memory_info(asked, supposed);
        return outcome && std::ranges::all_of(fields, [&](const Field& field) {
                   const std::uint64_t value = (marker + field.offset) * field.factor;
                   return outcome->scratch.get({field.output, field.bytes}) ==
                          (field.bytes == 1 ? value % 256 : value);
               });
    }

    /// The generation is the first single byte that the getter reads of a record.
    [[nodiscard]] std::uint64_t find_record(Asked asked, const Supposed& supposed = {}) const {
        for (const CellValue& load : expected(memory_info(asked, supposed)).loads) {
            const std::uint64_t record = load.cell.address - offsetof(GcRecord, generation);
            if (load.cell.bytes == 1 && reports_from(record, asked, supposed)) {
                return record;
            }
        }
        throw Unfamiliar{};
    }

    /// Background collections use two records in turn. Asked about them, the getter first reads two
    /// variables: whether one is running, and which record it uses. While one runs, it reports from the other
    /// record. The variables come in either order. They are told apart by supposing 2, which selects the
    /// second record only in the variable that is a flag.
    void find_records(GcAddresses& found) const {
        found.records[ephemeral] = find_record(Asked::ephemeral);
        found.records[full_blocking] = find_record(Asked::full_blocking);

        const auto first_loads = expected(memory_info(Asked::background)).loads;
        expect(first_loads.size() >= 2);
        Cell running = first_loads[0].cell;
        Cell turn = first_loads[1].cell;
        const std::uint64_t first = find_record(Asked::background, {{running, 0}, {turn, 0}});
        const std::uint64_t second = first + sizeof(GcRecord);
        if (reports_from(second, Asked::background, {{running, 0}, {turn, 2}})) {
            std::swap(running, turn);
        }
        expect(reports_from(second, Asked::background, {{running, 2}, {turn, 0}}) &&
               reports_from(second, Asked::background, {{running, 0}, {turn, 1}}));
        found.records[first_background] = first;
        found.records[second_background] = second;
        found.background_is_running = running;
        found.background_turn = turn;

        const auto any_loads = expected(memory_info(Asked::any)).loads;
        expect(!any_loads.empty());
        found.background_ended_last = any_loads.front().cell;
        expect(reports_from(first, Asked::any, {{found.background_ended_last, 1}, {running, 0}, {turn, 0}}));
    }

    /// The limit that the getter reports is the hard limit, unless that is zero.
    void find_limit(GcAddresses& found) const {
        const auto source = [&](Supposed supposed) {
            for (const CellValue& load : expected(memory_info(Asked::ephemeral, supposed)).loads) {
                supposed.push_back({load.cell, marker});
                const auto outcome = memory_info(Asked::ephemeral, supposed);
                if (outcome && outcome->scratch.get({output_address(limit_output)}) == marker) {
                    return load.cell;
                }
                supposed.pop_back();
            }
            throw Unfamiliar{};
        };
        found.hard_limit = source({});
        found.physical_memory = source({{found.hard_limit, 0}});
        const auto with_both =
            memory_info(Asked::ephemeral, {{found.hard_limit, marker}, {found.physical_memory, 1}});
        if (expected(with_both).scratch.get({output_address(limit_output)}) != marker) {
            std::swap(found.hard_limit, found.physical_memory);
        }
    }

    /// Server GC's getter reads the number of heaps, the list of them, the first, and then its counters. It
    /// leaves out the heaps that DATAS has taken out of use, with all that they allocated, so we go on to
    /// those.
    [[nodiscard]] std::vector<Cell> find_allocated(std::size_t server_heaps) const {
        auto cells = loads(get_total_allocated_bytes, {});
        const auto heap_count =
            std::ranges::find(cells, 4U, [](const CellValue& load) { return load.cell.bytes; });
        const bool is_server = heap_count != cells.end();
        Supposed supposed;
        if (is_server) {
            supposed.push_back({heap_count->cell, 1});
            cells = loads(get_total_allocated_bytes, {}, supposed);
        }
        if (cells.size() < (is_server ? 5 : 2) || is_server != (server_heaps > 0)) {
            return {};
        }
        const std::array counters{cells.end()[-2].cell, cells.end()[-1].cell};
        supposed.insert(supposed.end(), {{counters[0], marker << 32}, {counters[1], marker}});
        if (result(get_total_allocated_bytes, {}, supposed, 8) != (marker << 32) + marker) {
            return {};
        }
        return is_server ? on_each_heap(cells.end()[-3], counters, server_heaps)
                         : std::vector(counters.begin(), counters.end());
    }

    [[nodiscard]] std::vector<Cell> on_each_heap(const CellValue& first_heap, std::span<const Cell> counters,
                                                 std::size_t heaps) const {
        std::vector<Cell> cells;
        for (std::size_t index = 0; index < std::min(heaps, most_heaps); ++index) {
            const auto heap = interpreter_->load({first_heap.cell.address + index * 8});
            if (!heap) {
                return {};
            }
            for (const Cell& counter : counters) {
                cells.push_back({*heap + (counter.address - first_heap.value)});
            }
        }
        return cells;
    }

    Interpreter* interpreter_;
    std::uint64_t address_, methods_;
};

}  // namespace

std::optional<GcAddresses> find_gc_addresses(const perfdata::finder::Memory& memory,
                                             std::uint64_t module_base, std::uint64_t globals,
                                             std::size_t server_heaps) {
    Interpreter interpreter{memory};
    for (std::uint64_t index = 0; index < most_globals; ++index) {
        // The table holds pointers, but 32-bit offsets in .NET 6.
        for (const std::uint64_t global :
             {interpreter.load({globals + index * 8}).value_or(0),
              module_base + interpreter.load({globals + index * 4, 4}).value_or(0)}) {
            const auto pointer =
                global - module_base < largest_module ? interpreter.load({global}) : std::nullopt;
            const HeapObject object{interpreter, pointer.value_or(0)};
            try {
                if (object.looks_like_heap()) {
                    return object.addresses(server_heaps);
                }
            } catch (const Unfamiliar&) {
                continue;
            }
        }
    }
    return std::nullopt;
}

}  // namespace pdstat::dotnet
