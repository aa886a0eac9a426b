#pragma once

// What a kernel's thread may ask of the scheduler.

#include <cstdint>

namespace mrc::emulator {

/// Grids and blocks have one dimension.
struct Coordinate {
  unsigned x;
};

/// The running thread's surroundings.
struct Place {
  Coordinate thread, block, block_threads;
  void* shared_memory;
};
extern Place place;

enum class Collective { shuffle, ballot, minimum, sync };

/// Waits for all 32 lanes to arrive from the same source line. Only `sync` orders memory.
std::uint64_t warp_collective(Collective kind, unsigned mask, std::uint64_t value, unsigned source_lane, int line);

/// Waits for the whole block to arrive from the same source line, and returns whether any thread voted.
bool block_barrier(bool vote, int line);

}  // namespace mrc::emulator
