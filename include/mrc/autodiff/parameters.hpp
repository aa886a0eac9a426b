#pragma once

#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "mrc/core/backend.hpp"
#include "mrc/core/random.hpp"

namespace mrc {

/// Named matrices in a back end's memory: a network's weights, or an optimiser's state.
template <Backend B>
class Parameters {
 public:
  using T = B::Scalar;

  struct Entry {
    std::string name;
    Matrix<T> matrix;
    double bound = 0;
    Buffer<T> memory;
  };

  explicit Parameters(B& backend) : backend_(&backend) {}

  /// The matrix is uninitialised until `clear`, `load`, or `randomise`, which draws it uniformly within `bound`.
  MRC_NOINLINE Matrix<T> add(std::string name, Size rows, Size cols, double bound = 0) {
    Buffer<T> memory(*backend_, rows * cols);
    const Matrix<T> matrix{memory.data(), rows, cols};
    entries_.push_back({std::move(name), matrix, bound, std::move(memory)});
    return matrix;
  }

  const std::vector<Entry>& entries() const { return entries_; }

  void clear() {
    for (const Entry& entry : entries_) backend_->clear(entry.matrix.data, entry.matrix.size());
  }

  void randomise(Random& random) {
    for (const Entry& entry : entries_) {
      std::vector<float> values(entry.matrix.size());
      for (float& value : values) value = static_cast<float>(random.uniform(-entry.bound, entry.bound));
      upload(values, entry.matrix);
    }
  }

  /// Throws mrc::Error if a tensor is missing or has another shape.
  void load(const NamedTensors& tensors) {
    for (const auto& [name, matrix, bound, memory] : entries_) {
      const auto found = tensors.find(name);
      if (found == tensors.end()) throw Error(detail::join("the tensor ", name, " is missing"));
      const Tensor& tensor = found->second;
      if (tensor.rows != matrix.rows || tensor.cols != matrix.cols || std::ssize(tensor.values) != matrix.size()) {
        throw Error(detail::join("the tensor ", name, " is ", tensor.rows, " x ", tensor.cols, ", but the model needs ",
                                 matrix.rows, " x ", matrix.cols));
      }
      upload(tensor.values, matrix);
    }
  }

  void save(NamedTensors& tensors) const {
    for (const auto& [name, matrix, bound, memory] : entries_) {
      const std::vector<T> values = to_host(*backend_, memory);
      tensors[name] = {matrix.rows, matrix.cols, {values.begin(), values.end()}};
    }
  }

 private:
  void upload(const std::vector<float>& values, Matrix<T> matrix) {
    if constexpr (std::is_same_v<T, float>) {
      backend_->upload(values.data(), matrix.size(), matrix.data);
    } else {
      backend_->upload(std::vector<T>(values.begin(), values.end()).data(), matrix.size(), matrix.data);
    }
  }

  B* backend_;
  std::vector<Entry> entries_;
};

}  // namespace mrc
