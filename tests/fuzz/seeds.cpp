// Writes first inputs for the fuzzers into FOLDER/region and FOLDER/symbols.
#include <filesystem>
#include <fstream>
#include <iostream>

#include "perfdata/format/names.hpp"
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
    write(folder / "symbols/glibc", testing::LibraryImage{{}}.bytes());
    write(folder / "symbols/musl", testing::LibraryImage{{.gnu_hash = false, .relocated = false}}.bytes());
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
