#include <map>
#include <string>
#include <variant>

#include "tests/support/property.hpp"
#include "tests/unit/writer/published.hpp"

using namespace perfdata;
using namespace testing;

namespace {

rc::Gen<std::string> any_name() {
    const auto letter = rc::gen::suchThat<char>([](char byte) {
        return static_cast<unsigned char>(byte) > ' ' && byte != '=' && byte != '.' && byte != '\x7F';
    });
    return rc::gen::map(rc::gen::nonEmpty(rc::gen::container<std::string>(letter)),
                        [](const std::string& part) { return "app." + part; });
}

/// Adds a value of a random kind, and returns a way to change it at random and learn what it then holds.
std::function<std::variant<std::int64_t, std::string>()> add_any(const Region& region,
                                                                 const std::string& name) {
    const Units units =
        *rc::gen::element(Units::none, Units::bytes, Units::ticks, Units::events, Units::hertz);
    const auto any_text = rc::gen::container<std::string>(rc::gen::inRange<char>(1, 127));
    switch (*rc::gen::resize(100, rc::gen::inRange(0, 5))) {
        case 0:
            return [counter = region.counter(name, units), total = std::int64_t{0}]() mutable {
                const std::uint32_t amount = *rc::gen::arbitrary<std::uint32_t>();
                counter.add(amount);
                return total += amount;
            };
        case 1:
            return [variable = region.variable(name, units)] {
                const std::int64_t value = *rc::gen::arbitrary<std::int64_t>();
                variable.set(value);
                return value;
            };
        case 2: {
            const auto room = *rc::gen::inRange<std::size_t>(1, max_text_bytes + 1);
            return [string = region.string(name, room), room, any_text] {
                const std::string text = *any_text;
                string.set(text);
                return text.substr(0, room);
            };
        }
        case 3: {
            const std::int64_t value = *rc::gen::arbitrary<std::int64_t>();
            region.constant(name, units, value);
            return [value] { return value; };
        }
        default: {
            const std::string text = *any_text;
            region.constant(name, text);
            return [kept = text] { return kept; };
        }
    }
}

}  // namespace

TEST_CASE("random values, added and changed over several ticks, read back exactly") {
    check_property([] {
        Published published{{.period = 0ms, .capacity_bytes = 1U << 20U}};
        const std::size_t standard = published.publish().size();
        std::map<std::string, decltype(add_any(published.region, ""))> values;
        for (int tick = 0; tick < 3; ++tick) {
            for (const std::string& name : *rc::gen::container<std::vector<std::string>>(any_name())) {
                if (!values.contains(name)) {
                    values[name] = add_any(published.region, name);
                }
            }
            std::map<std::string, std::variant<std::int64_t, std::string>> wanted;
            for (auto& [name, change] : values) {
                wanted[name] = change();
            }
            const Snapshot& snapshot = published.publish();
            RC_ASSERT(snapshot.size() == standard + wanted.size());
            for (const auto& [name, value] : wanted) {
                const auto* text = std::get_if<std::string>(&value);
                const bool same = text != nullptr ? snapshot.text(name) == *text
                                                  : snapshot.integer(name) == std::get<std::int64_t>(value);
                RC_ASSERT(same);
            }
        }
    });
}
