#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "mrc/core/config.hpp"

// Words and numbers in files. Nothing here depends on the program's locale.
namespace mrc::detail {

inline bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

inline std::string_view skip_blanks(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return text;
}

inline std::string_view trim_blanks(std::string_view text) {
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return skip_blanks(text);
}

/// Removes the first word from `text` and returns it; empty if there is none.
inline std::string_view take_word(std::string_view& text) {
  text = skip_blanks(text);
  std::size_t length = 0;
  while (length < text.size() && !is_blank(text[length])) ++length;
  const std::string_view word = text.substr(0, length);
  text.remove_prefix(length);
  return word;
}

inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lower;
}

inline std::string without_blanks(std::string name) {
  for (char& c : name) {
    if (is_blank(c)) c = '_';
  }
  return name;
}

/// The text of a fixed-width name, which ends at its first NUL.
inline std::string until_nul(std::string_view bytes) { return std::string(bytes.substr(0, bytes.find('\0'))); }

/// A piece of a file in quotes, made short and printable for a message.
inline std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string shown = "'";
  for (const char c : text.substr(0, longest)) shown += c >= ' ' && c <= '~' ? c : '?';
  return shown + (text.size() > longest ? "...'" : "'");
}

template <class T>
std::optional<T> parse_exactly(std::string_view word) {
  T value{};
  const char *first = word.data(), *last = first + word.size();
  const auto [end, error] = std::from_chars(first, last, value);
  if (error != std::errc{} || end != last) return std::nullopt;
  return value;
}

/// Reads a number of the form -123.456 at `at`, and moves past it. With up to 15 digits both it without its point and
/// the power of ten are exact doubles, so one division rounds correctly. False, and no move, for any other text.
MRC_INLINE bool take_short_decimal(const char*& at, const char* end, double& value) {
  static constexpr std::array<double, 16> powers{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  const bool negative = at < end && *at == '-';
  const char* next = at + (negative ? 1 : 0);
  std::uint64_t digits = 0;
  const auto take_digits = [&] {
    const char* const first = next;
    for (; next < end && *next >= '0' && *next <= '9'; ++next) digits = 10 * digits + (*next - '0');
    return next - first;
  };
  const auto whole = take_digits();
  const auto decimals = next < end && *next == '.' ? (++next, take_digits()) : 0;
  if (whole == 0 || whole + decimals >= std::ssize(powers) || (next < end && (*next == 'e' || *next == 'E')))
    return false;
  at = next;
  value = (negative ? -1 : 1) * static_cast<double>(static_cast<std::int64_t>(digits)) / powers[decimals];
  return true;
}

/// The same for up to 9 digits without a sign or a point.
template <std::integral T>
MRC_INLINE bool take_short_decimal(const char*& at, const char* end, T& value) {
  const char* next = at;
  std::uint32_t digits = 0;
  for (; next < end && *next >= '0' && *next <= '9'; ++next) digits = 10 * digits + (*next - '0');
  if (next == at || next - at > 9 || !std::in_range<T>(digits)) return false;
  at = next;
  value = static_cast<T>(digits);
  return true;
}

/// The same for any number that from_chars takes.
template <class T>
MRC_INLINE bool take_number(const char*& at, const char* end, T& value) {
  if constexpr (!std::same_as<T, float>) {
    if (take_short_decimal(at, end, value)) return true;
  }
  const auto [next, error] = std::from_chars(at, end, value);
  at = next;
  return error == std::errc{};
}

/// Older Windows programs print infinity as 1.#INF, and NaN as -1.#IND or 1.#QNAN.
inline std::optional<double> parse_windows_special(std::string_view word) {
  const bool negative = word.starts_with('-');
  word.remove_prefix(negative ? 1 : 0);
  if (word.starts_with("1.#INF")) return (negative ? -1 : 1) * std::numeric_limits<double>::infinity();
  return word.starts_with("1.#") ? std::optional(std::numeric_limits<double>::quiet_NaN()) : std::nullopt;
}

/// Nothing unless all of `word` is a number of type T. Takes a plus sign, and "255.0" as an integer.
template <class T>
std::optional<T> parse_number(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  if (const auto value = parse_exactly<T>(word)) return value;

  const auto wide = parse_exactly<double>(word);
  if (!wide) return std::integral<T> ? std::nullopt : std::optional<T>(parse_windows_special(word));
  using Limits = std::numeric_limits<T>;
  const bool in_range =
      *wide >= static_cast<double>(Limits::lowest()) && *wide < static_cast<double>(Limits::max()) + 1;
  if (!in_range || (std::integral<T> && *wide != std::trunc(*wide))) return std::nullopt;
  return static_cast<T>(*wide);
}

}  // namespace mrc::detail
