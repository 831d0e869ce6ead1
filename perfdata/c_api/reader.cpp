#include <perfdata/perfdata.h>
#include <perfdata/reader.hpp>

#include <memory>

#include "perfdata/c_api/boundary.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the C API's name
struct perfdata_reader {
    explicit perfdata_reader(perfdata::Reader opened)
        : reader{std::move(opened)}, snapshot{&reader.sample()} {}

    perfdata::Reader reader;
    const perfdata::Snapshot* snapshot;  // null after a failure
};

namespace {

using namespace perfdata;
using namespace perfdata::c_api;

static_assert(static_cast<int>(Freshness::stalled) == PERFDATA_STALLED &&
              static_cast<int>(Freshness::torn) == PERFDATA_TORN);

const Snapshot* snapshot_of(const perfdata_reader* reader) noexcept {
    return reader != nullptr ? reader->snapshot : nullptr;
}

}  // namespace

perfdata_status perfdata_reader_attach(int32_t pid, perfdata_reader** reader) {
    return attempt(reader, [&] { return new perfdata_reader{Reader::attach(pid)}; });
}

perfdata_status perfdata_reader_open(const char* path, perfdata_reader** reader) {
    return attempt(reader, [&] { return new perfdata_reader{Reader::open(given(path))}; });
}

void perfdata_reader_close(perfdata_reader* reader) { delete reader; }

perfdata_status perfdata_reader_sample(perfdata_reader* reader) {
    return attempt([&] {
        given(reader)->snapshot = nullptr;
        reader->snapshot = &reader->reader.sample();
    });
}

perfdata_freshness perfdata_reader_freshness(const perfdata_reader* reader) {
    const Snapshot* snapshot = snapshot_of(reader);
    return snapshot != nullptr ? static_cast<perfdata_freshness>(snapshot->freshness()) : PERFDATA_STALLED;
}

size_t perfdata_reader_overflow_bytes(const perfdata_reader* reader) {
    const Snapshot* snapshot = snapshot_of(reader);
    return snapshot != nullptr ? snapshot->overflow_bytes() : 0;
}

bool perfdata_reader_entry(const perfdata_reader* reader, size_t position, perfdata_entry* entry) {
    const Snapshot* snapshot = snapshot_of(reader);
    if (snapshot == nullptr || entry == nullptr || position >= snapshot->size()) {
        return false;
    }
    const Entry found = (*snapshot)[position];
    // In a region, a NUL follows each name.
    *entry = {.name = found.name.data(),  // NOLINT(bugprone-suspicious-stringview-data-usage)
              .units = static_cast<perfdata_units>(found.units),
              .variability = static_cast<perfdata_variability>(found.variability),
              .supported = found.supported,
              .integer = found.integer,
              .text = found.is_text() ? found.text.data() : nullptr,
              .text_bytes = found.text.size()};
    return true;
}

bool perfdata_reader_find(const perfdata_reader* reader, const char* name, perfdata_entry* entry) {
    const Snapshot* snapshot = snapshot_of(reader);
    const auto position = snapshot != nullptr && name != nullptr ? snapshot->position(name) : std::nullopt;
    return position && perfdata_reader_entry(reader, *position, entry);
}
