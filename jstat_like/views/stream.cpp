#include "jstat_like/views/stream.hpp"

#include "jstat_like/common/output.hpp"
#include "jstat_like/views/figure_text.hpp"

namespace pdstat {

std::vector<Field> row_start(const ProcessKey& key, const Figure<WallTime>& time, std::string text) {
    std::vector<Field> row;
    row.reserve(32);
    row.push_back(field("pid", key.pid != 0 ? std::optional<std::int64_t>{key.pid} : std::nullopt));
    row.push_back(column(field("time", MaybeFigure<WallTime>{time}), "TIME", std::move(text), 0));
    return row;
}

Field percent_column(std::string key, std::string title, const MaybeFigure<double>& share) {
    return column(field(std::move(key), share), std::move(title), percent_text(value_of(share)), 5);
}

void print_rows(const StreamOptions& options, const Wanted& wanted, const RowMaker& add_fields) {
    // Without INTERVAL, a recording gives every sample.
    const bool is_whole_span = options.replay.is_given() && options.interval.empty();
    const Schedule schedule = parse_schedule(is_whole_span ? "0" : options.interval, options.count);
    RowPrinter printer{options.format};
    RateMeter meter;
    options.open(options.target, wanted, options.replay)->play(schedule, [&](const Frame& frame) {
        for (const Sample& sample : frame.samples) {
            std::vector<Field> row = row_start(sample.key, {sample.time}, clock_text(sample.time));
            add_fields(sample, meter.next(sample), row);
            print(printer.lines(row));
        }
        return true;
    });
}

}  // namespace pdstat
