#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "mrc/autodiff/adam.hpp"
#include "mrc/losses/matching.hpp"
#include "mrc/models/decoder.hpp"
#include "mrc/models/prior.hpp"
#include "mrc/models/shape_code.hpp"

namespace mrc {

/// What the encoder makes of one scan.
struct Reading : ShapeCode {
  std::vector<float> samples = {};  ///< x, y, z of the points that it saw.
  std::vector<float> summary = {};  ///< The maximum of the patches' tokens, and then their mean.
};

/// What the decoder makes of a batch of scans, scan after scan, in the networks' frame.
struct Guesses {
  std::vector<Point<float>> points;
  std::vector<float> logits, log_errors;  ///< One for each point; see `Growth`.
};

/// Inversion of the compact model. The encoder's guess is the start, and Mk-Mask steps may then tune the latent and
/// the patches' tokens.
template <Backend B>
class GuidedInverter {
 public:
  using T = typename B::Scalar;

  GuidedInverter(B& backend, const Prior& prior)
      : shape_(prior.compact().model),
        model_(backend, shape_),
        critics_(backend, shape_.critics()),
        start_tape_(backend),
        tape_(backend) {
    model_.parameters.load(*prior.weights);
    critics_.parameters().load(*prior.weights);
  }

  std::vector<Reading> read(const std::vector<std::vector<Point<float>>>& scans) {
    start_tape_.reset();
    const Clouds<B> samples = sample(scans);
    const Encoding<B> code = model_.encode(samples);
    std::vector<Reading> readings(scans.size());
    deal(code.latent, readings, &Reading::latent);
    deal(code.patches.centres.xyz, readings, &Reading::centres);
    deal(code.patches.tokens, readings, &Reading::tokens);
    deal(samples.xyz, readings, &Reading::samples);
    deal(summaries(code), readings, &Reading::summary);
    return readings;
  }

  /// `shift`, if not empty, is added to each scan's latent before the steps.
  Guesses guess(std::span<const Reading> readings, Size steps = 0, const std::vector<T>& shift = {}) {
    start_tape_.reset();
    const Size count = std::ssize(readings);
    Var<B> latent = collect(readings, &Reading::latent, 1, shape_.latent);
    const Patches<B> patches{collect(readings, &Reading::tokens, shape_.patches, shape_.width),
                             {collect(readings, &Reading::centres, shape_.patches, 3), count}};
    if (!shift.empty()) latent = latent + repeat(start_tape_.upload(shift.data(), 1, shape_.latent), count);
    if (steps > 0)
      tune({patches, {}, latent}, {collect(readings, &Reading::samples, shape_.scan_points, 3), count}, steps);
    const Growth<B> growth = model_.decode(normalise_rows(latent), &patches);
    return {to_points(to_host(growth.levels[0].xyz)), floats(growth.logits), floats(growth.log_errors)};
  }

  Guesses operator()(const std::vector<std::vector<Point<float>>>& scans, Size steps = 0) {
    return guess(read(scans), steps);
  }

  ShapeCode encode(const std::vector<Point<float>>& cloud) { return read({cloud}).front(); }

  /// The three quarters of the decoder's points for a code that it expects to be nearest the surface.
  std::vector<Point<float>> draw(const ShapeCode& code) {
    const Reading reading{code};
    const Guesses guesses = guess({&reading, 1});
    std::vector<Index> order = ascending_order(guesses.log_errors);
    order.resize(order.size() * 3 / 4);
    return select(guesses.points, order);
  }

 private:
  using Part = std::vector<float> Reading::*;

  /// Gives each reading its share of a batch's rows.
  static void deal(const Var<B>& rows, std::span<Reading> readings, Part part) {
    const std::vector<T> values = to_host(rows);
    const std::size_t each = values.size() / readings.size();
    for (std::size_t i = 0; i < readings.size(); ++i)
      (readings[i].*part).assign(values.data() + i * each, values.data() + (i + 1) * each);
  }

  /// The reverse, for a part that is `rows` x `cols` in each reading.
  Var<B> collect(std::span<const Reading> readings, Part part, Size rows, Size cols) {
    std::vector<T> values(readings.size() * rows * cols);
    T* next = values.data();
    for (const Reading& reading : readings) {
      detail::require(std::ssize(reading.*part) == rows * cols, "the code is of another prior");
      next = std::copy_n((reading.*part).data(), rows * cols, next);
    }
    return start_tape_.upload(values.data(), std::ssize(readings) * rows, cols);
  }

  static std::vector<float> floats(const Var<B>& x) {
    const std::vector<T> values = to_host(x);
    return {values.begin(), values.end()};
  }

  Var<B> summaries(const Encoding<B>& code) const {
    const Var<B> means =
        1.0 / static_cast<double>(shape_.patches) * sum_blocks(normalise_rows(code.patches.tokens), shape_.patches);
    return concatenate(code.summary, means, means.rows);
  }

  Clouds<B> sample(const std::vector<std::vector<Point<float>>>& scans) {
    Size size = shape_.scan_points;
    for (const auto& scan : scans) {
      detail::require(!scan.empty(), "GuidedInverter: a scan has no points");
      size = std::max<Size>(size, std::ssize(scan));
    }
    std::vector<T> xyz;
    for (const auto& scan : scans) append_coordinates(xyz, scan, size);
    return farthest_points(Clouds<B>{start_tape_.upload(xyz.data(), std::ssize(scans) * size, 3), std::ssize(scans)},
                           shape_.scan_points);
  }

  /// Changes the latent and the tokens of `code` in place.
  void tune(const Encoding<B>& code, const Clouds<B>& samples, Size steps) {
    constexpr Size mask_neighbours = 2;
    constexpr double rate = 0.02, feature_weight = 0.01;
    Parameters<B> tuned(tape_.backend());
    const Matrix<T> latent = tuned.add("latent", code.latent.rows, code.latent.cols);
    const Matrix<T> tokens = tuned.add("tokens", code.patches.tokens.rows, code.patches.tokens.cols);
    assign(latent, code.latent);
    assign(tokens, code.patches.tokens);
    Adam<B> adam(tape_.backend(), {&tuned});
    adam.set_rate(0, rate);
    // The tree's three levels are the resolutions, and the scan's samples thin out to match.
    const Resolutions<B> scan{
        {samples, leading_points(samples, std::max(samples.size() / 2, shape_.patches)), code.patches.centres},
        most_resolutions};
    const ScanTarget<B> target(scan, critics_);

    tape_.backend().replay(steps, [&] {
      tape_.reset();
      const Patches<B> patches{tape_.variable(tokens), {tape_.variable(code.patches.centres.xyz), samples.count}};
      const Resolutions<B> generated{model_.decode(normalise_rows(tape_.variable(latent)), &patches).levels,
                                     most_resolutions};
      const Resolutions<B> masked = multi_resolution_mask(generated, target.points(tape_), mask_neighbours);
      adam.minimise(reconstruction_loss(masked, target.points(tape_), {1, 0.5, 0.25}, ChamferKind::plain) +
                    feature_weight * feature_loss(critics_, masked, target.features(tape_)));
    });
    assign(code.latent, tape_.variable(latent));
    assign(code.patches.tokens, tape_.variable(tokens));
  }

  CompactSettings shape_;
  CompactModel<B> model_;
  Discriminators<B> critics_;
  Tape<B> start_tape_, tape_;
};

}  // namespace mrc
