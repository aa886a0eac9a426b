// Device memory: host allocations that the sanitizers guard, listed so that host pointers can be told from them.

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>

#include "state.hpp"

/// Only the books of a pool. Each allocation is still one of its own, so that the sanitizers guard its ends.
struct EmulatedPool {
  std::size_t used = 0, held = 0;
};

namespace mrc::emulator {
namespace {

struct Allocation {
  std::size_t bytes;
  std::shared_ptr<EmulatedPool> pool;
};

std::map<std::uintptr_t, Allocation> allocations;
std::map<cudaMemPool_t, std::shared_ptr<EmulatedPool>> pools;

bool allocated(std::uintptr_t address, std::size_t bytes) {
  const DeviceLock device;
  auto after = allocations.upper_bound(address);
  if (after == allocations.begin()) return false;
  const auto& [first, allocation] = *--after;
  return address - first + bytes <= allocation.bytes;
}

cudaError_t allocate(void** data, std::size_t bytes, const std::shared_ptr<EmulatedPool>& pool) {
  const DeviceLock device;
  if (const cudaError_t error = refuse_in_capture()) return error;
  std::size_t available = 0, total = 0;
  cudaMemGetInfo(&available, &total);
  if (bytes > available || posix_memalign(data, 256, bytes) != 0) return fail(cudaErrorMemoryAllocation);
  poison(*data, bytes);
  allocations[reinterpret_cast<std::uintptr_t>(*data)] = {bytes, pool};
  device.counters.bytes_in_use += static_cast<std::int64_t>(bytes);
  if (pool == nullptr || pool->used + bytes > pool->held) ++device.counters.allocations;
  if (pool != nullptr) pool->held = std::max(pool->held, pool->used += bytes);
  return cudaSuccess;
}

/// Takes an allocation off the books at once, and returns the work that frees it.
Work retire(void* data) {
  const auto found = allocations.find(reinterpret_cast<std::uintptr_t>(data));
  if (found == allocations.end()) fault("memory was freed that was not allocated");
  const auto& [bytes, pool] = found->second;
  DeviceLock().counters.bytes_in_use -= static_cast<std::int64_t>(bytes);
  if (pool != nullptr) pool->used -= bytes;
  return [=] {
    allocations.erase(found);
    std::free(data);
  };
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

cudaError_t cudaMalloc(void** data, std::size_t bytes) { return allocate(data, bytes, nullptr); }

/// As on a GPU, it does not wait for the users of a pool's memory.
cudaError_t cudaFree(void* data) {
  const DeviceLock device;
  if (const cudaError_t error = refuse_in_capture()) return error;
  if (allocations.at(reinterpret_cast<std::uintptr_t>(data)).pool == nullptr) run_all_queues();
  retire(data)();
  return cudaSuccess;
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* /*properties*/) {
  const DeviceLock device;
  const auto created = std::make_shared<EmulatedPool>();
  *pool = created.get();
  pools[*pool] = created;
  return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t /*pool*/, cudaMemPoolAttr /*attribute*/, void* /*value*/) {
  return cudaSuccess;
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, std::size_t bytes) {
  const DeviceLock device;
  pool->held = std::max(pool->used, std::min(pool->held, bytes));
  return cudaSuccess;
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  const DeviceLock device;
  pools.erase(pool);
  return cudaSuccess;
}

cudaError_t cudaMallocFromPoolAsync(void** data, std::size_t bytes, cudaMemPool_t pool, cudaStream_t /*stream*/) {
  const DeviceLock device;
  return allocate(data, bytes, pools.at(pool));
}

cudaError_t cudaFreeAsync(void* data, cudaStream_t stream) {
  const DeviceLock device;
  if (const cudaError_t error = refuse_in_capture()) return error;
  return enqueue(stream, retire(data), Counted::no);
}

cudaError_t cudaHostAlloc(void** data, std::size_t bytes, unsigned /*flags*/) {
  const DeviceLock device;
  if (const cudaError_t error = refuse_in_capture()) return error;
  ++device.counters.allocations;
  *data = std::malloc(bytes);
  return cudaSuccess;
}

cudaError_t cudaFreeHost(void* data) {
  std::free(data);
  return cudaSuccess;
}

/// Host memory is read as late as if it were pinned.
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  const bool upload = kind == cudaMemcpyHostToDevice;
  if (!on_device(upload ? to : from, bytes) || on_device(upload ? from : to, 1)) return fail(cudaErrorInvalidValue);
  DeviceLock().counters.bytes_copied += static_cast<std::int64_t>(bytes);
  return enqueue(stream, [=] { std::memcpy(to, from, bytes); });
}

cudaError_t cudaMemsetAsync(void* data, int byte, std::size_t bytes, cudaStream_t stream) {
  if (!on_device(data, bytes)) return fail(cudaErrorInvalidValue);
  return enqueue(stream, [=] { std::memset(data, byte, bytes); });
}
