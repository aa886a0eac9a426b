#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "mrc/io/pcd/header.hpp"
#include "mrc/io/pcd/lzf.hpp"
#include "mrc/io/stream/colour_fields.hpp"
#include "mrc/io/stream/coordinates.hpp"
#include "mrc/io/stream/record_layout.hpp"

namespace mrc::detail {

class PcdReader {
 public:
  explicit PcdReader(FileReader& reader)
      : reader_(reader),
        lines_(reader),
        header_(read_pcd_header(reader, lines_)),
        layout_(reader, std::endian::little, values()) {}

  Cloud read() {
    const bool is_ascii = header_.encoding == "ascii";
    Cloud cloud = is_ascii ? read_ascii() : read_binary();
    if (is_ascii && layout_.has_float_coordinates()) round_to_float_if_harmless(cloud);
    unpack_colours(cloud);
    if (header_.width > 0) add_pixel_fields(cloud, header_.width);
    if (header_.viewpoint != pcd_no_viewpoint) cloud.viewpoint = header_.viewpoint;
    return cloud;
  }

 private:
  std::vector<RecordValue> values() const {
    std::vector<RecordValue> values;
    for (const PcdField& field : header_.fields) {
      const auto* normal = std::ranges::find(pcd_normal_names, field.name, &PcdName::first);
      const std::string name(normal == pcd_normal_names.end() ? field.name : normal->second);
      for (Size item = 0; item < field.count; ++item)
        values.push_back({field.is_padding() ? "" : field.count == 1 ? name : join(name, '_', item), field.type});
    }
    return values;
  }

  Cloud read_ascii() {
    check_claimed_rows(reader_, header_.points, "point", 2 * std::ssize(values()), true);
    Cloud cloud = layout_.allocate(header_.points);
    for (Size row = 0; row < header_.points; ++row)
      parse_row(lines_.next_row(row, header_.points, "point"), row, cloud);
    lines_.check_end();
    lines_.check_last_number();
    return cloud;
  }

  void parse_row(std::string_view text, Size row, Cloud& cloud) const {
    Size column = 0;
    for (const PcdField& field : header_.fields) {
      for (Size item = 0; item < field.count; ++item) {
        if (field.is_padding()) {
          take_word(text);
        } else {
          layout_.parse(reader_, text, column++, row, cloud);
        }
      }
    }
    check_row_end(reader_, text);
  }

  Cloud read_binary() {
    const bool is_compressed = header_.encoding == "binary_compressed";
    if (!is_compressed && header_.encoding != "binary")
      reader_.fail("unknown DATA encoding ", excerpt(header_.encoding));
    if (!is_compressed) check_claimed_rows(reader_, header_.points, "point", layout_.record_bytes());
    Cloud cloud = is_compressed ? read_compressed() : layout_.read_packed(reader_, header_.points);
    check_only_padding_remains(reader_);
    return cloud;
  }

  /// The data is stored field by field. PCL leaves padding out of it; other writers keep it.
  Cloud read_compressed() {
    const Size packed_bytes = reader_.take<std::uint32_t>();
    const Size bytes = reader_.take<std::uint32_t>();
    const bool has_padding = bytes == header_.points * layout_.record_bytes();
    const auto stride = [&](const PcdField& field) {
      return field.is_padding() && !has_padding ? 0 : field.count * byte_size(field.type);
    };
    Size expected = 0;
    for (const PcdField& field : header_.fields) expected += header_.points * stride(field);
    if (bytes != expected)
      reader_.fail("damaged: the header's points take ", expected, " bytes, but the data holds ", bytes);

    const std::vector<char> data = read_lzf(reader_, packed_bytes, bytes);
    Cloud cloud = layout_.allocate(header_.points);
    const char* values = data.data();
    Size column = 0;
    for (const PcdField& field : header_.fields) {
      for (Size item = 0; item < field.count && !field.is_padding(); ++item) {
        layout_.decode(column++, values + item * byte_size(field.type), stride(field), 0, header_.points, cloud);
      }
      values += header_.points * stride(field);
    }
    return cloud;
  }

  FileReader& reader_;
  TextLines lines_;
  PcdHeader header_;
  RecordLayout layout_;
};

inline Cloud read_pcd(FileReader& reader, const ReadSettings&) { return PcdReader(reader).read(); }

}  // namespace mrc::detail
