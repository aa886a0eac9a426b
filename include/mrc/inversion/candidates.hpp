#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "mrc/inversion/objective.hpp"
#include "mrc/models/generator.hpp"

namespace mrc {

/// Random latents to start from, with their clouds, which do not depend on the scan and so are generated once.
template <Backend B>
class Candidates {
 public:
  using T = typename B::Scalar;

  Candidates(Tape<B>& tape, const Generator<B>& generator, const ModelSettings& model,
             const InversionSettings& settings)
      : count_(settings.candidates),
        latent_size_(model.latent_size()),
        points_(model.points()),
        ranking_(settings.ranking),
        latents_(to_backend(tape.backend(), Random(settings.seed).normals<T>(count_ * latent_size_))),
        clouds_(tape.backend(), count_ * points_ * 3),
        scores_(tape.backend(), count_) {
    constexpr Size batch = 16;
    for (Size first = 0; first < count_; first += batch) {
      tape.reset();
      const Var<B> latents = tape.variable({latent(first).data, std::min(batch, count_ - first), latent_size_});
      copy(generator(latents).xyz, cloud(first).data);
    }
  }

  /// Copies the latent that best explains the objective's scan into `best`.
  void choose(Tape<B>& tape, const Objective<B>& objective, Matrix<T> best) {
    for (Size i = 0; i < count_; ++i) {
      tape.reset();
      const InversionLoss<B> loss = objective(tape.variable(latent(i)), {tape.variable(cloud(i))});
      copy(ranking_ == Ranking::loss ? loss.total : loss.features, scores_.data() + i);
    }
    const std::vector<T> scores = to_host(tape.backend(), scores_);
    copy(tape.variable(latent(std::min_element(scores.begin(), scores.end()) - scores.begin())), best.data);
  }

 private:
  Matrix<T> latent(Size i) const { return {latents_.data() + i * latent_size_, 1, latent_size_}; }
  Matrix<T> cloud(Size i) const { return {clouds_.data() + i * points_ * 3, points_, 3}; }
  static void copy(const Var<B>& from, T* to) { from.backend().map(detail::Affine<T>{}, from.size(), to, from.data); }

  Size count_, latent_size_, points_;
  Ranking ranking_;
  Buffer<T> latents_, clouds_, scores_;
};

}  // namespace mrc
