#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "mrc/cloud/cloud.hpp"
#include "mrc/cloud/field_names.hpp"
#include "mrc/io/mesh/text.hpp"
#include "mrc/io/ply/header.hpp"
#include "mrc/io/stream/coordinates.hpp"
#include "mrc/io/stream/file_reader.hpp"
#include "mrc/io/stream/input_checks.hpp"
#include "mrc/io/stream/record_layout.hpp"

namespace mrc::detail {

/// Reads the vertices. It walks the other elements too, since wrong counts show only in where the file ends.
class PlyReader {
 public:
  explicit PlyReader(const std::filesystem::path& path) : reader_(path), header_(read_ply_header(reader_)) {}

  Cloud read() {
    Cloud cloud = read_elements(nullptr);
    keep_finite_points(reader_.path(), cloud);
    if (header_.is_ascii && has_float_coordinates(find_vertices())) round_to_float_if_harmless(cloud);
    return cloud;
  }

  /// Without faces it is a cloud, and is read as one.
  Mesh read_mesh() {
    const auto has_faces = [](const PlyElement& element) {
      return element.count > 0 && find_corners(element) != nullptr;
    };
    if (std::none_of(header_.elements.begin(), header_.elements.end(), has_faces)) return {read(), {}};
    Mesh mesh;
    mesh.vertices = read_elements(&mesh);
    return mesh;
  }

 private:
  /// Returns the vertices, and adds the faces to `mesh` unless it is null.
  Cloud read_elements(Mesh* mesh) {
    const PlyElement& vertices = find_vertices();
    const RecordLayout layout = vertex_layout(vertices);
    Cloud cloud;
    for (const PlyElement& element : header_.elements) {
      if (element.properties.empty()) continue;
      check_claimed_rows(reader_, element.count, excerpt(element.name), smallest_record(element), header_.is_ascii);
      if (&element == &vertices) {
        cloud = read_vertices(vertices, layout);
      } else if (mesh != nullptr && find_corners(element) != nullptr) {
        read_faces(element, *mesh);
      } else {
        skip(element);
      }
    }
    check_end();
    return cloud;
  }

  static const PlyProperty* find_corners(const PlyElement& element) {
    for (const PlyProperty& property : element.properties) {
      if (element.name == "face" && property.length_type && property.name.starts_with("vertex_ind")) return &property;
    }
    return nullptr;
  }

  void read_faces(const PlyElement& faces, Mesh& mesh) {
    wanted_list_ = find_corners(faces);
    for (Size row = 0; row < faces.count; ++row) {
      list_items_.clear();
      if (header_.is_ascii) {
        walk_text_row(faces, row, [](Size, std::string_view) { return true; });
      } else {
        walk_binary_row(faces, [](Size, const char*) {});
      }
      mesh.add_polygon(list_items_);
    }
  }

  const PlyElement& find_vertices() const {
    for (const PlyElement& element : header_.elements) {
      if (element.name != "vertex") continue;
      if (element.count == 0) reader_.fail("the cloud has no points: the header says 'element vertex 0'");
      return element;
    }
    reader_.fail("the cloud has no points: the header has no 'vertex' element");
  }

  const PlyProperty& find_coordinate(const PlyElement& vertices, int axis) const {
    for (const char* names : {"xyz", "XYZ"}) {
      for (const PlyProperty& property : vertices.properties) {
        if (!property.length_type && property.name == std::string_view(names + axis, 1)) return property;
      }
    }
    reader_.fail("the vertices have no property '", "xyz"[axis], "'");
  }

  bool has_float_coordinates(const PlyElement& vertices) const {
    const auto is_float = [&](int axis) { return std::holds_alternative<float>(find_coordinate(vertices, axis).type); };
    return is_float(0) && is_float(1) && is_float(2);
  }

  RecordLayout vertex_layout(const PlyElement& vertices) const {
    const std::array axes{&find_coordinate(vertices, 0), &find_coordinate(vertices, 1), &find_coordinate(vertices, 2)};
    RecordLayout layout(header_.order);
    FieldNames names;
    for (const PlyProperty& property : vertices.properties) {
      const auto axis = static_cast<int>(std::find(axes.begin(), axes.end(), &property) - axes.begin());
      if (axis < 3) {
        layout.add_coordinate(axis, property.type);
      } else if (!property.length_type) {
        layout.add_field(names.claim(property.name), property.type);
      }
    }
    return layout;
  }

  /// With every list empty and, in text, every value one digit and one separator.
  Size smallest_record(const PlyElement& element) const {
    Size bytes = 0;
    for (const PlyProperty& p : element.properties) {
      bytes += header_.is_ascii ? 2 : byte_size(p.length_type.value_or(p.type));
    }
    return bytes;
  }

  void check_end() {
    if (!header_.is_ascii) return check_only_padding_remains(reader_);
    while (const auto line = next_ply_line(reader_, header_.line_end)) {
      if (!is_padding(*line)) reader_.fail_on_line("more rows than the header counts: ", excerpt(*line));
    }
  }

  Cloud read_vertices(const PlyElement& vertices, const RecordLayout& layout) {
    check_point_count(reader_, vertices.count);
    if (!header_.is_ascii && !vertices.has_lists()) return layout.read_packed(reader_, vertices.count);
    Cloud cloud = layout.allocate(vertices.count);
    for (Size row = 0; row < vertices.count; ++row) {
      if (header_.is_ascii) {
        walk_text_row(vertices, row,
                      [&](Size column, std::string_view word) { return layout.parse(column, word, row, cloud); });
      } else {
        walk_binary_row(vertices,
                        [&](Size column, const char* bytes) { layout.decode(column, bytes, 0, row, 1, cloud); });
      }
    }
    return cloud;
  }

  void skip(const PlyElement& element) {
    if (!header_.is_ascii && !element.has_lists()) return reader_.skip(element.count * smallest_record(element));
    for (Size row = 0; row < element.count; ++row) {
      if (header_.is_ascii) {
        next_row(element, row);
      } else {
        walk_binary_row(element, [](Size, const char*) {});
      }
    }
  }

  std::string_view next_row(const PlyElement& element, Size row) {
    if (const auto line = next_ply_line(reader_, header_.line_end)) return *line;
    reader_.fail_on_line("truncated: the file ends after ", row, " of ", element.count, ' ', excerpt(element.name),
                         " rows");
  }

  /// Calls `store(column, word)` for each property that is not a list.
  template <class Store>
  void walk_text_row(const PlyElement& element, Size row, const Store& store) {
    std::string_view text = next_row(element, row);
    Size column = 0;
    for (const PlyProperty& property : element.properties) {
      const auto next_word = [&] {
        const std::string_view word = take_word(text);
        if (word.empty()) reader_.fail_on_line("the row ends without a value for ", excerpt(property.name));
        return word;
      };
      const std::string_view word = next_word();
      if (property.length_type) {
        const Size length = parse_number<Size>(word).value_or(-1);
        if (length < 0) fail_on_value(word, property);
        for (Size item = 0; item < length; ++item) {
          std::string_view value = next_word();
          if (&property == wanted_list_) list_items_.push_back(take_number<Size>(reader_, value, "a vertex number"));
        }
      } else if (!store(column++, word)) {
        fail_on_value(word, property);
      }
    }
    const std::string_view extra = take_word(text);
    if (!extra.empty())
      reader_.fail_on_line("the row has more values than the header has properties: ", excerpt(extra));
  }

  [[noreturn]] void fail_on_value(std::string_view word, const PlyProperty& property) const {
    const bool has_comma = word.find(',') != std::string_view::npos;
    reader_.fail_on_line(excerpt(word), " is not a valid value for ", excerpt(property.name),
                         has_comma ? "; PLY takes decimal points, and spaces between values" : "");
  }

  /// Calls `store(column, bytes)` for each property that is not a list.
  template <class Store>
  void walk_binary_row(const PlyElement& element, const Store& store) {
    Size column = 0;
    for (const PlyProperty& property : element.properties) {
      if (property.length_type) {
        walk_binary_list(property);
      } else {
        store(column++, reader_.take(byte_size(property.type)).data());
      }
    }
  }

  double take_binary(const ScalarType& type) {
    const auto load = [&]<class Stored>(Stored) -> double {
      return load_scalar<Stored>(reader_.take(sizeof(Stored)).data(), header_.order);
    };
    return std::visit(load, type);
  }

  void walk_binary_list(const PlyProperty& list) {
    const Size start = reader_.offset();
    const Size item_bytes = byte_size(list.type);
    const double length = take_binary(*list.length_type);
    const bool fits = length >= 0 && length * item_bytes <= reader_.remaining();
    if (!fits) reader_.fail("truncated or damaged: the list at byte ", start, " claims ", length, " items");
    if (&list != wanted_list_) return reader_.skip(static_cast<Size>(length) * item_bytes);
    for (auto left = static_cast<Size>(length); left > 0; --left) {
      const double index = take_binary(list.type);
      list_items_.push_back(index >= 0 && index <= most_points ? static_cast<Size>(index) : no_index);
    }
  }

  FileReader reader_;
  PlyHeader header_;
  const PlyProperty* wanted_list_ = nullptr;  ///< Walking a row puts this list into `list_items_`.
  std::vector<Size> list_items_;
};

inline Cloud read_ply(const std::filesystem::path& path) { return PlyReader(path).read(); }
inline Mesh read_ply_mesh(const std::filesystem::path& path) { return PlyReader(path).read_mesh(); }

}  // namespace mrc::detail
