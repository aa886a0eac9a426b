#pragma once

// A layer under a maximum over points, given the winners. Its three ops are the three derivatives of one sum,
//   features[cloud, channel] * dot(activations[row_of[cloud, channel]], weights[channel]),
// so the gradient of each is the other two, to any order.

#include "mrc/autodiff/elementwise.hpp"

namespace mrc {

/// clouds x channels: each channel's weights times its winner's activations.
template <Backend B>
Var<B> winner_features(Winners winners, Var<B> activations, Var<B> weights) {
  Tape<B>& tape = *weights.tape;
  const auto out = tape.matrix(winners.clouds, winners.channels);
  tape.backend().winner_features(winners, activations.data, weights.data, out.data);
  return tape.record(out, {activations, weights}, [=](Var<B> g, Var<B>) {
    g.tape->give(activations, [&] { return winner_activations(winners, g, weights); });
    g.tape->give(weights, [&] { return winner_weights(winners, g, activations); });
  });
}

/// rows x width
template <Backend B>
Var<B> winner_activations(Winners winners, Var<B> features, Var<B> weights) {
  Tape<B>& tape = *weights.tape;
  const auto out = tape.matrix(winners.rows, winners.width);
  tape.backend().winner_activations(winners, features.data, weights.data, out.data);
  return tape.record(out, {features, weights}, [=](Var<B> g, Var<B>) {
    g.tape->give(features, [&] { return winner_features(winners, g, weights); });
    g.tape->give(weights, [&] { return winner_weights(winners, features, g); });
  });
}

/// channels x width
template <Backend B>
Var<B> winner_weights(Winners winners, Var<B> features, Var<B> activations) {
  Tape<B>& tape = *features.tape;
  const auto out = tape.matrix(winners.channels, winners.width);
  tape.backend().winner_weights(winners, features.data, activations.data, out.data);
  return tape.record(out, {features, activations}, [=](Var<B> g, Var<B>) {
    g.tape->give(features, [&] { return winner_features(winners, activations, g); });
    g.tape->give(activations, [&] { return winner_activations(winners, features, g); });
  });
}

}  // namespace mrc
