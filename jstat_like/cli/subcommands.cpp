// The only translation unit with CLI11 in it.
#include "jstat_like/cli/subcommands.hpp"

#include <fmt/format.h>
#include <CLI/CLI.hpp>
#include <perfdata/error.hpp>

#include "jstat_like/common/output.hpp"
#include "jstat_like/counters/dump/command.hpp"
#include "jstat_like/counters/save/command.hpp"
#include "jstat_like/views/cpu/command.hpp"
#include "jstat_like/views/heap/command.hpp"
#include "jstat_like/views/pauses/command.hpp"
#include "jstat_like/views/record/command.hpp"
#include "jstat_like/views/serve/command.hpp"
#include "jstat_like/views/top/command.hpp"
#include "jstat_like/views/why/command.hpp"

namespace pdstat {
namespace {

/// Leaves out CLI11's notes on the types and counts of a command's words, which its usage line shows.
class PlainWords final : public CLI::Formatter {
public:
    [[nodiscard]] std::string make_option_opts(const CLI::Option* option) const override {
        return option->get_positional() ? "" : Formatter::make_option_opts(option);
    }

    [[nodiscard]] std::string make_option_name(const CLI::Option* option, bool is_word) const override {
        return is_word && !option->get_option_text().empty() ? option->get_option_text()
                                                             : Formatter::make_option_name(option, is_word);
    }

    [[nodiscard]] std::string make_option_usage(const CLI::Option* option) const override {
        return option->get_option_text().empty() ? Formatter::make_option_usage(option)
                                                 : option->get_option_text();
    }
};

}  // namespace

void run_subcommand(const std::vector<std::string>& words) {
    CLI::App pdstat{"", "pdstat"};
    pdstat.require_subcommand(1);
    pdstat.formatter(std::make_shared<PlainWords>());
    for (const auto add :
         {add_cpu_command, add_dump_command, add_heap_command, add_pauses_command, add_record_command,
          add_save_command, add_serve_command, add_top_command, add_why_command}) {
        add(pdstat);
    }
    const std::string_view name = words.front();
    if (pdstat.get_subcommands([name](const CLI::App* command) { return command->get_name() == name; })
            .empty()) {
        throw perfdata::Error{
            perfdata::Errc::invalid_argument,
            fmt::format("{} is no command, and no -<option> was given; see `pdstat --help`", name)};
    }
    try {
        pdstat.parse(std::vector(words.rbegin(), words.rend()));
    } catch (const CLI::CallForHelp&) {
        print(pdstat.help());
    } catch (const CLI::ParseError& error) {
        throw perfdata::Error{perfdata::Errc::invalid_argument,
                              fmt::format("{}; see `pdstat {} --help`", error.what(), name)};
    }
}

}  // namespace pdstat
