#pragma once

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <memory>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "mrc/io/stream/file.hpp"
#include "mrc/io/stream/limits.hpp"
#include "mrc/io/stream/read_settings.hpp"
#include "mrc/io/stream/scalar.hpp"

namespace mrc::detail {

/// Hands out a file's bytes or lines from a small buffer, and knows its position for error messages.
/// What it returns is valid until the next call that reads.
class FileReader {
 public:
  static constexpr Size block_bytes = Size{1} << 16;

  explicit FileReader(const std::filesystem::path& path) : path_(path) {
    start(std::make_unique<std::ifstream>(open_for_reading(path)));
  }

  /// Reads these bytes from now on, in place of the file's.
  void substitute(std::string bytes) { start(std::make_unique<std::istringstream>(std::move(bytes))); }

  const std::filesystem::path& path() const { return path_; }
  Size offset() const { return offset_; }
  Size remaining() const { return size_ - offset_; }

  /// The next `count` bytes, or all that remain, without moving on.
  std::string_view peek(Size count) {
    count = std::min(count, remaining());
    if (count > buffered()) refill(count);
    return {buffer_.data() + begin_, static_cast<std::size_t>(count)};
  }

  std::string_view take(Size count) {
    if (count > remaining()) fail_truncated();
    const std::string_view bytes = peek(count);
    advance(count);
    return bytes;
  }

  const char* take_bytes(Size count) { return take(count).data(); }

  /// A little-endian number.
  template <class T>
  T take() {
    return load_little_endian<T>(take_bytes(sizeof(T)));
  }

  void skip(Size count) { seek(offset_ + count); }

  /// Moves to a byte of the file without reading what lies between.
  void seek(Size offset) {
    if (offset < 0 || offset > size_) fail_truncated();
    buffer_.clear();
    begin_ = 0;
    offset_ = offset;
    stream_->seekg(offset);
  }

  /// Moves past `text` if it comes next.
  bool accept(std::string_view text) {
    const auto length = static_cast<Size>(text.size());
    if (peek(length) != text) return false;
    take(length);
    return true;
  }

  /// The text before the next `terminator`, which the last line may lack. Nothing at the end of the file.
  std::optional<std::string_view> line(char terminator) {
    if (remaining() == 0) return std::nullopt;
    ++line_number_;
    const std::string_view at_hand(buffer_.data() + begin_, buffered());
    if (const std::size_t length = at_hand.find(terminator); length != std::string_view::npos) {
      advance(static_cast<Size>(length) + 1);
      return at_hand.substr(0, length);
    }
    for (Size window = std::max<Size>(buffered(), 1);; window = std::min(2 * window, longest_line + 1)) {
      const std::size_t length = peek(window).find(terminator);
      if (length != std::string_view::npos) return take(static_cast<Size>(length) + 1).substr(0, length);
      if (window >= remaining()) return take(remaining());
      if (window > longest_line) fail_on_line("the line is too long to be text: the limit is ", longest_line, " bytes");
    }
  }

  /// Moves past whole lines that were read through `peek`.
  void take_lines(Size bytes, Size lines) {
    take(bytes);
    line_number_ += lines;
  }

  template <class... Parts>
  [[noreturn]] void fail(const Parts&... cause) const {
    throw FileError(path_, join(cause...));
  }

  template <class... Parts>
  [[noreturn]] void fail_on_line(const Parts&... cause) const {
    fail("line ", line_number_, ": ", cause...);
  }

 private:
  void start(std::unique_ptr<std::istream> stream) {
    stream_ = std::move(stream);
    size_ = stream_->seekg(0, std::ios::end).tellg();
    if (!*stream_) fail("cannot be read");
    seek(0);
  }

  void advance(Size count) {
    begin_ += count;
    offset_ += count;
  }

  Size buffered() const { return static_cast<Size>(buffer_.size()) - begin_; }

  [[noreturn]] void fail_truncated() const { fail("truncated: the file ends early, at byte ", size_); }

  void refill(Size count) {
    const Size kept = buffered();
    const Size wanted = std::min(std::max(count, block_bytes), remaining());
    if (kept > 0) std::memmove(buffer_.data(), buffer_.data() + begin_, kept);
    buffer_.resize(wanted);
    begin_ = 0;
    if (!stream_->read(buffer_.data() + kept, wanted - kept)) fail("cannot be read at byte ", offset_ + kept);
  }

  std::filesystem::path path_;
  std::unique_ptr<std::istream> stream_;
  std::vector<char> buffer_;
  Size begin_ = 0;  ///< Where `offset_` lies in the buffer.
  Size offset_ = 0;
  Size size_ = 0;
  Size line_number_ = 0;
};

}  // namespace mrc::detail
