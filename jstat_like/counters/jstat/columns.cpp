#include "jstat_like/counters/jstat/columns.hpp"

#include <algorithm>
#include <array>

#include "perfdata/format/names.hpp"
#include "perfdata/format/table_names.hpp"
#include "perfdata/os/text.hpp"

namespace pdstat::jstat {
namespace {

using namespace perfdata::names;

/// What a column makes of its counters.
enum class Shows : std::uint8_t {
    count,        // their sum
    kibibytes,    // their sum
    seconds,      // from ticks
    nanoseconds,  // as seconds
    percent,      // of a capacity that is used
    gc_seconds,   // of all collectors
    text,
};

/// Constant data, so that only the chosen table costs any time. In a key, `#` ends the header.
struct Definition {
    std::string_view key;
    Shows shows;
    std::string_view counter, other_counter;
    std::size_t width;
    int decimals;
    Align header_align = Align::centre;
};

constexpr Definition count(std::string_view key, std::string_view name, std::size_t width) {
    return {key, Shows::count, name, {}, width, 0};
}
constexpr Definition size(std::string_view key, std::string_view name, std::size_t width) {
    return {key, Shows::kibibytes, name, {}, width, 1};
}
constexpr Definition time(std::string_view key, std::string_view name, std::size_t width, int decimals = 3) {
    return {key, Shows::seconds, name, {}, width, decimals};
}
constexpr Definition percent(std::string_view key, const AreaNames& area) {
    return {key, Shows::percent, area.capacity, area.used, 6, 2};
}
constexpr Definition text(std::string_view key, std::string_view name, std::size_t width) {
    return {key, Shows::text, name, {}, width, 0, Align::left};
}
constexpr Definition plus(Definition column, std::string_view name) {
    column.other_counter = name;
    return column;
}
constexpr Definition headed(Align align, Definition column) {
    column.header_align = align;
    return column;
}
constexpr Definition nanoseconds(std::string_view key, std::string_view name) {
    return {key, Shows::nanoseconds, name, {}, 10, 3, Align::right};
}

constexpr auto definitions = std::to_array<Definition>({
    percent("S0", survivor0),
    percent("S1", survivor1),
    percent("E", eden),
    percent("O", old_space),
    percent("M", metaspace),
    percent("CCS", class_space),
    count("YGC", collectors[0].invocations, 6),
    count("FGC", collectors[1].invocations, 5),
    count("CGC", collectors[2].invocations, 5),
    time("YGCT", collectors[0].time, 9),
    time("FGCT", collectors[1].time, 9),
    time("CGCT", collectors[2].time, 9),
    {"GCT", Shows::gc_seconds, {}, {}, 9, 3},
    plus(time("GCT#8", collectors[0].time, 8), collectors[1].time),
    text("LGCC", last_cause, 20),
    text("GCC", cause, 20),

    size("S0C", survivor0.capacity, 11),
    size("S1C", survivor1.capacity, 11),
    headed(Align::left, size("S1C#left", survivor1.capacity, 11)),
    size("S0U", survivor0.used, 11),
    size("S1U", survivor1.used, 11),
    size("S0CMX", survivor0.max_capacity, 11),
    size("S1CMX", survivor1.max_capacity, 11),
    size("EC", eden.capacity, 12),
    size("EU", eden.used, 12),
    size("ECMX", eden.max_capacity, 12),
    size("OC", old_space.capacity, 12),
    size("OU", old_space.used, 12),
    size("NGCMN", young_generation.min_capacity, 12),
    size("NGCMX", young_generation.max_capacity, 12),
    size("NGC", young_generation.capacity, 12),
    size("OGCMN", old_generation.min_capacity, 12),
    size("OGCMX", old_generation.max_capacity, 12),
    size("OGC", old_generation.capacity, 12),
    size("MCMN", metaspace.min_capacity, 10),
    size("MCMX", metaspace.max_capacity, 10),
    size("MC", metaspace.capacity, 10),
    size("MU", metaspace.used, 10),
    size("CCSMN", class_space.min_capacity, 9),
    size("CCSMX", class_space.max_capacity, 9),
    size("CCSC", class_space.capacity, 9),
    size("CCSU", class_space.used, 9),
    count("TT", policy::tenuring_threshold, 2),
    count("MTT", policy::max_tenuring_threshold, 3),
    size("DSS", policy::desired_survivor_size, 11),

    count("Compiled", compiler::compiles, 8),
    count("Failed", compiler::bailouts, 6),
    count("Invalid", compiler::invalidates, 7),
    time("Time#ci", compiler::time, 8, 2),
    count("FailedType", compiler::last_failed_type, 10),
    text("FailedMethod", compiler::last_failed_method, 12),
    count("Size", compiler::last_size, 6),
    count("Type", compiler::last_type, 4),
    text("Method", compiler::last_method, 6),

    plus(count("Loaded", classes::loaded, 6), classes::shared_loaded),
    plus(count("Unloaded", classes::unloaded, 8), classes::shared_unloaded),
    plus(size("Bytes#in", classes::loaded_bytes, 7), classes::shared_loaded_bytes),
    plus(size("Bytes#out", classes::unloaded_bytes, 7), classes::shared_unloaded_bytes),
    time("Time#cls", classes::time, 10, 2),

    headed(Align::right, time("Time#all", classes::time, 10)),
    headed(Align::right, count("Inited", classes::initialized, 6)),
    headed(Align::right, time("Time#init", classes::init_time, 10)),
    headed(Align::right, count("Shared", classes::shared_loaded, 6)),
    headed(Align::right, size("Kbytes#shared", classes::shared_loaded_bytes, 7)),
    headed(Align::right, time("LoadTime#shared", classes::shared_load_time, 10)),
    headed(Align::right, count("SysClass", classes::loaded, 8)),
    headed(Align::right, size("Kbytes#system", classes::system_bytes, 7)),
    headed(Align::right, time("LoadTime#system", classes::system_load_time, 10)),
    headed(Align::right, time("Lookup", classes::lookup_time, 10)),
    headed(Align::right, time("Parse", classes::parse_time, 10)),
    headed(Align::right, count("Linked", classes::linked, 6)),
    headed(Align::right, count("Verified", classes::verified, 8)),
    headed(Align::right, time("Time#verify", classes::verify_time, 10)),
    headed(Align::right, count("AppClass", classes::app_loaded, 8)),
    headed(Align::right, size("Kbytes#app", classes::app_bytes, 7)),
    headed(Align::right, time("AppCL", classes::app_load_time, 10)),
    headed(Align::right, count("DefineClass", classes::defined, 11)),
    headed(Align::right, time("Time#define", classes::define_time, 10)),
    headed(Align::right, count("FindClass", classes::found, 9)),
    nanoseconds("Time#find", classes::find_nanoseconds),
    nanoseconds("Delegation", classes::delegation_nanoseconds),
    nanoseconds("URLCL Read", classes::read_nanoseconds),
});

struct Table {
    std::string_view option;
    std::string_view keys;
    bool supported = true;
};

constexpr auto tables = std::to_array<Table>({
    {"class", "Loaded,Bytes#in,Unloaded,Bytes#out,Time#cls"},
    {"classload",
     "Loaded,Time#all,Inited,Time#init,Shared,Kbytes#shared,LoadTime#shared,SysClass,Kbytes#system,"
     "LoadTime#system,Lookup,Parse,Linked,Time#init,Verified,Time#verify,AppClass,Kbytes#app,AppCL,"
     "DefineClass,Time#define,FindClass,Time#find,Delegation,URLCL Read",
     false},
    {"compiler", "Compiled,Failed,Invalid,Time#ci,FailedType,FailedMethod"},
    {"gc", "S0C,S1C,S0U,S1U,EC,EU,OC,OU,MC,MU,CCSC,CCSU,YGC,YGCT,FGC,FGCT,CGC,CGCT,GCT"},
    {"gccapacity",
     "NGCMN,NGCMX,NGC,S0C,S1C#left,EC,OGCMN,OGCMX,OGC,OC,MCMN,MCMX,MC,CCSMN,CCSMX,CCSC,YGC,FGC,CGC"},
    {"gccause", "S0,S1,E,O,M,CCS,YGC,YGCT,FGC,FGCT,CGC,CGCT,GCT,LGCC,GCC"},
    {"gcmetacapacity", "MCMN,MCMX,MC,CCSMN,CCSMX,CCSC,YGC,FGC,FGCT,CGC,CGCT,GCT"},
    {"gcnew", "S0C,S1C,S0U,S1U,TT,MTT,DSS,EC,EU,YGC,YGCT"},
    {"gcnewcapacity", "NGCMN,NGCMX,NGC,S0CMX,S0C,S1CMX,S1C,ECMX,EC,YGC,FGC,CGC"},
    {"gcold", "MC,MU,CCSC,CCSU,OC,OU,YGC,FGC,FGCT,CGC,CGCT,GCT"},
    {"gcoldcapacity", "OGCMN,OGCMX,OGC,OC,YGC,FGC,FGCT,CGC,CGCT,GCT"},
    {"gcutil", "S0,S1,E,O,M,CCS,YGC,YGCT,FGC,FGCT,CGC,CGCT,GCT"},
    {"printcompilation", "Compiled,Size,Type,Method"},
});

/// Where jstat 8 differs. After a key, `:` gives another width, and `|` one in which the value is centred.
constexpr auto jdk8_tables = std::to_array<Table>({
    {"gc",
     "S0C|6,S1C|6,S0U|6,S1U|6,EC|8,EU|8,OC|10,OU|10,MC|6,MU|6,CCSC|6,CCSU|6,YGC,YGCT:8,FGC|5,FGCT:8,GCT#8"},
    {"gccapacity",
     "NGCMN:8,NGCMX:8,NGC:8,S0C:6,S1C#left:6,EC:8,OGCMN:10,OGCMX:10,OGC:10,OC:10,MCMN:8,MCMX:8,MC:8,CCSMN:8,"
     "CCSMX:8,CCSC:8,YGC,FGC"},
    {"gccause", "S0,S1,E,O,M,CCS,YGC,YGCT:8,FGC,FGCT:8,GCT#8,LGCC,GCC"},
    {"gcmetacapacity", "MCMN,MCMX,MC,CCSMN:10,CCSMX:10,CCSC:10,YGC:5,FGC,FGCT:8,GCT#8"},
    {"gcnew", "S0C:6,S1C:6,S0U:6,S1U:6,TT,MTT,DSS:6,EC:8,EU:8,YGC,YGCT:8"},
    {"gcnewcapacity", "NGCMN:10,NGCMX:10,NGC:10,S0CMX:8,S0C:8,S1CMX:8,S1C:8,ECMX:10,EC:10,YGC:5,FGC"},
    {"gcold", "MC:8,MU:8,CCSC:8,CCSU:8,OC:11,OU:11,YGC,FGC,FGCT:8,GCT#8"},
    {"gcoldcapacity", "OGCMN:11,OGCMX:11,OGC:11,OC:11,YGC:5,FGC,FGCT:8,GCT#8"},
    {"gcutil", "S0,S1,E,O,M,CCS,YGC,YGCT:8,FGC,FGCT:8,GCT#8"},
});
constexpr std::string_view width_marks = ":|";

constexpr std::size_t index_of(std::string_view key) {
    key = key.substr(0, key.find_first_of(width_marks));
    return static_cast<std::size_t>(std::ranges::find(definitions, key, &Definition::key) -
                                    definitions.begin());
}

constexpr bool has_known_keys(Table table) {
    bool known = true;
    while (known && !table.keys.empty()) {
        known = index_of(perfdata::os::take_until(table.keys, ',')) < definitions.size();
    }
    return known;
}
static_assert(std::ranges::all_of(tables, has_known_keys) &&
              std::ranges::all_of(jdk8_tables, has_known_keys));

Formula formula_of(const Definition& column) {
    Formula first = Formula::counter(column.counter);
    const auto sum = [&] {
        return column.other_counter.empty() ? first : first + Formula::counter(column.other_counter);
    };
    switch (column.shows) {
        case Shows::kibibytes:
            return sum() / 1024;
        case Shows::seconds:
            return sum() / Formula::counter(frequency);
        case Shows::nanoseconds:
            return first / 1e9;
        case Shows::percent:  // `used / capacity * 100` would round differently from jstat
            return (1 - (first - Formula::counter(column.other_counter)) / first) * 100;
        case Shows::gc_seconds:
            return (Formula::counter(collectors[0].time) + Formula::counter(collectors[1].time) +
                    Formula::counter(collectors[2].time))
                       .with_zero_for_missing() /
                   Formula::counter(frequency);
        default:
            return sum();
    }
}

Column column_of(std::string_view key) {
    const Definition& column = definitions.at(index_of(key));
    const std::string_view change = key.substr(column.key.size());
    const auto width =
        change.empty() ? std::nullopt : perfdata::os::parse_integer<std::size_t>(change.substr(1));
    const Align number_align = change.starts_with('|') ? Align::centre : Align::right;
    return {.header = column.key.substr(0, column.key.find('#')),
            .formula = formula_of(column),
            .width = width.value_or(column.width),
            .decimals = column.decimals,
            .header_align = column.header_align,
            .value_align = column.shows == Shows::text ? Align::left : number_align};
}

Column timestamp_column(Edition edition) {
    return {.header = "Timestamp",
            .formula = edition == Edition::jdk8 ? Formula::counter(uptime) / Formula::counter(frequency)
                                                : (Formula::now() - Formula::counter(start_time)) / 1000,
            .width = 15,
            .decimals = 1,
            .header_align = Align::left};
}

}  // namespace

std::optional<std::vector<Column>> columns_of(std::string_view option, bool show_unsupported,
                                              Edition edition) {
    if (option == timestamp_option) {
        return std::vector{timestamp_column(edition)};
    }
    const auto* table = std::ranges::find(tables, option, &Table::option);
    if (table == tables.end() || (!table->supported && !show_unsupported)) {
        return std::nullopt;
    }
    if (const auto* narrow = std::ranges::find(jdk8_tables, option, &Table::option);
        edition == Edition::jdk8 && narrow != jdk8_tables.end()) {
        table = narrow;
    }
    std::vector<Column> columns;
    columns.reserve(static_cast<std::size_t>(std::ranges::count(table->keys, ',')) + 1);
    for (std::string_view keys = table->keys; !keys.empty();) {
        columns.push_back(column_of(perfdata::os::take_until(keys, ',')));
    }
    return columns;
}

std::vector<std::string_view> listed_options(bool show_unsupported) {
    std::vector<std::string_view> options;
    for (const Table& table : tables) {
        if (table.supported || show_unsupported) {
            options.push_back(table.option);
        }
    }
    return options;
}

}  // namespace pdstat::jstat
