// Device memory: host allocations that the sanitizers guard, listed so that host pointers can be told from them.

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "state.hpp"

namespace mrc::emulator {
namespace {

std::map<std::uintptr_t, std::size_t> allocations;

bool allocated(std::uintptr_t address, std::size_t bytes) {
  const DeviceLock device;
  auto after = allocations.upper_bound(address);
  if (after == allocations.begin()) return false;
  const auto& [first, size] = *--after;
  return address - first + bytes <= size;
}

}  // namespace

bool on_device(const void* data, std::size_t bytes) { return allocated(reinterpret_cast<std::uintptr_t>(data), bytes); }

bool harmless_on_device(std::uintptr_t address) {
  // Counts, and pairs of small integers, fall below this; the heap, the stacks and a relocated program lie above.
  constexpr std::uintptr_t lowest_address = std::uintptr_t{1} << 46;
  if (address < lowest_address || allocated(address, 0)) return true;
  const auto page = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  return msync(reinterpret_cast<void*>(address / page * page), 1, MS_ASYNC) != 0;  // NOLINT(performance-no-int-to-ptr)
}

void poison(void* data, std::size_t bytes) { std::fill_n(static_cast<std::uint16_t*>(data), bytes / 2, 0x7ff9); }

}  // namespace mrc::emulator

using namespace mrc::emulator;

cudaError_t cudaMemGetInfo(std::size_t* available, std::size_t* total) {
  const DeviceLock device;
  *total = device.settings.memory_limit;
  *available = *total - std::min<std::size_t>(*total, device.counters.bytes_in_use);
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** data, std::size_t bytes) {
  const DeviceLock device;
  if (const cudaError_t error = refuse_in_capture()) return error;
  std::size_t available = 0, total = 0;
  cudaMemGetInfo(&available, &total);
  if (bytes > available || posix_memalign(data, 256, bytes) != 0) return fail(cudaErrorMemoryAllocation);
  poison(*data, bytes);
  allocations[reinterpret_cast<std::uintptr_t>(*data)] = bytes;
  ++device.counters.allocations;
  device.counters.bytes_in_use += static_cast<std::int64_t>(bytes);
  return cudaSuccess;
}

cudaError_t cudaFree(void* data) {
  const DeviceLock device;
  if (const cudaError_t error = refuse_in_capture()) return error;
  run_all_queues();
  const auto allocation = allocations.find(reinterpret_cast<std::uintptr_t>(data));
  if (allocation == allocations.end()) fault("cudaFree of memory that cudaMalloc did not return");
  device.counters.bytes_in_use -= static_cast<std::int64_t>(allocation->second);
  allocations.erase(allocation);
  std::free(data);
  return cudaSuccess;
}

/// Host memory is read as late as if it were pinned.
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  const bool upload = kind == cudaMemcpyHostToDevice;
  if (!on_device(upload ? to : from, bytes) || on_device(upload ? from : to, 1)) return fail(cudaErrorInvalidValue);
  return enqueue(stream, [=] { std::memcpy(to, from, bytes); });
}

cudaError_t cudaMemsetAsync(void* data, int byte, std::size_t bytes, cudaStream_t stream) {
  if (!on_device(data, bytes)) return fail(cudaErrorInvalidValue);
  return enqueue(stream, [=] { std::memset(data, byte, bytes); });
}
