#include <algorithm>
#include <memory>

#include "c_interface.hpp"
#include "mrc/autodiff/cell_levels.hpp"
#include "mrc/cpu/cpu.hpp"

namespace {

std::unique_ptr<mrc::Cpu>& backend() {
  static auto cpu = std::make_unique<mrc::Cpu>(1);
  return cpu;
}

/// Calls kernel(a, b, out) in the job's scalar.
template <class Kernel>
void run(const Job& job, const Kernel& kernel) {
  const auto as = [&]<class T>(T) {
    kernel(mrc::points(static_cast<const T*>(job.a), job.a_size), mrc::points(static_cast<const T*>(job.b), job.b_size),
           mrc::NeighbourArrays<T>{static_cast<T*>(job.squared_distances), job.indices});
  };
  job.doubles ? as(0.0) : as(0.0F);
}

}  // namespace

void mrc_chamfer(const Job* job) {
  run(*job, []<class T>(mrc::Points<T> a, mrc::Points<T> b, mrc::NeighbourArrays<T> out) {
    T loss = 0;
    backend()->chamfer(a, b, mrc::ChamferKind::squared,
                       {out, {out.squared_distances + a.size, out.indices + a.size}, &loss});
  });
}

void mrc_knn(const Job* job) {
  run(*job, [&](auto a, auto b, auto out) { backend()->knn(a, b, job->count, out); });
}

void mrc_fps(const Job* job) {
  run(*job, [&](auto a, auto, auto out) { backend()->farthest_points(a, job->count, job->setting, out.indices); });
}

void mrc_convolve(const float* centres, mrc::Size count, mrc::Size width, const float* weights, const float* in,
                  float* out, mrc::Index* rows) {
  constexpr mrc::Size height = 5;
  const std::span cloud(reinterpret_cast<const mrc::Point<float>*>(centres), count);
  const std::vector<mrc::OctreeLevel> tree = mrc::build_octree(mrc::cells_around(cloud, height), height, cloud);
  static mrc::Cpu cpu(1);
  static mrc::Tape tape(cpu);
  tape.reset();
  mrc::CellLevel level{std::ssize(tree[0].cells), upload_indices(tape, mrc::neighbour_table(tree[0].cells))};
  for (mrc::Size depth = 0; depth < height; ++depth)
    level = subdivide(tape, level, upload_indices(tape, tree[depth].children), std::ssize(tree[depth + 1].cells));
  cpu.convolve({level.around().forward, in, width, width, weights}, out);
  std::ranges::copy(tree.back().rows, rows);
}

void mrc_limit_to_avx2() { backend() = std::make_unique<mrc::Cpu>(1, std::min(mrc::best_isa(), mrc::Isa::avx2)); }
