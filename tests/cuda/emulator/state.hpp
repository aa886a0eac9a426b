#pragma once

// What the emulator's source files share. They are compiled without sanitizers, so that only kernels are observed.

#include <cuda_runtime.h>

#include <mutex>
#include <string>

#include "emulator/control.hpp"

namespace mrc::emulator {

/// Holds the device: host threads take turns, a call at a time.
class DeviceLock {
 public:
  DeviceLock();

  Settings& settings;
  Counters& counters;

 private:
  std::lock_guard<std::recursive_mutex> lock_;
};

/// Makes `error` the calling thread's last, and returns it.
cudaError_t fail(cudaError_t error);

/// Ends the program over something that a GPU would answer with a hang, a trap or garbage.
[[noreturn]] void fault(const std::string& what);

/// For calls that a capture forbids: fails, and spoils the capture, if this thread has one open.
cudaError_t refuse_in_capture();

void run_all_queues();

/// Whether `address` is within a live allocation, or is not an address of anything.
bool harmless_on_device(std::uintptr_t address);

/// Runs `thread` once for every thread of the grid.
void run_grid(const cudaLaunchConfig_t& config, Order order, const Work& thread);

}  // namespace mrc::emulator
