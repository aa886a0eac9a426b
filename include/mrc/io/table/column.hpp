#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "mrc/cloud/field.hpp"
#include "mrc/core/host_memory.hpp"
#include "mrc/io/table/cells.hpp"

namespace mrc::detail {

/// Gathers a column of delimited text, whose type shows only once all of it is read.
class TableColumn {
 public:
  /// Labels are told apart by their spelling. They are numbers only if that merges none.
  explicit TableColumn(bool holds_labels) : holds_labels_(holds_labels) {}

  bool holds_labels() const { return holds_labels_; }

  void reserve(Size rows) { reserve_large(values_, rows); }

  void add_missing() { values_.push_back(std::numeric_limits<double>::quiet_NaN()); }

  void add_number(double value, std::string_view text) {
    if (holds_labels_) return std::isnan(value) ? add_missing() : add_word(text);
    if (std::abs(value) >= first_inexact) note_long_number(text);
    values_.push_back(value);
    has_numbers_ = true;
  }

  /// Fields hold numbers, so words are numbered from 1 as they first appear.
  MRC_NOINLINE void add_word(std::string_view word) {
    auto entry = numbers_.find(word);
    if (entry == numbers_.end()) {
      words_.push_back(word_of_cell(word));
      entry = numbers_.emplace(word, words_.size()).first;
    }
    values_.push_back(entry->second);
  }

  bool is_blank() const { return !has_numbers_ && words_.empty(); }
  bool is_mixed() const { return has_numbers_ && !words_.empty(); }

  Field release(std::string name) {
    if (holds_labels_) turn_labels_into_numbers();
    return {std::move(name), release_values(), std::move(words_)};
  }

 private:
  static constexpr double first_inexact = 0x1p53;

  /// A double rounds the time in nanoseconds, and other long whole numbers.
  MRC_NOINLINE void note_long_number(std::string_view text) {
    const auto number = text.starts_with('-') ? std::optional<std::uint64_t>(parse_exactly<std::int64_t>(text))
                                              : parse_exactly<std::uint64_t>(text);
    if (number) long_numbers_.push_back(*number);
  }

  void turn_labels_into_numbers() {
    std::vector<double> numbers;
    for (const std::string& word : words_) {
      const std::optional<double> number = parse_cell(word);
      if (!number || !(std::abs(*number) < first_inexact)) return;
      numbers.push_back(*number);
    }
    if (std::set(numbers.begin(), numbers.end()).size() < numbers.size()) return;
    for (double& value : values_) {
      if (!std::isnan(value)) value = numbers[static_cast<Size>(value) - 1];
    }
    words_.clear();
  }

  /// Whole numbers take an integer type, as viewers expect of colours and labels.
  Column release_values() {
    if (all_fit<std::uint8_t>()) return release_as<std::uint8_t>();
    if (all_fit<std::int32_t>()) return release_as<std::int32_t>();
    const auto is_long = [](double value) { return std::abs(value) >= first_inexact; };
    if (!long_numbers_.empty() && std::ranges::count_if(values_, is_long) == std::ssize(long_numbers_)) {
      if (all_fit<std::uint64_t>()) return release_as<std::uint64_t>();
      if (all_fit<std::int64_t>()) return release_as<std::int64_t>();
    }
    return std::move(values_);
  }

  template <class T>
  bool all_fit() const {
    return std::ranges::all_of(values_, [](double value) {
      using Limits = std::numeric_limits<T>;
      if (value < static_cast<double>(Limits::min()) || !(value <= static_cast<double>(Limits::max()))) return false;
      return (sizeof(T) == 8 && std::abs(value) >= first_inexact) ||
             value == static_cast<double>(static_cast<T>(value));
    });
  }

  template <class T>
  std::vector<T> release_as() {
    const std::vector<double> values = std::move(values_);
    std::vector<T> whole(values.size());
    auto long_number = long_numbers_.begin();
    std::ranges::transform(values, whole.begin(), [&](double value) {
      return sizeof(T) < 8 || std::abs(value) < first_inexact ? static_cast<T>(value) : static_cast<T>(*long_number++);
    });
    return whole;
  }

  bool holds_labels_;
  bool has_numbers_ = false;
  std::vector<double> values_;
  std::vector<std::uint64_t> long_numbers_;  ///< Exactly, in their order.
  std::map<std::string, Size, std::less<>> numbers_;
  std::vector<std::string> words_;
};

}  // namespace mrc::detail
