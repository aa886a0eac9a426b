#pragma once

// Making the sparse model's examples takes as long as a GPU takes to learn from a dozen, so threads work ahead.

#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <utility>
#include <vector>

#include "mrc/cpu/cpu.hpp"
#include "mrc/models/sparse/input.hpp"
#include "mrc/training/examples.hpp"

namespace mrc {

/// Makes the coarse model that guides the sparse one, looking from that many views and refusing nothing.
using GuideMaker = std::function<std::unique_ptr<Proposer>(Cpu& cpu, Size views)>;

/// Examples side by side, in units of each one's finest cell.
struct SparseBatch {
  SparseInput input;
  CellTree tree;  ///< Of the truth.
  std::vector<Point<float>> truth;
};

/// Step n's batch depends on the seed and n alone, whichever thread makes it.
class SparseExamples {
 public:
  /// With no `threads`, each batch is made when it is asked for. `data` must outlive this.
  SparseExamples(const Dataset& data, const CompactTraining& deformation, SparseRecipe recipe,
                 const GuideMaker& make_guide, int threads)
      : data_(&data),
        deformation_(deformation),
        recipe_(std::move(recipe)),
        policy_(threads > 0 ? std::launch::async : std::launch::deferred) {
    for (int i = 0; i < std::max(threads, 1); ++i) workers_.emplace_back(make_guide);
  }

  /// Steps must be asked for in order.
  SparseBatch take(Size step) {
    // A worker's last batch has been taken before its next is begun.
    for (Size next = step + std::ssize(ahead_); ahead_.size() < workers_.size(); ++next)
      ahead_.push_back(
          std::async(policy_, [this, next] { return make_batch(workers_[next % workers_.size()], next); }));
    std::future<SparseBatch> first = std::move(ahead_.front());
    ahead_.pop_front();
    return first.get();
  }

 private:
  struct Worker {
    Cpu cpu{1};
    std::unique_ptr<Proposer> glance, consensus;

    explicit Worker(const GuideMaker& make_guide) : glance(make_guide(cpu, 1)), consensus(make_guide(cpu, 4)) {}
  };

  SparseBatch make_batch(Worker& worker, Size step) const {
    Random random(~deformation_.seed, step);
    const Size finest = recipe_.model.levels() - 1;
    SparseBatch batch;
    for (int i = 0; i < recipe_.training.batch; ++i) {
      const DenseScan scan =
          make_dense_example(*data_, data_->draw(random, Dataset::Part::training), deformation_, random);
      Proposer& guide = random.below(2) == 0 ? *worker.glance : *worker.consensus;
      const CellGrid grid(recipe_.model, bounds(scan.points), spacing(worker.cpu, scan.points));
      const SparseInput input = describe_scan(recipe_.model, grid, scan.points, guide(scan.points, 0, random, {}));
      const std::vector<Point<float>> truth = grid.frame().enter(scan.truth);

      // On a lattice, so that one search serves all and no coordinate grows too large for a float.
      const int apart = (static_cast<int>(4 / recipe_.model.cell) >> finest) + 1;
      const CellIndex shift{i % 4 * apart, i / 4 % 4 * apart, i / 16 * apart};
      batch.input.append(input, shift);
      batch.tree.append(CellTree(build_octree(input.roots, finest, truth)));
      for (Point<float> point : truth) {
        for (int axis = 0; axis < 3; ++axis) point[axis] += static_cast<float>(shift[axis] << finest);
        batch.truth.push_back(point);
      }
    }
    return batch;
  }

  const Dataset* data_;
  CompactTraining deformation_;
  SparseRecipe recipe_;
  std::launch policy_;
  std::deque<Worker> workers_;
  std::deque<std::future<SparseBatch>> ahead_;  // Last, so that its threads end before what they use.
};

}  // namespace mrc
