#pragma once

// The safetensors container, for float32 matrices: an 8-byte header length, a JSON header, then the values.

#include <bit>
#include <cstdint>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <string>

#include "mrc/core/tensor.hpp"
#include "mrc/io/file.hpp"

namespace mrc::detail {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

using Metadata = std::map<std::string, std::string>;
using TensorPointers = std::map<std::string, const Tensor*>;

inline void write_safetensors(std::ostream& stream, const Metadata& metadata, const TensorPointers& tensors) {
  nlohmann::json header{{"__metadata__", metadata}};
  std::size_t offset = 0;
  for (const auto& [name, tensor] : tensors) {
    const std::size_t end = offset + tensor->values.size() * sizeof(float);
    header[name] = {{"dtype", "F32"}, {"shape", {tensor->rows, tensor->cols}}, {"data_offsets", {offset, end}}};
    offset = end;
  }
  std::string text = header.dump();
  text.resize(round_up(std::ssize(text), 8), ' ');
  const std::uint64_t length = text.size();
  stream.write(reinterpret_cast<const char*>(&length), sizeof length) << text;
  for (const auto& [name, tensor] : tensors) {
    stream.write(reinterpret_cast<const char*>(tensor->values.data()),
                 std::ssize(tensor->values) * Size{sizeof(float)});
  }
}

/// Reads the header at once and the tensors on request. Throws mrc::Error or nlohmann::json::exception.
class SafetensorsReader {
 public:
  explicit SafetensorsReader(std::istream& stream) : stream_(&stream) {
    constexpr std::uint64_t longest_header = 16 << 20;
    const Size total = stream.seekg(0, std::ios::end).tellg();
    std::uint64_t length = 0;
    stream.seekg(0).read(reinterpret_cast<char*>(&length), sizeof length);
    if (!stream || length > longest_header || stream.peek() != '{') throw Error("not a safetensors file");
    data_begin_ = static_cast<Size>(sizeof length + length);
    data_size_ = total - data_begin_;
    if (data_size_ < 0) throw Error("truncated: the file ends inside its header");
    std::string text(length, ' ');
    stream.read(text.data(), std::ssize(text));
    header_ = nlohmann::json::parse(text);
    metadata_ = header_.value("__metadata__", Metadata{});
    header_.erase("__metadata__");
  }

  const Metadata& metadata() const { return metadata_; }

  NamedTensors tensors() const {
    NamedTensors tensors;
    Size unread = data_size_;
    for (const auto& [name, entry] : header_.items()) {
      const auto shape = entry.at("shape").get<std::vector<std::int32_t>>();
      const auto [begin, end] = entry.at("data_offsets").get<std::pair<Size, Size>>();
      if (entry.at("dtype") != "F32" || shape.size() != 2)
        throw Error("the tensor " + name + " is not a float32 matrix");
      if (end > data_size_) throw Error("truncated: the file ends inside the tensor " + name);
      const Size count = Size{shape[0]} * shape[1];
      if (shape[0] < 0 || shape[1] < 0 || begin < 0 || end < begin || count > unread / 4 || end - begin != count * 4) {
        throw Error("damaged: the shape and offsets of the tensor " + name + " disagree");
      }
      unread -= end - begin;
      Tensor& tensor = tensors[name] = {shape[0], shape[1], std::vector<float>(count)};
      stream_->seekg(data_begin_ + begin).read(reinterpret_cast<char*>(tensor.values.data()), end - begin);
      if (!*stream_) throw Error("the tensor " + name + " cannot be read");
    }
    return tensors;
  }

 private:
  std::istream* stream_;
  nlohmann::json header_;
  Metadata metadata_;
  Size data_begin_ = 0;
  Size data_size_ = 0;
};

}  // namespace mrc::detail
