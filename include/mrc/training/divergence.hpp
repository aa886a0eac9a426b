#pragma once

// Watching a run: its losses, and whether it has blown up.

#include <cmath>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "mrc/autodiff/tape.hpp"

namespace mrc {

/// Training has blown up. The trainer that threw this is of no further use.
class Diverged : public Error {
 public:
  Diverged(Size step, const std::string& cause)
      : Error(detail::join("training diverged at step ", step, ": ", cause)) {}
};

/// Running means of a trainer's losses, by name.
struct Losses {
  struct Entry {
    std::string_view name;
    double value = 0;
  };
  std::vector<Entry> entries;
  Size count = 0;

  void follow(std::initializer_list<Entry> latest) {
    constexpr Size memory = 50;
    if (count++ == 0) entries = latest;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      entries[i].value += (latest.begin()[i].value - entries[i].value) / static_cast<double>(std::min(count, memory));
    }
  }
};

/// The value of a scalar. Throws Diverged if it is out of all proportion.
template <Backend B>
double checked(const Var<B>& scalar, const char* what, Size step) {
  constexpr double limit = 1e6;  // With clouds within (-1, 1) and slopes near 1, healthy values are far below this.
  const double value = to_host(scalar)[0];
  if (!(std::abs(value) < limit)) throw Diverged(step, detail::join(what, " is ", value));
  return value;
}

/// The tensors of some weights or optimisers. Throws Diverged if one is not finite.
template <class... Sources>
NamedTensors saved(Size step, const Sources&... sources) {
  NamedTensors tensors;
  (sources.save(tensors), ...);
  for (const auto& [name, tensor] : tensors) {
    if (!tensor.is_finite()) throw Diverged(step, name + " is not finite");
  }
  return tensors;
}

}  // namespace mrc
