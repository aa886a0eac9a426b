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
    check_last_number();
  }

  /// For the end of the file. If numbers have a fixed number of decimals, one with fewer and no line end was cut.
  void check_last_number() {
    constexpr Size tail_bytes = 8192, enough_rows = 8;
    reader_.seek(reader_.offset() - std::min(reader_.offset(), Size{1}));
    if (is_padding(reader_.take(reader_.remaining()))) return;
    reader_.seek(reader_.offset() - std::min(reader_.offset(), tail_bytes));
    std::string_view text = reader_.take(reader_.remaining());
    const auto take_last_decimals = [&] {
      const std::string_view word = text.substr(text.find_last_of(" \t,;|\r\n") + 1);
      text = trim_blanks(text.substr(0, text.rfind(line_end_) + 1));
      return word.contains('.') ? word.substr(word.find('.') + 1) : std::string_view();
    };
    const std::string_view last = take_last_decimals();
    Size rows = 0;
    bool is_padded = false;  // Otherwise the lengths may be equal by chance.
    const std::size_t usual = take_last_decimals().size();
    for (auto decimals = take_last_decimals(); !decimals.empty() && !text.empty(); decimals = take_last_decimals()) {
      if (decimals.size() != usual) return;
      is_padded = is_padded || (usual > 1 && decimals.ends_with('0')) || decimals.contains('e');
      ++rows;
    }
    if (rows >= enough_rows && is_padded && last.size() < usual)
      reader_.fail_on_line(
          "truncated: the last number has fewer decimals than those above it, and no line end follows");
  }

 private:
  FileReader& reader_;
  char line_end_ = '\n';
};

}  // namespace mrc::detail
