#pragma once

#include <initializer_list>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "mrc/core/config.hpp"

namespace mrc {

/// A failure that the data or the machine caused. Misuse of the API is std::invalid_argument.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace detail {

/// A reference to anything that a stream can print, so that one function, compiled once, writes every message.
class Printable {
 public:
  template <class T>
  Printable(const T& value)
      : value_(static_cast<const void*>(&value)),
        print_([](std::ostream& out, const void* erased) { out << *static_cast<const T*>(erased); }) {}

  void print(std::ostream& out) const { print_(out, value_); }

 private:
  const void* value_;
  void (*print_)(std::ostream&, const void*);
};

/// Literals of every length, and manipulators, become pointers.
template <class T>
using Decayed = std::decay_t<const T>;

MRC_NOINLINE inline std::string join_all(std::initializer_list<Printable> parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());  // The application's locale must not reach tensors' names or checksums.
  for (const Printable& part : parts) part.print(text);
  return text.str();
}

[[noreturn, gnu::cold]] inline void reject(std::initializer_list<Printable> message) {
  throw std::invalid_argument(join_all(message));
}

template <class... Parts>
std::string join(const Parts&... parts) {
  return join_all({static_cast<Decayed<Parts>>(parts)...});
}

template <class... Parts>
void require(bool condition, const Parts&... message) {
  if (!condition) reject({static_cast<Decayed<Parts>>(message)...});
}

}  // namespace detail
}  // namespace mrc
