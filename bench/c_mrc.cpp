#include <algorithm>
#include <optional>

#include "c_interface.hpp"
#include "mrc/cpu/cpu.hpp"

namespace {

std::optional<mrc::Cpu> cpu(1);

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
    cpu->chamfer(a, b, mrc::ChamferKind::squared, {out, {out.squared_distances + a.size, out.indices + a.size}, &loss});
  });
}

void mrc_knn(const Job* job) {
  run(*job, [&](auto a, auto b, auto out) { cpu->knn(a, b, job->count, out); });
}

void mrc_fps(const Job* job) {
  run(*job, [&](auto a, auto, auto out) { cpu->farthest_points(a, job->count, job->setting, out.indices); });
}

void mrc_limit_to_avx2() { cpu.emplace(1, std::min(mrc::best_isa(), mrc::Isa::avx2)); }
