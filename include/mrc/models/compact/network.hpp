#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "mrc/autodiff/adam.hpp"
#include "mrc/models/compact/decoder.hpp"
#include "mrc/models/matching.hpp"
#include "mrc/models/shape_code.hpp"
#include "mrc/prior/prior.hpp"

namespace mrc {

/// What the encoder makes of one scan.
struct EncodedScan : ShapeCode {
  std::vector<float> samples = {};  ///< x, y, z of the points that it saw.
  std::vector<float> summary = {};  ///< The maximum of the patches' tokens, and then their mean.
};

/// What the decoder makes of a batch of scans, scan after scan, in the networks' frame.
struct DecodedPoints {
  std::vector<Point<float>> points;
  std::vector<float> logits, log_errors;  ///< One for each point; see `DecoderOutput`.
};

/// The compact model with a prior's weights. Between encoding and decoding, the paper's Mk-Mask steps may tune the
/// latent and the patches' tokens.
template <Backend B>
class CompactNetwork {
 public:
  using T = B::Scalar;

  CompactNetwork(B& backend, const Prior& prior)
      : shape_(prior.compact().model),
        model_(backend, shape_),
        critics_(backend, shape_.critics()),
        start_tape_(backend),
        tape_(backend) {
    model_.parameters.load(*prior.weights);
    critics_.parameters().load(*prior.weights);
  }

  std::vector<EncodedScan> encode(const std::vector<std::vector<Point<float>>>& scans) {
    start_tape_.reset();
    const Clouds<B> samples = sample(scans);
    const Encoding<B> code = model_.encode(samples);
    std::vector<EncodedScan> encoded(scans.size());
    split_batch(code.latent, encoded, &EncodedScan::latent);
    split_batch(code.patches.centres.xyz, encoded, &EncodedScan::centres);
    split_batch(code.patches.tokens, encoded, &EncodedScan::tokens);
    split_batch(samples.xyz, encoded, &EncodedScan::samples);
    split_batch(summaries(code), encoded, &EncodedScan::summary);
    return encoded;
  }

  /// `shift`, if not empty, is added to each scan's latent before the steps.
  DecodedPoints decode(std::span<const EncodedScan> encoded, Size steps = 0, const std::vector<T>& shift = {}) {
    start_tape_.reset();
    const Size count = std::ssize(encoded);
    Var<B> latent = stack_batch(encoded, &EncodedScan::latent, 1, shape_.latent);
    const Patches<B> patches{stack_batch(encoded, &EncodedScan::tokens, shape_.patches, shape_.width),
                             {stack_batch(encoded, &EncodedScan::centres, shape_.patches, 3), count}};
    if (!shift.empty()) latent = latent + repeat(start_tape_.upload(shift.data(), 1, shape_.latent), count);
    if (steps > 0)
      tune({patches, {}, latent}, {stack_batch(encoded, &EncodedScan::samples, shape_.scan_points, 3), count}, steps);
    const DecoderOutput<B> output = model_.decode(normalise_rows(latent), &patches);
    return {to_points(to_host(output.levels[0].xyz)), floats(output.logits), floats(output.log_errors)};
  }

  EncodedScan encode_one(const std::vector<Point<float>>& cloud) { return encode({cloud}).front(); }

  /// The rough shape that a latent draws alone, without patches.
  std::vector<Point<float>> imagine(const std::vector<float>& latent) {
    start_tape_.reset();
    const Var<B> code = normalise_rows(upload_floats(start_tape_, latent.data(), 1, shape_.latent));
    return to_points(to_host(model_.decode(code, nullptr).levels[0].xyz));
  }

  /// The three quarters of the decoder's points for a code that it expects to be nearest the surface.
  std::vector<Point<float>> draw(const ShapeCode& code) {
    const EncodedScan scan_code{code};
    const DecodedPoints decoded = decode({&scan_code, 1});
    std::vector<Index> order = ascending_order(decoded.log_errors);
    order.resize(order.size() * 3 / 4);
    return select(decoded.points, order);
  }

 private:
  using Part = std::vector<float> EncodedScan::*;

  /// Gives each scan its share of a batch's rows.
  static void split_batch(const Var<B>& rows, std::span<EncodedScan> encoded, Part part) {
    const std::vector<T> values = to_host(rows);
    const std::size_t each = values.size() / encoded.size();
    for (std::size_t i = 0; i < encoded.size(); ++i)
      (encoded[i].*part).assign(values.data() + i * each, values.data() + (i + 1) * each);
  }

  /// The reverse, for a part that is `rows` x `cols` for each scan.
  Var<B> stack_batch(std::span<const EncodedScan> encoded, Part part, Size rows, Size cols) {
    std::vector<T> values(encoded.size() * rows * cols);
    T* next = values.data();
    for (const EncodedScan& scan_code : encoded) {
      detail::require(std::ssize(scan_code.*part) == rows * cols, "the code is of another prior");
      next = std::copy_n((scan_code.*part).data(), rows * cols, next);
    }
    return start_tape_.upload(values.data(), std::ssize(encoded) * rows, cols);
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
      detail::require(!scan.empty(), "CompactNetwork: a scan has no points");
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
