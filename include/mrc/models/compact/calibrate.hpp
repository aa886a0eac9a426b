#pragma once

// The last part of training the compact model; it takes a few seconds.

#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

#include "mrc/models/compact/calibration.hpp"
#include "mrc/models/compact/loss.hpp"
#include "mrc/shapes/carton.hpp"
#include "mrc/shapes/furniture.hpp"
#include "mrc/shapes/plant.hpp"
#include "mrc/shapes/plot.hpp"
#include "mrc/shapes/tree.hpp"
#include "mrc/training/examples.hpp"

namespace mrc {
namespace detail {

template <Backend B>
class Calibrator {
 public:
  Calibrator(B& backend, const Prior& prior, const Dataset& data, Size scans)
      : backend_(&backend),
        data_(&data),
        recipe_(prior.compact()),
        scans_(scans),
        network_(backend, prior),
        random_(recipe_.training.seed, ~std::uint64_t{0}) {}

  /// From held-out clouds: which of the points that could be added are right.
  Tensor confidence() {
    Tensor models{0, std::tuple_size_v<Evidence> + 1, {}};
    for (const Size views : {1, 8}) {
      LogisticFit fit;
      for (Size i = 0; i < scans_; ++i)
        observe_points(make_example(*data_, data_->draw(random_, Dataset::Part::held_out), recipe_.training, random_),
                       views, fit);
      append_rows(models, fit.solve(*backend_, 1e-5));
    }
    return models;
  }

  /// For each of some generated kinds of shape, a test that hardly any of the prior's own scans fail. A kind that such
  /// a test cannot tell from the prior's own gets none.
  Tensor foreign() {
    const Size size = data_->cloud_size();
    const auto own_shape = [&] {
      std::vector<Point<float>> cloud = data_->placed(data_->draw(random_), recipe_.training.placement).points;
      random_.shuffle(cloud);
      return cloud;
    };
    const std::function<std::vector<Point<float>>()> kinds[] = {
        [&] { return plot(random_, size, own_shape); }, [&] { return Frame{}.enter(plant(random_, size)); },
        [&] { return Frame{}.enter(furniture(random_, size)); }, [&] { return Frame{}.enter(carton(random_, size)); },
        [&] { return Frame{}.enter(tree(random_, size)); }};

    std::vector<std::vector<float>> own(10 * scans_);
    for (auto& summary : own)
      summary = summary_of(make_example(*data_, data_->draw(random_), recipe_.training, random_).scan.points);
    Tensor models{0, 2 * recipe_.model.width + 1, {}};
    for (const auto& make_shape : kinds) {
      std::vector<std::vector<float>> others(4 * scans_);
      for (auto& summary : others) summary = summary_of(scan_of(make_shape()));
      append_rows(models, separate(own, others));
    }
    return models;
  }

  /// For sampling. A prior must not give its training clouds away, so these are the codes of shapes that it draws
  /// itself, from latents with the mean and covariance of the training clouds'.
  Tensor shapes() {
    constexpr int kept = 32;
    std::vector<std::vector<float>> latents(2 * scans_);
    std::vector<float> mean(recipe_.model.latent);
    for (std::vector<float>& latent : latents) {
      std::vector<Point<float>> cloud = data_->placed(data_->draw(random_), recipe_.training.placement).points;
      deform(cloud, recipe_.training.stretch, recipe_.training.bend, random_);
      latent = network_.encode_one(cloud).latent;
      for (std::size_t j = 0; j < mean.size(); ++j) mean[j] += latent[j] / static_cast<float>(latents.size());
    }
    Tensor shapes;
    for (int i = 0; i < kept; ++i) {
      std::vector<float> drawn = mean;
      for (const std::vector<float>& latent : latents) {
        const auto share = static_cast<float>(random_.normal() / std::sqrt(latents.size()));
        for (std::size_t j = 0; j < mean.size(); ++j) drawn[j] += share * (latent[j] - mean[j]);
      }
      const ShapeCode code = network_.encode_one(network_.imagine(drawn));
      for (const auto* part : {&code.latent, &code.centres, &code.tokens}) shapes.values.append_range(*part);
      shapes.cols = std::ssize(shapes.values) / ++shapes.rows;
    }
    return shapes;
  }

 private:
  static void append_rows(Tensor& tensor, const Tensor& rows) {
    tensor.rows += rows.rows;
    tensor.values.append_range(rows.values);
  }

  std::vector<float> summary_of(const std::vector<Point<float>>& scan) { return network_.encode_one(scan).summary; }

  void observe_points(const Example& example, Size views, LogisticFit& fit) {
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): there is no callback to stop it.
    const Views seen(*backend_, network_, recipe_, example.scan.points, views, random_);
    const Consensus consensus = seen.consensus(seen.decode(views).value_or(DecodedPoints{}));
    const std::vector<float> gaps = distances(*backend_, consensus.points, example.scan.points);
    const std::vector<float> errors = distances(*backend_, consensus.points, example.truth);
    const double limit = right_distance * bounds(example.truth).diagonal();
    for (Size i = 0; i < std::ssize(gaps); ++i) {
      // Points beside the scan are many and always right, so a few of them are enough.
      if (i % (gaps[i] > limit / 2 ? 2 : 32) == 0) fit.add(evidence(consensus, i, gaps[i]), errors[i] < limit);
    }
  }

  std::vector<Point<float>> scan_of(std::vector<Point<float>> cloud) {
    const Box box = bounds(cloud);
    cloud = Frame{box.centre(), box.diagonal() / 2.5}.enter(cloud);
    turn(cloud, recipe_.training.placement.rotation, random_);
    const double gap = spacing(*backend_, cloud);
    const std::vector<Point<float>> scan = degrade(cloud, gap, recipe_.training.degradation, random_).points;
    return recipe_.training.placement.frame({}, bounds(scan)).enter(scan);
  }

  /// Fits on half of the prior's own scans. The limit is above nearly all of the other half, and where the kinds are
  /// far apart it is halfway to the foreign scans' lower quartile, since new shapes stray farther than the training
  /// set's do.
  Tensor separate(const std::vector<std::vector<float>>& own, const std::vector<std::vector<float>>& others) {
    LogisticFit fit;
    std::vector<std::vector<float>> unseen;
    for (std::size_t i = 0; i < own.size(); i += 2) fit.add(own[i], false);
    for (std::size_t i = 1; i < own.size(); i += 2) unseen.push_back(own[i]);
    for (const auto& summary : others) fit.add(summary, true);
    Tensor model = fit.solve(*backend_, 3e-4);
    const auto score_above = [&](const std::vector<std::vector<float>>& summaries, double share) {
      std::vector<float> scores;
      scores.reserve(summaries.size());
      for (const auto& summary : summaries) scores.push_back(Calibration::apply(model, 0, summary));
      std::ranges::sort(scores);
      return scores[static_cast<std::size_t>(share * static_cast<double>(scores.size()))];
    };
    const float limit = std::max(score_above(unseen, 0.995), score_above(others, 0.25) / 2);
    if (score_above(others, 0.1) <= std::max(limit, 0.0F)) return {};
    model.values.back() -= limit;
    return model;
  }

  B* backend_;
  const Dataset* data_;
  CompactRecipe recipe_;
  Size scans_;
  CompactNetwork<B> network_;
  Random random_;
};

}  // namespace detail

/// A trained compact prior with its calibration, fitted on about `scans` scans of each sort made from its data.
template <Backend B>
Prior calibrate(B& backend, Prior prior, const Dataset& data, Size scans = 200) {
  detail::require(scans >= 1, "calibrate: expected 1 or more scans, got ", scans);
  detail::Calibrator<B> calibrator(backend, prior, data, scans);
  NamedTensors weights = *prior.weights;
  if (data.has_held_out()) weights[Calibration::confidence_tensor] = calibrator.confidence();
  weights[Calibration::foreign_tensor] = calibrator.foreign();
  weights[Calibration::shapes_tensor] = calibrator.shapes();
  prior.weights = std::make_shared<const NamedTensors>(std::move(weights));
  return prior;
}

}  // namespace mrc
