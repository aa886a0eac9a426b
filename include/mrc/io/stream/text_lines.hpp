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

  char line_end() const { return line_end_; }

  /// Not trimmed, because a tab at either end can stand for an empty cell.
  std::optional<std::string_view> next_whole() {
    while (const auto line = reader_.line(line_end_)) {
      if (!is_padding(*line)) return line;
    }
    return std::nullopt;
  }

  /// Adds to the last line those that follow while a quote is open, as in CSV.
  std::string with_quotes_closed(std::string_view line) {
    std::string record(line);
    for (auto quotes = std::ranges::count(record, '"'); quotes % 2 == 1;) {
      const auto more = reader_.line(line_end_);
      if (!more) reader_.fail_on_line("a quote is not closed in ", excerpt(record));
      quotes += std::ranges::count(*more, '"');
      record.append(1, line_end_).append(*more);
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

  /// For the end of the file. If numbers have a fixed number of decimals, one with fewer and no line end was cut.
  void check_last_number() {
    constexpr Size tail_bytes = 8192, enough_rows = 8;
    reader_.seek(reader_.offset() - std::min(reader_.offset(), Size{1}));
    if (is_padding(reader_.take(reader_.remaining()))) return;
    reader_.seek(reader_.offset() - std::min(reader_.offset(), tail_bytes));
    std::string_view text = reader_.take(reader_.remaining());
    const RowEnd last = take_row_end(text), usual = take_row_end(text);
    if (last.words != usual.words || last.decimals.size() >= usual.decimals.size()) return;
    Size rows = 0;
    bool is_padded = false;  // Otherwise the lengths may be equal by chance.
    for (RowEnd row = usual; row.words == usual.words && !text.empty(); row = take_row_end(text), ++rows) {
      if (row.decimals.size() != usual.decimals.size()) return;
      is_padded = is_padded || (row.decimals.size() > 1 && row.decimals.ends_with('0')) || row.decimals.contains('e');
    }
    if (rows >= enough_rows && is_padded)
      reader_.fail_on_line(
          "truncated: the last number has fewer decimals than those above it, and no line end follows");
  }

 private:
  struct RowEnd {
    Size words = 0;             ///< None for a line that does not end in a number.
    std::string_view decimals;  ///< Of the last.
  };

  /// Removes the last line from `text`.
  RowEnd take_row_end(std::string_view& text) const {
    constexpr std::string_view separators = " \t,;|";
    const std::size_t start = text.rfind(line_end_) + 1;
    const std::string_view line = text.substr(start), word = line.substr(line.find_last_of(separators) + 1);
    text = trim_blanks(text.substr(0, start));
    if (line.contains('#') || word.find_first_of("-0123456789") != 0) return {};
    const auto starts_word = [&](char before, char c) {
      return separators.contains(before) && !separators.contains(c);
    };
    Size words = separators.contains(line.front()) ? 0 : 1;
    for (std::size_t at = 1; at < line.size(); ++at) words += starts_word(line[at - 1], line[at]) ? 1 : 0;
    return {words, word.substr(std::min(word.find('.'), word.size() - 1) + 1)};
  }

  FileReader& reader_;
  char line_end_ = '\n';
};

}  // namespace mrc::detail
