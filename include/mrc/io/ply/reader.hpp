#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "mrc/io/ply/header.hpp"
#include "mrc/io/stream/coordinates.hpp"
#include "mrc/io/stream/record_layout.hpp"

namespace mrc::detail {

/// Reads the vertices and faces. It walks the other elements too, since wrong counts show only in where the file ends.
class PlyReader {
 public:
  explicit PlyReader(FileReader& reader)
      : reader_(reader),
        lines_(reader),
        header_(read_ply_header(reader, lines_)),
        layout_(reader, header_.order, values(find_vertices())) {}

  Cloud read() {
    const PlyElement& vertices = find_vertices();
    for (const PlyElement& element : header_.elements) {
      if (element.properties.empty()) continue;
      check_claimed_rows(reader_, element.count, excerpt(element.name), smallest_record(element), header_.is_ascii);
      read_element(element, &element == &vertices);
    }
    if (header_.is_ascii) lines_.check_end();
    if (header_.is_ascii && faces_.size() == 0) lines_.check_last_number();
    check_only_padding_remains(reader_);
    if (header_.is_ascii && layout_.has_float_coordinates()) round_to_float_if_harmless(cloud_);
    cloud_.faces = std::move(faces_);
    cloud_.comments = std::move(header_.comments);
    std::erase_if(cloud_.comments, starts_as_mark);
    note_unread(vertices);
    return std::move(cloud_);
  }

 private:
  const PlyElement& find_vertices() const {
    const auto vertices = std::ranges::find(header_.elements, "vertex", &PlyElement::name);
    if (vertices == header_.elements.end()) reader_.fail("the cloud has no points: the header has no 'vertex' element");
    if (vertices->count == 0) reader_.fail("the cloud has no points: the header says 'element vertex 0'");
    return *vertices;
  }

  static std::vector<RecordValue> values(const PlyElement& element) {
    std::vector<RecordValue> values;
    for (const PlyProperty& property : element.properties) {
      if (!property.length_type) values.push_back({property.name, property.type});
    }
    return values;
  }

  void note_unread(const PlyElement& vertices) {
    for (const PlyElement& element : header_.elements) {
      if (element.count == 0) continue;
      if (&element != &vertices && element.name != "face") {
        cloud_.unread.push_back("the element " + excerpt(element.name));
        continue;
      }
      for (const PlyProperty& property : element.properties) {
        if (&element == &vertices ? property.length_type.has_value() : !property.holds_corners)
          cloud_.unread.push_back(join("the ", element.name, " property ", excerpt(property.name)));
      }
    }
  }

  /// With every list empty and, in text, every value one digit and one separator.
  Size smallest_record(const PlyElement& element) const {
    Size bytes = 0;
    for (const PlyProperty& property : element.properties)
      bytes += header_.is_ascii ? 2 : byte_size(property.length_type.value_or(property.type));
    return bytes;
  }

  void read_element(const PlyElement& element, bool is_vertices) {
    if (!header_.is_ascii && !element.has_lists()) {
      if (!is_vertices) return reader_.skip(element.count * smallest_record(element));
      cloud_ = layout_.read_packed(reader_, element.count);
      return;
    }
    if (is_vertices) cloud_ = layout_.allocate(element.count);
    if (std::ranges::any_of(element.properties, &PlyProperty::holds_corners)) {
      reserve_large(faces_.corners, std::min(3 * element.count, reader_.remaining()));
      reserve_large(faces_.ends, element.count);
    }
    const Size plain_rows = header_.is_ascii ? read_text_triangles(element) : read_binary_triangles(element);
    for (Size row = plain_rows; row < element.count; ++row) {
      if (header_.is_ascii) {
        read_text_row(element, row, is_vertices);
      } else {
        read_binary_row(element, row, is_vertices);
      }
    }
  }

  /// Nearly all binary faces are a byte of 3 and three ints. Returns how many came before any other.
  Size read_binary_triangles(const PlyElement& element) {
    constexpr Size row_bytes = 13;
    const PlyProperty& list = element.properties.front();
    const bool has_ints = byte_size(list.type) == 4 && !std::holds_alternative<float>(list.type);
    if (!list.holds_corners || !has_ints || smallest_record(element) != 1) return 0;
    Size row = 0;
    while (row < element.count) {
      const std::string_view block =
          reader_.peek(row_bytes * std::min(element.count - row, FileReader::block_bytes / row_bytes));
      Size at = 0;
      for (; at + row_bytes <= std::ssize(block) && block[at] == 3; at += row_bytes) {
        for (const Size corner : {1, 5, 9})
          faces_.corners.push_back(load_scalar<Index>(&block[at + corner], header_.order));
        faces_.close();
      }
      if (reader_.take(at).empty()) break;
      row += at / row_bytes;
    }
    return row;
  }

  /// Likewise, nearly all text faces are "3 a b c".
  Size read_text_triangles(const PlyElement& element) {
    rows_wrap_ = false;
    if (element.properties.size() != 1 || !element.properties.front().holds_corners) return 0;
    Size row = 0;
    for (Size first = -1; first < row;) {
      first = row;
      const std::string_view block = reader_.peek(FileReader::block_bytes);
      const char *at = block.data(), *const end = at + (block.rfind('\n') + 1);
      while (row < element.count && at != end && take_text_triangle(at)) ++row;
      reader_.take_lines(at - block.data(), row - first);
    }
    return row;
  }

  /// Moves past the line if it is one. The line must end in a line feed, which spares checking for the text's end.
  bool take_text_triangle(const char*& line) {
    constexpr Size most_digits = 9;
    const char* at = line;
    if (*at++ != '3') return false;
    std::array<std::uint32_t, 3> corners{};
    for (std::uint32_t& corner : corners) {
      if (*at++ != ' ') return false;
      const char* const first = at;
      for (; *at >= '0' && *at <= '9'; ++at) corner = 10 * corner + (*at - '0');
      if (at == first || at - first > most_digits) return false;
    }
    while (*at == ' ' || *at == '\r') ++at;
    if (*at != '\n') return false;
    for (const std::uint32_t corner : corners) faces_.corners.push_back(static_cast<Index>(corner));
    faces_.close();
    line = at + 1;
    return true;
  }

  void read_text_row(const PlyElement& element, Size row, bool is_vertex) {
    std::string_view text = lines_.next_row(row, element.count, element.name);
    while (text.starts_with("comment") || text.starts_with("obj_info"))
      text = lines_.next_row(row, element.count, element.name);
    if (!is_vertex && element.name != "face") return;
    Size column = 0;
    for (const PlyProperty& property : element.properties) {
      if (text.empty() && (row == 0 || rows_wrap_)) {
        rows_wrap_ = true;
        text = lines_.next_row(row, element.count, element.name);
      }
      if (property.length_type) {
        read_text_list(property, text);
      } else if (is_vertex) {
        layout_.parse(reader_, text, column++, row, cloud_);
      } else {
        take_value<double>(reader_, text, property.name);
      }
    }
    check_row_end(reader_, text);
  }

  void read_text_list(const PlyProperty& list, std::string_view& text) {
    for (auto left = take_value<std::uint32_t>(reader_, text, list.name); left > 0; --left) {
      if (list.holds_corners) {
        faces_.corners.push_back(take_value<Index>(reader_, text, list.name));
      } else {
        take_value<double>(reader_, text, list.name);
      }
    }
    if (list.holds_corners) faces_.close();
  }

  void read_binary_row(const PlyElement& element, Size row, bool is_vertex) {
    Size column = 0;
    for (const PlyProperty& property : element.properties) {
      if (property.length_type) {
        read_binary_list(property, *property.length_type);
      } else {
        const char* bytes = reader_.take_bytes(byte_size(property.type));
        if (is_vertex) layout_.decode(column++, bytes, 0, row, 1, cloud_);
      }
    }
  }

  void read_binary_list(const PlyProperty& list, const ScalarType& length_type) {
    const Size start = reader_.offset(), item_bytes = byte_size(list.type);
    const double length = load_number(length_type, reader_.take_bytes(byte_size(length_type)), header_.order);
    const bool fits = length >= 0 && length * item_bytes <= reader_.remaining();
    if (!fits) reader_.fail("truncated or damaged: the list at byte ", start, " claims ", length, " items");
    const std::string_view items = reader_.take(static_cast<Size>(length) * item_bytes);
    if (!list.holds_corners) return;
    for (std::size_t at = 0; at < items.size(); at += item_bytes)
      add_corner(load_number(list.type, &items[at], header_.order));
    faces_.close();
  }

  void add_corner(double row) {
    faces_.corners.push_back(row >= 0 && row <= most_points ? static_cast<Index>(row) : no_index);
  }

  FileReader& reader_;
  TextLines lines_;
  PlyHeader header_;
  RecordLayout layout_;
  Cloud cloud_;
  Faces faces_;
  bool rows_wrap_ = false;  ///< The element's first row took several lines, as RealSense's vertices do.
};

inline Cloud read_ply(FileReader& reader, const ReadSettings&) { return PlyReader(reader).read(); }

}  // namespace mrc::detail
