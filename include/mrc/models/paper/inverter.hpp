#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "mrc/autodiff/adam.hpp"
#include "mrc/core/callback.hpp"
#include "mrc/models/paper/candidates.hpp"

namespace mrc {

/// The generator's answer to a scan, in the networks' frame.
struct Inversion {
  std::vector<Point<float>> cloud;
  std::vector<float> latent;
  double loss = 0;
  Size masked_points = 0;  ///< Those that the mask kept: the part of the cloud that the scan vouches for.
  Size steps = 0;          ///< Fewer than scheduled if it was cancelled.
};

/// GAN inversion: tunes a latent, and a copy of the generator, until the masked cloud matches a scan.
template <Backend B>
class Inverter {
 public:
  using T = B::Scalar;
  static constexpr Size steps_between_calls = 50;

  Inverter(B& backend, Prior prior, InversionSettings settings = {})
      : prior_(std::move(prior)),
        settings_(std::move(settings)),
        tape_(backend),
        objective_(backend, prior_, settings_),
        generator_(backend, prior_.paper().model),
        latent_store_(backend),
        latent_(latent_store_.add("latent", 1, prior_.paper().model.latent_size())),
        adam_(backend, {&latent_store_, &generator_.parameters()}) {}

  /// `scan` is finite and in the networks' frame. The result does not depend on earlier scans.
  Inversion operator()(const std::vector<Point<float>>& scan, const InversionCallback& callback = {},
                       Size variant = 0) {
    start(scan, variant);
    for (const Stage& stage : settings_.stages) {
      begin(stage);
      if (!take_steps(stage.steps, callback)) break;
    }
    return result();
  }

  // The parts of the loop above, for those who write their own.

  /// Goes back to the pretrained weights and picks the best candidate latent.
  void start(const std::vector<Point<float>>& scan, Size variant = 0) {
    objective_.set_scan(scan);
    generator_.parameters().load(*prior_.weights);
    adam_.reset();
    if (!candidates_) candidates_.emplace(tape_, generator_, prior_.paper().model, settings_);
    candidates_->choose(tape_, objective_, latent_, variant);
  }

  /// Sets the rates for a stage.
  void begin(const Stage& stage) {
    adam_.set_rate(latent_group, stage.latent_rate);
    adam_.set_rate(weight_group, stage.weight_rate);
  }

  /// Moves the latent and the weights downhill. Allocates nothing after the first call, and reads nothing back.
  void step() {
    tape_.reset();
    const Var<B> latent = tape_.variable(latent_);
    const Clouds<B> cloud = generator_(latent);
    adam_.minimise(objective_(latent, cloud).total);
  }

  Inversion result() {
    tape_.reset();
    const Var<B> latent = tape_.variable(latent_);
    const Clouds<B> cloud = generator_(latent);
    const InversionLoss<B> loss = objective_(latent, cloud);
    const std::vector<T> code = to_host(latent);
    return {to_points(to_host(cloud.xyz)),
            {code.begin(), code.end()},
            to_host(loss.total)[0],
            to_host(tape_.backend(), loss.masked_points, 1)[0],
            adam_.steps()};
  }

  /// The last scan's result again, after adding noise of this standard deviation to its latent.
  Inversion jitter(double deviation, Random& random) {
    tape_.reset();
    assign(latent_,
           tape_.variable(latent_) + deviation * tape_.upload(random.normals<T>(latent_.cols).data(), 1, latent_.cols));
    return result();
  }

  /// The pretrained generator's cloud for a latent.
  std::vector<Point<float>> draw(const std::vector<float>& latent) {
    generator_.parameters().load(*prior_.weights);
    tape_.reset();
    return to_points(to_host(
        generator_(tape_.upload(std::vector<T>(latent.begin(), latent.end()).data(), 1, std::ssize(latent))).xyz));
  }

 private:
  enum Group { latent_group, weight_group };  // In the order in which Adam is given them.

  /// Several at a time, which a GPU replays as one graph. Returns false if the callback stops it.
  bool take_steps(Size steps, const InversionCallback& callback) {
    Size total = 0;
    for (const Stage& stage : settings_.stages) total += stage.steps;
    for (Size left = steps; left > 0; left -= steps_between_calls) {
      tape_.backend().replay(std::min(left, steps_between_calls), [this] { step(); });
      if (callback && !callback(adam_.steps(), total)) return false;
    }
    return true;
  }

  Prior prior_;
  InversionSettings settings_;
  Tape<B> tape_;
  Objective<B> objective_;
  Generator<B> generator_;
  Parameters<B> latent_store_;  ///< The latent is a parameter here, so that Adam can move it.
  Matrix<T> latent_;
  Adam<B> adam_;
  std::optional<Candidates<B>> candidates_;
};

}  // namespace mrc
