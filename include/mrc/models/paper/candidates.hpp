#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "mrc/models/paper/generator.hpp"
#include "mrc/models/paper/objective.hpp"

namespace mrc {

/// Random latents to start from, with their clouds, which do not depend on the scan and so are generated once.
template <Backend B>
class Candidates {
 public:
  using T = B::Scalar;

  Candidates(Tape<B>& tape, const Generator<B>& generator, const PaperSettings& model,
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
      assign({cloud(first).data, latents.rows * points_, 3}, generator(latents).xyz);
    }
  }

  /// Copies the latent that best explains the objective's scan into `best`. Later variants are the
  /// farthest point samples among the 50 best clouds.
  void choose(Tape<B>& tape, const Objective<B>& objective, Matrix<T> best, Size variant = 0) {
    for (Size i = 0; i < count_; ++i) {
      tape.reset();
      const InversionLoss<B> loss = objective(tape.variable(latent(i)), {tape.variable(cloud(i))});
      assign({scores_.data() + i, 1, 1}, ranking_ == Ranking::loss ? loss.total : loss.features);
    }
    const std::vector<T> scores = to_host(tape.backend(), scores_);
    std::vector<Index> ranked = ascending_order(scores);
    const Size usable = count_ - std::ranges::count_if(scores, [](T score) { return std::isnan(score); });
    ranked.resize(std::clamp<Size>(usable, 1, 50));
    assign(best, tape.variable(latent(far_from_earlier(tape, ranked, variant % std::ssize(ranked)))));
  }

 private:
  Size far_from_earlier(Tape<B>& tape, const std::vector<Index>& ranked, Size variant) const {
    std::vector<T> gaps(ranked.size(), std::numeric_limits<T>::infinity());
    Size chosen = ranked.front();
    for (Size earlier = 0; earlier < variant; ++earlier) {
      for (std::size_t i = 0; i < ranked.size(); ++i) {
        tape.reset();
        const Clouds<B> a{tape.variable(cloud(chosen))}, b{tape.variable(cloud(ranked[i]))};
        gaps[i] = std::min(gaps[i], to_host(chamfer(a, b))[0]);
      }
      chosen = ranked[std::ranges::max_element(gaps) - gaps.begin()];
    }
    return chosen;
  }

  Matrix<T> latent(Size i) const { return {latents_.data() + i * latent_size_, 1, latent_size_}; }
  Matrix<T> cloud(Size i) const { return {clouds_.data() + i * points_ * 3, points_, 3}; }

  Size count_, latent_size_, points_;
  Ranking ranking_;
  Buffer<T> latents_, clouds_, scores_;
};

}  // namespace mrc
