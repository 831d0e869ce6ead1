// Writes first inputs for the fuzzers into FOLDER/NAME.
#include <filesystem>
#include <fstream>
#include <iostream>

#include "perfdata/format/names.hpp"
#include "tests/support/collector_image.hpp"
#include "tests/support/library_image.hpp"
#include "tests/support/region_builder.hpp"

namespace {

void write(const std::filesystem::path& file, const std::string& bytes) {
    std::filesystem::create_directories(file.parent_path());
    std::ofstream{file, std::ios::binary} << bytes;
}

std::string region(perfdata::format::ByteOrder order) {
    testing::RegionBuilder builder{order};
    for (const auto name : {perfdata::names::generation, perfdata::names::period, perfdata::names::last_tick,
                            perfdata::names::frequency}) {
        builder.add(name, 2);
    }
    builder.add_text(perfdata::names::command, "Main one two");
    return builder.bytes() + std::string(32, '\0');
}

std::string region_of_hooks() {
    testing::RegionBuilder builder;
    for (const auto* name :
         {"perfdata.generation", "sun.os.hrt.frequency", "sun.os.hrt.ticks", "sun.rt.createVmBeginTime",
          "sun.gc.pause.count", "sun.gc.pause.time", "sun.gc.collector.1.invocations",
          "sun.gc.collector.1.time", "sun.gc.space.code.used", "sun.gc.space.code.capacity",
          "sun.gc.heap.allocated", "sun.gc.used_is_as_of_last_collection", "sun.inherited.sun.gc.pause.count",
          "app.h.sum", "app.h.le.1", "app.h.le.5", "app.h.count", "app.h.histogram_bounds"}) {
        builder.add(name, 2);
    }
    builder.add_text("sun.gc.space.code.area", "old");
    builder.add_text("sun.gc.pause.log.0", "1,1,2,1000000,2000, 2,1,2,3000000,4000,5000");
    return builder.bytes();
}

std::string collector_at_two_moments() {
    using testing::CollectorImage;
    CollectorImage later;
    later.set(CollectorImage::pause_total, 900);
    later.set(CollectorImage::first_heap + 16, 3);
    later.set(CollectorImage::records, std::array<std::uint64_t, 6>{3, 4096, 0, 0, 0, 300});
    return CollectorImage{}.bytes + later.bytes;
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 2) {
        std::cerr << "usage: fuzz_seeds FOLDER\n";
        return 1;
    }
    const std::filesystem::path folder = argv[1];
    const std::string little = region(perfdata::format::ByteOrder::little);
    const std::string big = region(perfdata::format::ByteOrder::big);
    write(folder / "region/little", little + little);
    write(folder / "region/mixed", big + little);
    write(folder / "region/hooks", region_of_hooks());
    write(folder / "dotnet/server", collector_at_two_moments());
    write(folder / "symbols/glibc", testing::LibraryImage{{}}.bytes());
    write(folder / "symbols/musl", testing::LibraryImage{{.gnu_hash = false, .relocated = false}}.bytes());
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
