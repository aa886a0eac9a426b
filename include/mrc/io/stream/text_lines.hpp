#pragma once

#include <optional>
#include <string_view>

#include "mrc/io/stream/file_reader.hpp"
#include "mrc/io/stream/input_checks.hpp"
#include "mrc/io/stream/text.hpp"

namespace mrc::detail {

/// The lines of a text file that are not blank, whether they end in LF, CRLF or CR.
class TextLines {
 public:
  explicit TextLines(FileReader& reader) : reader_(reader) {
    skip_byte_order_mark(reader);
    const std::string_view start = reader.peek(FileReader::block_bytes);
    if (!start.contains('\n') && start.contains('\r')) line_end_ = '\r';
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
      const std::string_view text = trim_blanks(line->substr(0, line->find('#')));
      if (!text.empty()) return text;
    }
    return std::nullopt;
  }

 private:
  FileReader& reader_;
  char line_end_ = '\n';
};

}  // namespace mrc::detail
