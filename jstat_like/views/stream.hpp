// What the views of one target share.
#pragma once

#include <functional>
#include <vector>

#include "jstat_like/analysis/rates.hpp"
#include "jstat_like/sample/wanted.hpp"
#include "jstat_like/views/stream_options.hpp"

namespace pdstat {

/// The members that every row starts with. `text` is the table's cell for the time.
[[nodiscard]] std::vector<Field> row_start(const ProcessKey& key, const Figure<WallTime>& time,
                                           std::string text);

/// A share, with a column as a percentage.
[[nodiscard]] Field percent_column(std::string key, std::string title, const MaybeFigure<double>& share);

/// Adds a view's fields to a row.
using RowMaker = std::function<void(const Sample&, const Rates&, std::vector<Field>& row)>;

/// Prints a row for each sample of the target, by INTERVAL and COUNT. Throws Error.
void print_rows(const StreamOptions& options, const Wanted& wanted, const RowMaker& add_fields);

}  // namespace pdstat
