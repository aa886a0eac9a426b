#pragma once

#include <cmath>
#include <memory>
#include <vector>

#include "mrc/completion/framed_scan.hpp"
#include "mrc/models/compact/calibration.hpp"
#include "mrc/models/paper/inverter.hpp"

namespace mrc {

/// A whole shape as a prior knows it: a code, and where its cloud goes.
struct LatentShape {
  ShapeCode code;
  Frame frame;
};

/// The shape `share` of the way from a to b.
inline LatentShape blend(LatentShape a, const LatentShape& b, double share) {
  a.code = blend(a.code, b.code, share);
  for (int axis = 0; axis < 3; ++axis)
    a.frame.centre[axis] = std::lerp(a.frame.centre[axis], b.frame.centre[axis], share);
  a.frame.radius = std::lerp(a.frame.radius, b.frame.radius, share);
  return a;
}

/// Sampling and morphing, with either model.
template <Backend B>
class LatentSpace {
 public:
  LatentSpace(B& backend, const Prior& prior, CompletionSettings settings = {})
      : backend_(&backend), prior_(prior), settings_(settings) {
    if (prior.is_compact()) {
      compact_ = std::make_unique<CompactNetwork<B>>(backend, prior);
      return;
    }
    for (Stage& stage : settings.paper.stages) stage.weight_rate = 0;  // So that the latent alone is the shape.
    paper_ = std::make_unique<Inverter<B>>(backend, prior, settings.for_paper());
  }

  /// A random shape. The compact model's codes follow no simple law, so it blends two like ones of those that it keeps.
  LatentShape sample(Random& random) const {
    const Frame frame = prior_.placement().frame(prior_.data.frame, {{-1, -1, -1}, {1, 1, 1}}, settings_.up);
    if (paper_) return {{random.normals<float>(prior_.paper().model.latent_size())}, frame};
    const std::vector<ShapeCode> kept = kept_codes();
    if (kept.empty()) throw Error("a checkpoint cannot be sampled; use the finished prior");
    const ShapeCode& first = kept[random.below(std::ssize(kept))];
    return {blend(first, most_alike(first, kept), random.uniform(0, 0.5)), frame};
  }

  /// The shape that best explains a cloud in host memory. Throws as Completer does.
  template <class T>
  LatentShape fit(const Points<T>& cloud) {
    const FramedScan scan = frame_scan(*backend_, prior_, finite_points(cloud), settings_);
    return {paper_ ? ShapeCode{(*paper_)(scan.points).latent} : compact_->encode_one(scan.points), scan.frame};
  }

  std::vector<Point<double>> draw(const LatentShape& shape) {
    return shape.frame.leave(paper_ ? paper_->draw(shape.code.latent) : compact_->draw(shape.code));
  }

 private:
  std::vector<ShapeCode> kept_codes() const {
    const CompactSettings& model = prior_.compact().model;
    const Tensor rows = Calibration::find(prior_, Calibration::shapes_tensor,
                                          {0, model.latent + model.patches * (3 + model.width), {}});
    std::vector<ShapeCode> codes;
    for (auto row = rows.values.begin(); row != rows.values.end(); row += rows.cols) {
      const auto centres = row + model.latent, tokens = centres + 3 * model.patches;
      codes.push_back({{row, centres}, {centres, tokens}, {tokens, row + rows.cols}});
    }
    return codes;
  }

  B* backend_;
  Prior prior_;
  CompletionSettings settings_;
  std::unique_ptr<CompactNetwork<B>> compact_;
  std::unique_ptr<Inverter<B>> paper_;
};

}  // namespace mrc
