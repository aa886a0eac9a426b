#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace mrc {

/// A failure that the data or the machine caused. Misuse of the API is std::invalid_argument.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace detail {

template <class... Parts>
std::string join(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

template <class... Parts>
void require(bool condition, const Parts&... message) {
  if (!condition) throw std::invalid_argument(join(message...));
}

}  // namespace detail
}  // namespace mrc
