#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "mrc/cloud/cloud.hpp"
#include "mrc/cloud/field_names.hpp"
#include "mrc/io/pcd/header.hpp"
#include "mrc/io/pcd/lzf.hpp"
#include "mrc/io/stream/coordinates.hpp"
#include "mrc/io/stream/record_layout.hpp"
#include "mrc/io/stream/record_writer.hpp"

namespace mrc::detail {

class PcdReader {
 public:
  explicit PcdReader(FileReader& reader) : reader_(reader), lines_(reader_), header_(read_pcd_header(reader_, lines_)) {
    const std::array axes{&find_coordinate("x"), &find_coordinate("y"), &find_coordinate("z")};
    for (const PcdField& field : header_.fields) {
      const auto axis = static_cast<int>(std::ranges::find(axes, &field) - axes.begin());
      if (axis < 3) {
        layout_.add_coordinate(axis, field.type);
      } else {
        add_to_layout(field);
      }
    }
  }

  Cloud read() {
    const bool is_ascii = header_.encoding == "ascii";
    Cloud cloud = is_ascii ? read_ascii() : read_binary();
    if (is_ascii && layout_.has_float_coordinates()) round_to_float_if_harmless(cloud);
    unpack_colour(cloud, "rgb", 3);
    unpack_colour(cloud, "rgba", 4);
    return cloud;
  }

 private:
  const PcdField& find_coordinate(std::string_view axis) const {
    for (const PcdField& field : header_.fields) {
      if (field.count == 1 && lower_case(field.name) == axis) return field;
    }
    reader_.fail("the points have no field '", axis, "'");
  }

  void add_to_layout(const PcdField& field) {
    if (field.is_padding()) return layout_.move_to(layout_.record_bytes() + field.count * byte_size(field.type));
    std::string name = field.name;
    for (const auto& [in_file, in_cloud] : pcd_normal_names) {
      if (name == in_file) name = in_cloud;
    }
    for (Size item = 0; item < field.count; ++item) {
      layout_.add_field(names_.claim(field.count == 1 ? name : name + "_" + std::to_string(item)), field.type);
    }
  }

  Cloud read_ascii() {
    Size values = 0;
    for (const PcdField& field : header_.fields) values += field.count;
    check_claimed_rows(reader_, header_.points, "point", 2 * values, true);
    Cloud cloud = layout_.allocate(header_.points);
    for (Size row = 0; row < header_.points; ++row) {
      const auto line = lines_.next();
      if (!line) reader_.fail_on_line("truncated: the file ends after ", row, " of ", header_.points, " points");
      parse_row(*line, row, cloud);
    }
    if (const auto line = lines_.next()) reader_.fail_on_line("more rows than the header counts: ", excerpt(*line));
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

  /// A colour is four bytes, whether the header calls them a float or an integer.
  void unpack_colour(Cloud& cloud, std::string_view name, int channels) {
    const Field* packed = cloud.find_field(name);
    if (packed == nullptr || byte_size(type_of(packed->values)) != 4) return;
    std::vector<char> bytes(4 * cloud.size());
    encode_field({&packed->values, type_of(packed->values)}, 0, cloud.size(), 4, bytes.data());
    auto place = cloud.fields.erase(cloud.fields.begin() + (packed - cloud.fields.data()));
    for (const int channel : {2, 1, 0, 3}) {
      if (channel >= channels) break;
      std::vector<std::uint8_t> values(cloud.size());
      for (Size row = 0; row < cloud.size(); ++row) values[row] = bytes[4 * row + channel];
      place = cloud.fields.insert(place, {names_.claim(pcd_colour_channels[channel]), std::move(values)}) + 1;
    }
  }

  FileReader& reader_;
  TextLines lines_;
  PcdHeader header_;
  RecordLayout layout_{std::endian::little};
  FieldNames names_;
};

inline Cloud read_pcd(FileReader& reader, const ReadSettings&) { return PcdReader(reader).read(); }

}  // namespace mrc::detail
