#pragma once

// The kernels as plain functions, which peers.py loads. The two sides are separate libraries, with their own flags.

#include <cstdint>

/// Two clouds of packed x, y, z, and room for the answers. Chamfer writes those for `a`, and then those for `b`.
struct Job {
  const void *a, *b;
  void* squared_distances;
  std::int32_t* indices;
  std::int64_t a_size, b_size;
  std::int64_t count;    ///< Neighbours or samples.
  std::int64_t setting;  ///< nanoflann's leaf size, or mrc's first sample.
  bool doubles;
};

extern "C" {
void mrc_chamfer(const Job* job);
void mrc_knn(const Job* job);
void mrc_fps(const Job* job);
/// Keeps later calls to AVX2 on a processor that has more.
void mrc_limit_to_avx2();

void nanoflann_knn(const Job* job);
int nanoflann_version();
}
