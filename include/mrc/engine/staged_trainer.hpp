#pragma once

#include <memory>
#include <utility>

#include "mrc/models/compact/calibrate.hpp"
#include "mrc/models/compact/proposer.hpp"
#include "mrc/models/compact/trainer.hpp"
#include "mrc/models/sparse/trainer.hpp"

namespace mrc {

/// A compact prior as the sparse model's guide.
inline GuideMaker guide_of(const Prior& prior) {
  return [prior](Cpu& cpu, Size views) -> std::unique_ptr<Proposer> {
    return std::make_unique<CompactProposer<Cpu>>(cpu, prior, ConsensusSettings{views, 0, 0, {}, false});
  };
}

/// Trains the compact model for its share of a run, calibrates it, and then trains the sparse model that it guides.
template <Backend B>
class StagedTrainer {
 public:
  /// Starts from random weights. `data` keeps dense clouds, and must outlive the trainer. `threads` make examples
  /// while the back end learns.
  StagedTrainer(B& backend, const Dataset& data, const CompactRecipe& guide, SparseRecipe recipe, int threads = 0)
      : backend_(&backend), data_(&data), recipe_(std::move(recipe)), threads_(threads) {
    recipe_.check();
    guide_ = std::make_unique<CompactTrainer<B>>(backend, data, guide);
  }

  /// Continues a run in the stage that it had reached. Throws mrc::Error if that run had other data.
  StagedTrainer(B& backend, const Dataset& data, const Checkpoint& from, int threads = 0)
      : backend_(&backend),
        data_(&data),
        recipe_(from.prior.sparse_recipe()),
        threads_(threads),
        inherited_(*from.prior.weights) {
    if (from.prior.sparse_steps == 0) {
      guide_ = std::make_unique<CompactTrainer<B>>(backend, data, from);
      return;
    }
    data.check_same(from.prior);
    refiner_ = std::make_unique<SparseTrainer<B>>(backend, data, from.prior, guide_of(from.prior), threads);
    refiner_->resume(from.optimiser);
  }

  /// Takes a prior's weights, before the first step. It need have no sparse ones.
  void adapt(const Prior& prior) {
    detail::require(steps() == 0, "adapt: training has begun");
    guide_->adapt(prior);
    inherited_ = *prior.weights;
  }

  Size steps() const { return refiner_ ? refiner_->steps() : guide_->steps(); }
  const Losses& losses() const { return refiner_ ? refiner_->losses() : guide_->losses(); }

  void step(double progress) {
    const double share = recipe_.training.guide_share;
    if (!refiner_ && progress < share) return guide_->step(progress / share);
    if (!refiner_) {
      Prior start = prior();
      if (!start.weights->contains(Calibration::confidence_tensor)) start = calibrate(*backend_, start, *data_);
      guide_.reset();
      refiner_ = std::make_unique<SparseTrainer<B>>(*backend_, *data_, start, guide_of(start), threads_);
    }
    refiner_->step(progress);
  }

  Prior prior() { return refiner_ ? refiner_->prior() : with_inherited(guide_->prior()); }

  Checkpoint checkpoint() {
    if (refiner_) return refiner_->checkpoint();
    Checkpoint checkpoint = guide_->checkpoint();
    return {with_inherited(checkpoint.prior), std::move(checkpoint.optimiser)};
  }

 private:
  /// The sparse weights wait for their stage. A calibration holds only until the guide changes.
  Prior with_inherited(Prior prior) const {
    NamedTensors weights = *prior.weights;
    for (const auto& entry : inherited_) {
      if (entry.first.starts_with("sparse.") || (prior.steps == 0 && entry.first.starts_with("calibration.")))
        weights.insert(entry);
    }
    prior.weights = std::make_shared<const NamedTensors>(std::move(weights));
    prior.sparse = recipe_;
    return prior;
  }

  B* backend_;
  const Dataset* data_;
  SparseRecipe recipe_;
  int threads_;
  NamedTensors inherited_;
  std::unique_ptr<CompactTrainer<B>> guide_;  ///< Until the other takes over.
  std::unique_ptr<SparseTrainer<B>> refiner_;
};

}  // namespace mrc
