#pragma once

#include <optional>
#include <string_view>

#include "mrc/io/stream/input_checks.hpp"

namespace mrc::detail {

/// The lines of a text file that are not blank, whether they end in LF, CRLF or CR.
class TextLines {
 public:
  explicit TextLines(FileReader& reader) : reader_(reader) {
    skip_byte_order_mark(reader);
    // The first line settles it, because after a header a line feed could be binary data.
    const std::string_view start = reader.peek(FileReader::block_bytes);
    const std::string_view rest = start.substr(std::min(start.find_first_of("\r\n"), start.size()));
    const std::string_view gap = rest.substr(0, rest.size() - skip_blanks(rest).size());
    if (!gap.empty() && !gap.contains('\n')) line_end_ = '\r';
  }

  /// Not trimmed, because a tab at either end can stand for an empty cell.
  std::optional<std::string_view> next_whole() {
    while (const auto line = reader_.line(line_end_)) {
      if (!is_padding(*line)) return line;
    }
    return std::nullopt;
  }

  /// As next_whole, but a line goes on while a quote is open, as in CSV.
  std::optional<std::string> next_record() {
    std::optional<std::string> record(next_whole());
    if (!record) return std::nullopt;
    for (auto quotes = std::ranges::count(*record, '"'); quotes % 2 == 1;) {
      const auto more = reader_.line(line_end_);
      if (!more) reader_.fail_on_line("a quote is not closed");
      quotes += std::ranges::count(*more, '"');
      record->append(1, line_end_).append(*more);
    }
    return record;
  }

  /// Trimmed, and without whatever follows a '#'.
  std::optional<std::string_view> next() {
    while (const auto line = next_whole()) {
      std::size_t remark = line->find('#');
      while (remark < line->size() && line->substr(0, remark).ends_with("1."))
        remark = line->find('#', remark + 1);  // 1.#INF
      const std::string_view text = trim_blanks(line->substr(0, remark));
      if (!text.empty()) return text;
    }
    return std::nullopt;
  }

  /// As next, for one of the `count` rows that a header claims.
  std::string_view next_row(Size row, Size count, std::string_view kind) {
    if (const auto line = next()) return *line;
    reader_.fail_on_line("truncated: the file ends after ", row, " of ", count, ' ', excerpt(kind), " rows");
  }

  void check_end() {
    if (const auto line = next()) reader_.fail_on_line("more rows than the header counts: ", excerpt(*line));
  }

 private:
  FileReader& reader_;
  char line_end_ = '\n';
};

}  // namespace mrc::detail
