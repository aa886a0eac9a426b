#pragma once

#include <functional>

#include "mrc/core/config.hpp"

namespace mrc {

/// Hears the steps or views that are done, and how many there are in all. Returning false stops the work where it is.
using InversionCallback = std::function<bool(Size done, Size total)>;

}  // namespace mrc
