#include "cuda/cases/models.hpp"

#include <future>

#include "cuda/agreement.cuh"

namespace mrc::test {

TEST_CASE("CUDA training steps agree with the CPU", "[cuda]") {
  Cuda cuda;
  check_agrees(cuda, TrainingCase{2});
}

TEST_CASE("CUDA training and inversion of the compact model agree with the CPU", "[cuda]") {
  Cuda cuda;
  check_agrees(cuda, CompactCase{});
}

TEST_CASE("a default completion with CUDA agrees with the CPU's", "[cuda]") {
  Cuda cuda;
  const Outcome outcome = check_agrees(cuda, CompletionCase{});
  CHECK(outcome.arrays.front().values.front() > 0);
}

TEST_CASE("the sparse model and its gradients on CUDA agree with the CPU", "[cuda]") {
  Cuda cuda;
  check_agrees(cuda, SparseCase{});
}

TEST_CASE("CUDA inversion agrees with the CPU, and its graphs with eager steps", "[cuda]") {
  Cuda cuda;
  InversionCase inversion{{{3, 1e-2, 1e-3}, {2, 1e-3, 1e-2}}};
  const Outcome replayed = check_agrees(cuda, inversion);
  inversion.replayed = false;
  check_outcome(inversion(cuda), replayed, Match::identical);
}

TEST_CASE("contexts on different streams invert scans at once", "[cuda]") {
  const auto scan = [](std::uint64_t seed) { return InversionCase{{{2, 1e-2, 1e-3}}, seed}; };
  const auto invert = [&](std::uint64_t seed) {
    Cuda cuda;
    return scan(seed)(cuda);
  };
  std::future<Outcome> outcomes[] = {std::async(std::launch::async, invert, 0),
                                     std::async(std::launch::async, invert, 1)};
  for (const int seed : {0, 1}) check_outcome(outcomes[seed].get(), on_cpu(scan(seed)), Match::within_tolerance);
}

}  // namespace mrc::test
