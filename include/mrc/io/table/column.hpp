#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <map>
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
  void reserve(Size rows) { reserve_large(values_, rows); }

  void add_missing() { values_.push_back(std::numeric_limits<double>::quiet_NaN()); }

  void add_number(double value) {
    values_.push_back(value);
    has_numbers_ = true;
  }

  /// Fields hold numbers, so words are numbered from 1 as they first appear.
  void add_word(std::string_view word) {
    const auto [entry, is_new] = numbers_.try_emplace(std::string(word), std::ssize(words_) + 1);
    if (is_new) words_.push_back(word_of_cell(word));
    values_.push_back(entry->second);
  }

  bool is_blank() const { return !has_numbers_ && words_.empty(); }
  bool is_mixed() const { return has_numbers_ && !words_.empty(); }

  Field release(std::string name) { return {std::move(name), release_values(), std::move(words_)}; }

 private:
  /// Whole numbers take an integer type, as viewers expect of colours and labels.
  Column release_values() {
    std::vector<double> values = std::move(values_);
    if (all_fit<std::uint8_t>(values)) return std::vector<std::uint8_t>(values.begin(), values.end());
    if (all_fit<std::int32_t>(values)) return std::vector<std::int32_t>(values.begin(), values.end());
    return values;
  }

  template <class T>
  static bool all_fit(const std::vector<double>& values) {
    return std::ranges::all_of(values, [](double value) {
      return value >= std::numeric_limits<T>::min() && value <= std::numeric_limits<T>::max() &&
             value == static_cast<T>(value);
    });
  }

  std::vector<double> values_;
  std::map<std::string, Size> numbers_;
  std::vector<std::string> words_;
  bool has_numbers_ = false;
};

}  // namespace mrc::detail
