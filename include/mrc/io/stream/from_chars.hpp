#pragma once

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <clocale>
#include <cmath>
#include <concepts>
#include <cstdlib>
#include <string>
#include <string_view>

namespace mrc::detail {

/// std::from_chars, which libc++, and so macOS, has for floating point only from version 20.
template <class T>
std::from_chars_result from_chars(const char* first, const char* last, T& value) {
  if constexpr (requires { std::from_chars(first, last, value); }) {
    return std::from_chars(first, last, value);
  } else {
    // strtod would also take spaces, a plus sign, hexadecimal, and the locale's decimal mark.
    const std::string_view text(first, last - first);
    std::string word(text.substr(0, text.starts_with('+') ? 0 : text.find_first_not_of("0123456789.+-eEaAfFiInNtTyY")));
    std::replace(word.begin(), word.end(), '.', *std::localeconv()->decimal_point);
    char* end = nullptr;
    errno = 0;
    const T found = std::same_as<T, float> ? std::strtof(word.c_str(), &end) : std::strtod(word.c_str(), &end);
    if (end == word.c_str()) return {first, std::errc::invalid_argument};
    const bool in_range = errno != ERANGE || std::fpclassify(found) == FP_SUBNORMAL;
    if (in_range) value = found;
    return {first + (end - word.c_str()), in_range ? std::errc{} : std::errc::result_out_of_range};
  }
}

}  // namespace mrc::detail
