#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "mrc/io/stream/file_reader.hpp"

namespace mrc::detail {

inline constexpr std::string_view npy_signature = "\x93NUMPY";

struct NpyHeader {
  ScalarType type;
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
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == std::string_view::npos) reader.fail("the NPY header has no '", key, "'");
  return skip_blanks(dictionary.substr(colon + 1));
}

inline void parse_npy_type(const FileReader& reader, std::string_view text, NpyHeader& header) {
  if (text.starts_with('[')) reader.fail("the array has named fields; save a plain array of numbers, N x 3");
  if (!text.empty()) text = text.substr(1, text.find(text.front(), 1) - 1);
  std::string_view code = text;
  if (code.starts_with('<')) header.order = std::endian::little;
  if (code.starts_with('>')) header.order = std::endian::big;
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  if (code == "O") reader.fail("the array holds pickled Python objects; save a plain array of numbers, N x 3");
  const auto type = find_scalar_type(scalar_codes, code);
  if (!type) reader.fail("the array's type is ", excerpt(text), "; expected float16, float32, float64 or integers");
  header.type = *type;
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
  parse_npy_type(reader, find_npy_value(reader, dictionary, "descr"), header);
  header.shape = parse_npy_shape(reader, find_npy_value(reader, dictionary, "shape"));
  const std::string_view fortran_order = find_npy_value(reader, dictionary, "fortran_order");
  header.fortran_order = fortran_order.starts_with("True");
  if (!header.fortran_order && !fortran_order.starts_with("False")) {
    reader.fail("invalid NPY fortran_order ", excerpt(fortran_order));
  }
  return header;
}

}  // namespace mrc::detail
