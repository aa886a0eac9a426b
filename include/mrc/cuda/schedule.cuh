#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "mrc/cuda/error.cuh"
#include "mrc/cuda/footprint.cuh"

namespace mrc::detail::gpu {

/// Records each operation behind only those that its footprint conflicts with, so that the graph runs the others side
/// by side. Work that is recorded in any other way stays behind everything before it, and before everything after it.
class Schedule {
 public:
  template <class Record>
  void add(cudaStream_t stream, const Footprint& footprint, const Record& record) {
    if (const Nodes found = tail(stream); !std::ranges::is_permutation(found, leaves_)) {
      operations_.clear();
      roots_ = leaves_ = found;
    }
    Operation operation{footprint, std::vector<bool>(operations_.size()), {}};
    const Nodes before = predecessors(operation);
    set_tail(stream, before);
    record();
    operation.last = tail(stream);
    for (cudaGraphNode_t node : before) std::erase(leaves_, node);
    merge(leaves_, operation.last);
    set_tail(stream, leaves_);
    operations_.push_back(std::move(operation));
  }

 private:
  /// In the order of recording, not of addresses: a graph can update another only if its edges come in the same order.
  using Nodes = std::vector<cudaGraphNode_t>;

  struct Operation {
    Footprint footprint;
    std::vector<bool> follows;  ///< For each earlier operation, directly or through others.
    Nodes last;
  };

  static void merge(Nodes& nodes, const Nodes& more) {
    for (cudaGraphNode_t node : more) {
      if (!std::ranges::contains(nodes, node)) nodes.push_back(node);
    }
  }

  /// Fills in `follows`, and leaves out the edges that others imply.
  Nodes predecessors(Operation& operation) const {
    Nodes nodes;
    for (std::size_t i = operations_.size(); i-- > 0;) {
      const Operation& earlier = operations_[i];
      if (operation.follows[i] || !operation.footprint.conflicts_with(earlier.footprint)) continue;
      merge(nodes, earlier.last);
      operation.follows[i] = true;
      for (std::size_t j = 0; j < i; ++j) operation.follows[j] = operation.follows[j] || earlier.follows[j];
    }
    return nodes.empty() ? roots_ : nodes;
  }

  /// The nodes that the next one recorded will depend on.
  static Nodes tail(cudaStream_t stream) {
    cudaStreamCaptureStatus status{};
    const cudaGraphNode_t* nodes = nullptr;
    const cudaGraphEdgeData* edges = nullptr;
    std::size_t count = 0;
    MRC_CUDA_CHECK(cudaStreamGetCaptureInfo(stream, &status, nullptr, nullptr, &nodes, &edges, &count));
    return {nodes, nodes + count};
  }

  static void set_tail(cudaStream_t stream, Nodes nodes) {
    MRC_CUDA_CHECK(cudaStreamUpdateCaptureDependencies(stream, nodes.data(), nullptr, nodes.size(),
                                                       cudaStreamSetCaptureDependencies));
  }

  std::vector<Operation> operations_;  ///< Since the last work without a footprint.
  Nodes roots_, leaves_;
};

}  // namespace mrc::detail::gpu
