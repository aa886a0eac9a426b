#pragma once

#include "mrc/cuda.cuh"

namespace mrc::test {

struct AddOne {
  MRC_HOST_DEVICE float operator()(float value) const { return value + 1; }
};

/// The least step that shows how often it has run.
class Tally {
 public:
  explicit Tally(Cuda& cuda) : cuda_(cuda), count_(to_backend(cuda, std::vector<float>{0})) {}

  void operator()() const { cuda_.map(AddOne{}, 1, count_.data(), count_.data()); }
  float count() const { return to_host(cuda_, count_)[0]; }

 private:
  Cuda& cuda_;
  Buffer<float> count_;
};

}  // namespace mrc::test
