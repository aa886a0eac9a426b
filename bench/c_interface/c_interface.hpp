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
/// Builds the neighbour table of the `count` cells with these centres, and convolves once. `in` and `out` are in mrc's
/// order of cells, and `rows` gets each cell's place in it.
void mrc_convolve(const float* centres, std::int64_t count, std::int64_t width, const float* weights, const float* in,
                  float* out, std::int32_t* rows);
/// Keeps later calls to AVX2 on a processor that has more.
void mrc_limit_to_avx2();

void nanoflann_knn(const Job* job);
int nanoflann_version();
}
