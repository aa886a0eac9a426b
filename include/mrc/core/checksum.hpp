#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

namespace mrc::detail {

/// Fletcher's two running sums, modulo 2^64, over 32-bit words. It finds accidents, not forgeries.
class Checksum {
 public:
  void add(std::span<const float> values) {
    for (const float value : values) add_word(std::bit_cast<std::uint32_t>(value));
  }
  void add(std::string_view text) {
    for (const char letter : text) add_word(static_cast<unsigned char>(letter));
  }

  std::uint64_t value() const { return std::rotl(sum_, 32) ^ sum_of_sums_; }

 private:
  void add_word(std::uint32_t word) {
    sum_ += word;
    sum_of_sums_ += sum_;
  }

  std::uint64_t sum_ = 1;
  std::uint64_t sum_of_sums_ = 0;
};

}  // namespace mrc::detail
