#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "mrc/io/stream/input_checks.hpp"
#include "mrc/io/stream/record_layout.hpp"

namespace mrc::detail {

inline constexpr std::string_view npy_signature = "\x93NUMPY";

struct NpyHeader {
  ScalarType type;                   ///< Of a plain array.
  std::vector<RecordValue> members;  ///< Of a structured one.
  std::endian order = std::endian::native;
  bool fortran_order = false;
  std::vector<Size> shape;

  std::string shape_text() const {
    std::string text;
    for (const Size extent : shape) text += (text.empty() ? "" : " x ") + std::to_string(extent);
    return text.empty() ? "()" : text;
  }
};

/// The text of the header's Python dictionary from the value of `key` on.
inline std::string_view find_npy_value(const FileReader& reader, std::string_view dictionary, std::string_view key) {
  const std::size_t colon = dictionary.find(':', dictionary.rfind(key));
  if (colon == std::string_view::npos) reader.fail("the NPY header has no '", key, "'");
  return skip_blanks(dictionary.substr(colon + 1));
}

/// Removes a Python string, and any comma after it, from the start of `text`.
inline std::string_view take_npy_string(const FileReader& reader, std::string_view& text) {
  const std::size_t close = text.find_first_of("'\"") == 0 ? text.find(text.front(), 1) : std::string_view::npos;
  if (close == std::string_view::npos) reader.fail("the array's type is nested or damaged at ", excerpt(text));
  const std::string_view word = text.substr(1, close - 1);
  text.remove_prefix(std::min(text.find_first_not_of(", ", close + 1), text.size()));
  return word;
}

/// A type that has a byte order sets the header's.
inline ScalarType parse_npy_type(const FileReader& reader, std::string_view text, NpyHeader& header) {
  if (text.find_first_of("<>") == 0) {
    const std::endian order = text.starts_with('<') ? std::endian::little : std::endian::big;
    const auto is_wide = [](const RecordValue& member) { return byte_size(member.type) > 1; };
    if (order != header.order && std::ranges::any_of(header.members, is_wide))
      reader.fail("the array's fields differ in byte order");
    header.order = order;
  }
  const std::string_view code = text.substr(text.find_first_of("<>|=") == 0 ? 1 : 0);
  if (code == "O") reader.fail("the array holds pickled Python objects; save a plain array of numbers, N x 3");
  const auto type = find_scalar_type(scalar_codes, code == "b1" ? "u1" : code);
  if (!type) reader.fail("the array's type is ", excerpt(text), "; expected float16, float32, float64 or integers");
  return *type;
}

inline std::vector<Size> parse_npy_shape(const FileReader& reader, std::string_view text) {
  const std::size_t close = text.find(')');
  if (!text.starts_with('(') || close == std::string_view::npos) reader.fail("invalid NPY shape ", excerpt(text));
  std::string extents(text.substr(1, close - 1));
  for (char& c : extents) {
    if (c == ',' || c == 'L') c = ' ';  // Python 2 wrote "(5L, 3L)".
  }
  std::vector<Size> shape;
  std::string_view rest = extents;
  for (auto word = take_word(rest); !word.empty(); word = take_word(rest)) shape.push_back(parse_count(reader, word));
  return shape;
}

/// A list such as [('xyz', '<f4', (3,)), ('', '|V4')], whose second member is padding.
inline void parse_npy_members(const FileReader& reader, std::string_view text, NpyHeader& header) {
  for (text.remove_prefix(1); text.starts_with('(');) {
    text.remove_prefix(1);
    const std::string name(take_npy_string(reader, text));
    const std::string_view code = take_npy_string(reader, text);
    const bool is_padding = name.empty() && code.starts_with("|V");
    const ScalarType type = is_padding ? std::uint8_t{} : parse_npy_type(reader, code, header);
    std::vector<Size> extents{is_padding ? parse_count(reader, code.substr(2)) : 1};
    if (text.starts_with('(')) extents = parse_npy_shape(reader, text);
    if (extents.size() != 1 || extents.front() > most_columns - std::ssize(header.members))
      reader.fail("the array's field ", excerpt(name), " has too many values");
    for (Size item = 0; item < extents.front(); ++item)
      header.members.push_back({extents.front() == 1 || name.empty() ? name : join(name, '_', item), type});
    text.remove_prefix(std::min(text.find_first_not_of("), ", text.find(')')), text.size()));
  }
  if (header.members.empty() || !text.starts_with(']')) reader.fail("the array's type is damaged at ", excerpt(text));
}

/// Leaves `reader` at the first byte of the data.
inline NpyHeader read_npy_header(FileReader& reader) {
  if (reader.peek(2) == "PK") reader.fail("this is a zip archive, such as .npz; save one array with numpy.save");
  if (!reader.accept(npy_signature)) reader.fail("not an NPY file: it starts with ", excerpt(reader.peek(8)));
  const int major = static_cast<unsigned char>(reader.take(2).front());
  if (major < 1 || major > 3) reader.fail("NPY version ", major, " is not supported; versions 1 to 3 are");
  const Size length = major == 1 ? reader.take<std::uint16_t>() : reader.take<std::uint32_t>();
  if (length > longest_header) reader.fail("damaged: the NPY header claims to be ", length, " bytes long");
  const std::string_view dictionary = reader.take(length);

  NpyHeader header;
  std::string_view type = find_npy_value(reader, dictionary, "descr");
  if (type.starts_with('[')) {
    parse_npy_members(reader, type, header);
  } else {
    header.type = parse_npy_type(reader, take_npy_string(reader, type), header);
  }
  header.shape = parse_npy_shape(reader, find_npy_value(reader, dictionary, "shape"));
  const std::string_view fortran_order = find_npy_value(reader, dictionary, "fortran_order");
  header.fortran_order = fortran_order.starts_with("True");
  if (!header.fortran_order && !fortran_order.starts_with("False")) {
    reader.fail("invalid NPY fortran_order ", excerpt(fortran_order));
  }
  return header;
}

}  // namespace mrc::detail
