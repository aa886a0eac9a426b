#pragma once

// The safetensors container, for float32 matrices: an 8-byte header length, a JSON header, then the values.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <istream>
#include <map>
#include <ostream>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "mrc/core/tensor.hpp"
#include "mrc/prior/json.hpp"

namespace mrc::detail {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

inline constexpr const char* metadata_key = "__metadata__";

using Metadata = std::map<std::string, std::string>;
using TensorReferences = std::map<std::string, const Tensor&>;

/// Of NamedTensors or TensorReferences.
void write_safetensors(std::ostream& stream, const Metadata& metadata, const auto& tensors) {
  nlohmann::json header{{metadata_key, metadata}};
  std::size_t offset = 0;
  for (const auto& [name, tensor] : tensors) {
    const std::size_t end = offset + tensor.values.size() * sizeof(float);
    header[name] = {{"dtype", "F32"}, {"shape", {tensor.rows, tensor.cols}}, {"data_offsets", {offset, end}}};
    offset = end;
  }
  std::string text = header.dump();
  text.resize(round_up(std::ssize(text), 8), ' ');
  const std::uint64_t length = text.size();
  stream.write(reinterpret_cast<const char*>(&length), sizeof length) << text;
  for (const auto& [name, tensor] : tensors) {
    stream.write(reinterpret_cast<const char*>(tensor.values.data()), std::ssize(tensor.values) * Size{sizeof(float)});
  }
}

/// A stream or a block of memory, not owned.
struct ByteSource {
  Size size;
  std::function<void(Size offset, Size count, char* out)> read;  ///< Is asked only for bytes that exist.

  ByteSource(std::istream& stream)
      : size(stream.seekg(0, std::ios::end).tellg()), read([&stream](Size offset, Size count, char* out) {
          if (!stream.seekg(offset).read(out, count)) throw Error("cannot be read");
        }) {}

  ByteSource(std::span<const std::byte> bytes)
      : size(std::ssize(bytes)), read([bytes](Size offset, Size count, char* out) {
          std::copy_n(reinterpret_cast<const char*>(bytes.data()) + offset, count, out);
        }) {}
};

/// Reads the header at once and the tensors on request. Throws mrc::Error, or as read_json does.
class SafetensorsReader {
 public:
  explicit SafetensorsReader(ByteSource source) : source_(std::move(source)) {
    constexpr std::uint64_t longest_header = 16 << 20;
    std::uint64_t length = 0;
    constexpr Size length_bytes = sizeof length;
    char first = 0;
    if (source_.size > length_bytes) {
      source_.read(0, length_bytes, reinterpret_cast<char*>(&length));
      source_.read(length_bytes, 1, &first);
    }
    if (length > longest_header || first != '{') throw Error("not a safetensors file");
    data_begin_ = length_bytes + static_cast<Size>(length);
    if (data_begin_ > source_.size) throw Error("truncated: the file ends inside its header");
    std::string text(length, ' ');
    source_.read(length_bytes, std::ssize(text), text.data());
    header_ = nlohmann::json::parse(text);
    if (const nlohmann::json* metadata = find_member(header_, metadata_key)) {
      for (const auto& [key, value] : members(*metadata)) read_json(value, metadata_[key]);
    }
  }

  const Metadata& metadata() const { return metadata_; }

  /// Empty if the metadata has no such key.
  MRC_NOINLINE std::string text(const char* key) const {
    const auto found = metadata_.find(key);
    return found == metadata_.end() ? std::string() : found->second;
  }

  MRC_NOINLINE nlohmann::json json(const char* key) const { return nlohmann::json::parse(text(key)); }

  NamedTensors tensors() const {
    NamedTensors tensors;
    const Size data_size = source_.size - data_begin_;
    Size unread = data_size;
    for (const auto& [name, entry] : members(header_)) {
      if (name == metadata_key) continue;
      std::string type;
      std::vector<Size> shape, offsets;
      read_field(entry, "dtype", type);
      read_field(entry, "shape", shape);
      read_field(entry, "data_offsets", offsets);
      if (type != "F32" || shape.size() != 2 || offsets.size() != 2)
        throw Error(join("the tensor ", name, " is not a float32 matrix"));
      const Size rows = shape[0], cols = shape[1], begin = offsets[0], end = offsets[1];
      if (end > data_size) throw Error(join("truncated: the file ends inside the tensor ", name));
      if (std::min({rows, cols, begin}) < 0 || !std::in_range<Index>(std::max(rows, cols)) || end < begin ||
          rows * cols > unread / 4 || end - begin != rows * cols * 4) {
        throw Error(join("damaged: the shape and offsets of the tensor ", name, " disagree"));
      }
      unread -= end - begin;
      Tensor& tensor = tensors[name] = {rows, cols, std::vector<float>(rows * cols)};
      source_.read(data_begin_ + begin, end - begin, reinterpret_cast<char*>(tensor.values.data()));
    }
    return tensors;
  }

 private:
  ByteSource source_;
  nlohmann::json header_;
  Metadata metadata_;
  Size data_begin_ = 0;
};

}  // namespace mrc::detail
