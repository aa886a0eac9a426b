#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "mrc/io/field.hpp"

namespace mrc::detail {

/// Gathers a column of delimited text, whose type shows only once all of it is read.
class TableColumn {
 public:
  void add_missing() { values_.push_back(std::numeric_limits<double>::quiet_NaN()); }

  void add_number(double value) {
    values_.push_back(value);
    has_numbers_ = true;
  }

  /// Fields hold numbers, so words are numbered from 1 as they first appear.
  void add_word(std::string_view word) {
    values_.push_back(words_.try_emplace(std::string(word), std::ssize(words_) + 1).first->second);
  }

  bool is_blank() const { return !has_numbers_ && words_.empty(); }
  bool is_mixed() const { return has_numbers_ && !words_.empty(); }

  /// Whole numbers take an integer type, as viewers expect of colours and labels.
  Column release() {
    if (all_fit<std::uint8_t>()) return std::vector<std::uint8_t>(values_.begin(), values_.end());
    if (all_fit<std::int32_t>()) return std::vector<std::int32_t>(values_.begin(), values_.end());
    return std::move(values_);
  }

 private:
  template <class T>
  bool all_fit() const {
    return std::all_of(values_.begin(), values_.end(), [](double value) {
      return value >= std::numeric_limits<T>::min() && value <= std::numeric_limits<T>::max() &&
             value == std::trunc(value);
    });
  }

  std::vector<double> values_;
  std::map<std::string, Size> words_;
  bool has_numbers_ = false;
};

}  // namespace mrc::detail
