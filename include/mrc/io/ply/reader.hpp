#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <variant>

#include "mrc/cloud/field_names.hpp"
#include "mrc/io/ply/header.hpp"
#include "mrc/io/stream/coordinates.hpp"
#include "mrc/io/stream/record_layout.hpp"

namespace mrc::detail {

/// Reads the vertices and faces. It walks the other elements too, since wrong counts show only in where the file ends.
class PlyReader {
 public:
  explicit PlyReader(FileReader& reader) : reader_(reader), header_(read_ply_header(reader)), layout_(header_.order) {}

  Cloud read() {
    const PlyElement& vertices = find_vertices();
    lay_out(vertices);
    for (const PlyElement& element : header_.elements) {
      if (element.properties.empty()) continue;
      check_claimed_rows(reader_, element.count, excerpt(element.name), smallest_record(element), header_.is_ascii);
      read_element(element, &element == &vertices);
    }
    check_end();
    if (header_.is_ascii && layout_.has_float_coordinates()) round_to_float_if_harmless(cloud_);
    cloud_.faces = std::move(faces_);
    return std::move(cloud_);
  }

 private:
  const PlyElement& find_vertices() const {
    const auto vertices = std::ranges::find(header_.elements, "vertex", &PlyElement::name);
    if (vertices == header_.elements.end()) reader_.fail("the cloud has no points: the header has no 'vertex' element");
    if (vertices->count == 0) reader_.fail("the cloud has no points: the header says 'element vertex 0'");
    return *vertices;
  }

  const PlyProperty* find_coordinate(const PlyElement& vertices, int axis) const {
    for (const char* names : {"xyz", "XYZ"}) {
      for (const PlyProperty& property : vertices.properties) {
        if (!property.length_type && property.name == std::string_view(names + axis, 1)) return &property;
      }
    }
    reader_.fail("the vertices have no property '", "xyz"[axis], "'");
  }

  void lay_out(const PlyElement& vertices) {
    const std::array axes{find_coordinate(vertices, 0), find_coordinate(vertices, 1), find_coordinate(vertices, 2)};
    FieldNames names;
    for (const PlyProperty& property : vertices.properties) {
      const auto axis = static_cast<int>(std::ranges::find(axes, &property) - axes.begin());
      if (axis < 3) {
        layout_.add_coordinate(axis, property.type);
      } else if (!property.length_type) {
        layout_.add_field(names.claim(property.name), property.type);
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

  void check_end() {
    if (!header_.is_ascii) return check_only_padding_remains(reader_);
    while (const auto line = next_ply_line(reader_, header_.line_end)) {
      if (!is_padding(*line)) reader_.fail_on_line("more rows than the header counts: ", excerpt(*line));
    }
  }

  void read_element(const PlyElement& element, bool is_vertices) {
    if (!header_.is_ascii && !element.has_lists()) {
      if (!is_vertices) return reader_.skip(element.count * smallest_record(element));
      cloud_ = layout_.read_packed(reader_, element.count);
      return;
    }
    if (is_vertices) cloud_ = layout_.allocate(element.count);
    for (Size row = 0; row < element.count; ++row) {
      if (header_.is_ascii) {
        read_text_row(element, row, is_vertices);
      } else {
        read_binary_row(element, row, is_vertices);
      }
    }
  }

  void read_text_row(const PlyElement& element, Size row, bool is_vertex) {
    std::string_view text = next_ply_line(reader_, header_.line_end).value_or("");
    if (text.empty()) {
      reader_.fail_on_line("truncated: the file ends after ", row, " of ", element.count, ' ', excerpt(element.name),
                           " rows");
    }
    if (!is_vertex && element.name != "face") return;
    Size column = 0;
    for (const PlyProperty& property : element.properties) {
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
      const auto item = take_value<double>(reader_, text, list.name);
      if (list.holds_corners) add_corner(item);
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
  PlyHeader header_;
  RecordLayout layout_;
  Cloud cloud_;
  Faces faces_;
};

inline Cloud read_ply(FileReader& reader, const ReadSettings&) { return PlyReader(reader).read(); }

}  // namespace mrc::detail
