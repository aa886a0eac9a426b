#pragma once

#include <algorithm>
#include <memory>
#include <utility>

#include "mrc/autodiff/muon.hpp"
#include "mrc/models/sparse/examples.hpp"
#include "mrc/models/sparse/loss.hpp"
#include "mrc/training/divergence.hpp"

namespace mrc {

/// Teaches the sparse model to complete scans that are made on the fly, beside a compact model that stays as it is.
template <Backend B>
class SparseTrainer {
 public:
  /// `start` is a compact prior with a `sparse` recipe. Its sparse weights are random if it has none yet. `threads`
  /// make examples meanwhile. `data` must outlive the trainer.
  SparseTrainer(B& backend, const Dataset& data, Prior start, const GuideMaker& make_guide, int threads = 0)
      : prior_(std::move(start)),
        recipe_(prior_.sparse_recipe()),
        tape_(backend),
        network_(backend, recipe_.model),
        muon_(backend, network_.parameters()),
        examples_(data, prior_.compact().training, recipe_, make_guide, threads) {
    recipe_.check();
    detail::require(data.keeps_dense_clouds(), "SparseTrainer: the data set must keep dense clouds");
    Random random(prior_.compact().training.seed);
    network_.parameters().randomise(random);
    if (prior_.refines()) network_.parameters().load(*prior_.weights);
  }

  /// Continues the run whose checkpoint's prior this trainer started from.
  void resume(const NamedTensors& optimiser) { muon_.load(optimiser, prior_.sparse_steps); }

  /// Of both models.
  Size steps() const { return prior_.steps; }
  const Losses& losses() const { return losses_; }

  /// `progress` through the run, from 0 to 1, sets the rate. Throws Diverged.
  void step(double progress) {
    ++prior_.steps;
    const Size step = ++prior_.sparse_steps;
    const SparseBatch batch = examples_.take(step);
    tape_.reset();
    const Clouds<B> truth{upload_floats(tape_, points(batch.truth).data, std::ssize(batch.truth), 3)};
    const Teacher teacher{&batch.tree, step <= recipe_.training.forced_steps};
    const SparseLoss<B> loss = sparse_loss(network_(tape_, batch.input, teacher), batch.tree, truth);
    constexpr double warm_up_steps = 30, decay_share = 0.7;
    const double ramp = std::min({static_cast<double>(step) / warm_up_steps, 1.0, (1 - progress) / decay_share});
    muon_.minimise(loss.total(), recipe_.training.rate * ramp);
    losses_.follow({{"branching", checked(loss.branching, "the branching loss", steps())},
                    {"position", checked(loss.position, "the position loss", steps())},
                    {"confidence", checked(loss.confidence, "the confidence loss", steps())}});
  }

  Prior prior() {
    NamedTensors weights = saved(steps(), network_.parameters());
    weights.insert(prior_.weights->begin(), prior_.weights->end());
    Prior result = prior_;
    result.weights = std::make_shared<const NamedTensors>(std::move(weights));
    return result;
  }

  Checkpoint checkpoint() { return {prior(), saved(steps(), muon_)}; }

 private:
  Prior prior_;
  SparseRecipe recipe_;
  Losses losses_;
  Tape<B> tape_;
  SparseNetwork<B> network_;
  Muon<B> muon_;
  SparseExamples examples_;
};

}  // namespace mrc
