#pragma once

#include <algorithm>
#include <string_view>

#include "mrc/io/stream/file_reader.hpp"

// Checks that several formats' readers share.
namespace mrc::detail {

/// Text behind the mark of UTF-16, as Excel and PowerShell save it, is read as UTF-8.
inline void skip_byte_order_mark(FileReader& reader) {
  const bool is_big_endian = reader.accept("\xFE\xFF");
  if (!is_big_endian && !reader.accept("\xFF\xFE")) {
    reader.accept("\xEF\xBB\xBF");
    return;
  }
  if (reader.remaining() % 2 != 0) reader.fail("truncated: the UTF-16 text ends inside a character");
  std::u16string text(reader.remaining() / 2, u'\0');
  for (char16_t& unit : text)
    unit = load_scalar<std::uint16_t>(reader.take_bytes(2), is_big_endian ? std::endian::big : std::endian::little);
  try {
    const std::u8string narrow = std::filesystem::path(text).u8string();  // The standard library's one converter.
    reader.substitute({narrow.begin(), narrow.end()});
  } catch (const std::system_error&) {
    reader.fail("damaged: the file is not the UTF-16 text that its first bytes announce");
  }
}

inline void check_header_size(const FileReader& reader) {
  if (reader.offset() > longest_header)
    reader.fail("the header is longer than the limit of ", longest_header, " bytes");
}

inline Size parse_count(const FileReader& reader, std::string_view word) {
  const Size count = parse_number<Size>(word).value_or(-1);
  if (count < 0) reader.fail("the header has the impossible count ", excerpt(word));
  return count;
}

inline void check_point_count(const FileReader& reader, Size count) {
  if (count > most_points) reader.fail(count, " points are more than the limit of ", most_points);
}

/// Comes before any allocation, so that memory stays in proportion to the file.
inline void check_claimed_rows(const FileReader& reader, Size count, std::string_view kind, Size smallest_row_bytes,
                               bool is_text = false) {
  const Size optional_newline = is_text ? 1 : 0;
  const Size most = (reader.remaining() + optional_newline) / smallest_row_bytes;
  if (count <= most) return check_point_count(reader, count);
  reader.fail("truncated: the header claims ", count, ' ', kind, " rows, but the ", reader.remaining(),
              " bytes from byte ", reader.offset(), " on hold at most ", most);
}

inline bool is_padding(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return is_blank(c) || c == '\0' || c == '\x1A'; });
}

inline void check_only_padding_remains(FileReader& reader) {
  const Size end = reader.offset();
  while (reader.remaining() > 0) {
    if (is_padding(reader.take(std::min(reader.remaining(), FileReader::block_bytes)))) continue;
    reader.fail("more data than the header counts, from byte ", end, " on");
  }
}

}  // namespace mrc::detail
