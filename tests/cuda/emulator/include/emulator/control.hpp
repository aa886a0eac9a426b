#pragma once

// What tests may set and ask of the emulated machine.

#include <cstddef>
#include <cstdint>

namespace mrc::emulator {

/// The order of a grid's blocks, of a block's warps and of a warp's lanes. `varied` draws one for each launch.
enum class Order { varied, forward, reversed, shuffled };

enum class Hardware { present, no_driver, no_device };

struct Settings {
  Order order = Order::varied;
  Hardware hardware = Hardware::present;
  int compute_capability = 90;
  std::size_t memory_limit = std::size_t{16} << 30;
};

struct Counters {
  std::int64_t launches = 0;  ///< Kernels, fills and copies queued or recorded. A call of CUB or cuBLAS counts as one.
  std::int64_t waits = 0;
  std::int64_t bytes_copied = 0;
  std::int64_t allocations = 0;  ///< Those that reach the driver, and not those that a pool serves from what it holds.
  std::int64_t bytes_in_use = 0;
  std::int64_t graph_instantiations = 0;
  std::int64_t graph_launches = 0;
  std::int64_t graph_nodes = 0;  ///< Of the last graph launched.
  std::int64_t graph_depth = 0;  ///< Its longest chain of nodes.
  std::int64_t tf32_products = 0;
};

Counters counters();

/// Applies settings for as long as it lives.
class ScopedSettings {
 public:
  explicit ScopedSettings(const Settings& settings);
  ScopedSettings(const ScopedSettings&) = delete;
  ScopedSettings& operator=(const ScopedSettings&) = delete;
  ~ScopedSettings();

 private:
  Settings before_;
};

}  // namespace mrc::emulator
