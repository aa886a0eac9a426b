#pragma once

// WGAN-GP (Gulrajani et al., 2017), summed over the resolutions.

#include "mrc/models/discriminator.hpp"
#include "mrc/models/resolutions.hpp"

namespace mrc {

/// How much of the fake cloud goes into each blend: count x 1.
template <Backend B>
Var<B> random_blends(Tape<B>& tape, Size count, Random& random) {
  std::vector<typename B::Scalar> shares(count);
  for (auto& share : shares) share = static_cast<B::Scalar>(random.uniform());
  return tape.upload(shares.data(), count, 1);
}

/// The mean of (|gradient of the score| - 1)^2, at blends of each real cloud with `mix` (clouds x 1) of a fake one.
template <Backend B, class Critic>
Var<B> gradient_penalty(const Critic& critic, const Clouds<B>& real, const Clouds<B>& fake, Var<B> mix) {
  const Var<B> blend = real.xyz + scale_parts(fake.xyz - real.xyz, mix);
  blend.tape->backward(critic(Clouds<B>{blend, real.count}), {&blend, 1});
  const Var<B> slope = reshape(blend.tape->gradient(blend), real.count, real.size() * 3);
  return mean(square(row_norms(slope) - 1));
}

template <Backend B>
struct CriticLoss {
  Var<B> distance;  ///< The critics' estimate of the Wasserstein distance, which they maximise.
  Var<B> penalty;
  Var<B> total;
};

template <Backend B>
CriticLoss<B> critic_loss(const Discriminators<B>& critics, const Resolutions<B>& real, const Resolutions<B>& fake,
                          Var<B> mix, double penalty_weight) {
  Var<B> distance = mix.tape->filled(1, 1, 0), penalty = distance;
  for (Size level = 0; level < critics.size(); ++level) {
    distance = distance + mean(critics[level](real[level])) - mean(critics[level](fake[level]));
    penalty = penalty + gradient_penalty(critics[level], real[level], fake[level], mix);
  }
  return {distance, penalty, penalty_weight * penalty - distance};
}

/// What the generator pays for being found out.
template <Backend B>
Var<B> adversarial_loss(const Discriminators<B>& critics, const Resolutions<B>& fake) {
  Var<B> loss = fake[0].xyz.tape->filled(1, 1, 0);
  for (Size level = 0; level < critics.size(); ++level) loss = loss - mean(critics[level](fake[level]));
  return loss;
}

}  // namespace mrc
