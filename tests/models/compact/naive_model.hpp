#pragma once

// The compact model and its loss as docs/method.md describes them: in double, one cloud and one token at a time.

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "mrc/prior/compact_settings.hpp"
#include "support/naive_networks.hpp"

namespace mrc::test {

class NaiveCompactModel {
 public:
  using Rows = std::vector<Doubles>;

  struct Example {
    Rows samples, truth;
    Doubles hidden;
    double unit;
  };

  struct Answer {
    Doubles latent, logits, log_errors;
    Rows tokens, places, middle, finest;
    double loss = 0;
  };

  std::map<std::string, Doubles> weights;

  NaiveCompactModel(const CompactSettings& model, const NamedTensors& tensors) : model_(model) {
    for (const auto& [name, tensor] : tensors) weights[name].assign_range(tensor.values);
  }

  /// Values that pass no gradient keep what they were in the first call, so differences of calls give the gradient.
  std::vector<Answer> operator()(const std::vector<Example>& batch, bool latent_only) {
    next_constant_ = 0;
    std::vector<Answer> answers(batch.size());
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const Rows centres(batch[i].samples.begin(), batch[i].samples.begin() + model_.patches);
      encode(batch[i].samples, centres, answers[i]);
      decode(latent_only ? Rows{} : answers[i].tokens, latent_only ? Rows{} : centres, answers[i]);
      answers[i].loss = loss(batch[i], answers[i]);
    }
    return answers;
  }

 private:
  Doubles constant(const Doubles& value) {
    if (next_constant_ == constants_.size()) constants_.push_back(value);
    return constants_[next_constant_++];
  }

  static Doubles add(Doubles a, double factor, const Doubles& b) {
    for (std::size_t i = 0; i < a.size(); ++i) a[i] += factor * b[i];
    return a;
  }

  static Doubles scale(double factor, const Doubles& x) { return add(Doubles(x.size()), factor, x); }
  static Doubles part(const Doubles& x, Size index, Size size) { return {&x[index * size], &x[index * size] + size}; }
  static double distance(const Doubles& a, const Doubles& b) {
    return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
  }

  static double distance(const Doubles& point, const Rows& cloud) {
    double least = INFINITY;
    for (const Doubles& other : cloud) least = std::min(least, distance(point, other));
    return least;
  }

  static Doubles normalise(const Doubles& x) {
    double squares = 0;
    for (const double value : x) squares += value * value;
    return scale(1 / std::sqrt(squares / x.size() + 1e-6), x);
  }

  static void raise(Doubles& top, const Doubles& x) {
    top.resize(x.size(), -INFINITY);
    for (std::size_t i = 0; i < x.size(); ++i) top[i] = std::max(top[i], x[i]);
  }

  static Doubles product(const Doubles& x, const Doubles& matrix) {
    return naive_product(x.data(), matrix.data(), 1, std::ssize(x), std::ssize(matrix) / std::ssize(x));
  }

  Doubles dense(const std::string& name, const Doubles& x) const {
    return add(product(x, weights.at(name + ".weights")), 1, weights.at(name + ".bias"));
  }

  Doubles perceptron(const std::string& name, const Doubles& x) const {
    return dense(name + ".output", leaky(dense(name + ".hidden", x)));
  }

  /// Without `places`, no head prefers near tokens.
  void attend(const std::string& name, Rows& tokens, const Rows& places) const {
    Rows queries, keys, values;
    for (const Doubles& token : tokens) {
      queries.push_back(product(normalise(token), weights.at(name + ".queries")));
      keys.push_back(product(normalise(token), weights.at(name + ".keys")));
      values.push_back(product(normalise(token), weights.at(name + ".values")));
    }
    const Size width = model_.width / model_.heads;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      Doubles heard;
      for (Size head = 0; head < model_.heads; ++head) {
        Doubles sum(width);
        double total = 0;
        for (std::size_t j = 0; j < tokens.size(); ++j) {
          double score = product(part(queries[i], head, width), part(keys[j], head, width))[0] / std::sqrt(width);
          if (!places.empty()) score -= 2.0 * head * (head + 1) * distance(places[i], places[j]);
          sum = add(sum, std::exp(score), part(values[j], head, width));
          total += std::exp(score);
        }
        heard.append_range(scale(1 / total, sum));
      }
      tokens[i] = add(tokens[i], 1, product(heard, weights.at(name + ".output")));
      tokens[i] = add(tokens[i], 1, perceptron(name + ".perceptron", normalise(tokens[i])));
    }
  }

  void encode(Rows samples, const Rows& centres, Answer& answer) const {
    for (const Doubles& centre : centres) {
      std::ranges::sort(samples, {}, [&](const Doubles& sample) { return distance(sample, centre); });
      Doubles patch;
      for (Size i = 0; i < model_.patch_points; ++i)
        raise(patch, perceptron("encoder.point", scale(12, add(samples[i], -1, centre))));
      answer.tokens.push_back(add(dense("encoder.patch", patch), 1, perceptron("encoder.position", scale(3, centre))));
    }
    for (Size i = 0; i < model_.encoder_blocks; ++i) attend(detail::join("encoder.block.", i), answer.tokens, centres);
    Doubles summary;
    for (const Doubles& token : answer.tokens) raise(summary, normalise(token));
    answer.latent = normalise(perceptron("encoder.latent", summary));
  }

  void decode(const Rows& patches, const Rows& centres, Answer& answer) {
    Rows tokens, fixed_places;
    for (Size node = 0; node < model_.nodes; ++node) {
      const Doubles branch = part(weights.at("decoder.branch"), node, model_.latent * model_.latent);
      const Doubles role = part(weights.at("decoder.roles"), node, model_.width);
      tokens.push_back(add(dense("decoder.node", leaky(product(answer.latent, branch))), 1, role));
    }
    tokens.append_range(patches);
    attend("decoder.block.0", tokens, {});
    for (Size node = 0; node < model_.nodes; ++node)
      answer.places.push_back(scale(0.5, dense("decoder.place", normalise(tokens[node]))));
    answer.places.append_range(centres);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      fixed_places.push_back(constant(answer.places[i]));
      tokens[i] = add(tokens[i], 1, perceptron("decoder.position", scale(3, fixed_places[i])));
    }
    for (Size i = 1; i < model_.decoder_blocks; ++i) attend(detail::join("decoder.block.", i), tokens, fixed_places);
    for (std::size_t i = 0; i < tokens.size(); ++i) grow(tokens[i], answer.places[i], answer);
  }

  void grow(const Doubles& token, const Doubles& place, Answer& answer) const {
    const Doubles children = leaky(dense("decoder.twig", normalise(token)));
    for (Size child = 0; child < model_.twigs; ++child) {
      Doubles middle = part(children, child, std::ssize(children) / model_.twigs);
      middle = add(middle, 1, perceptron("decoder.twig_perceptron", middle));
      answer.middle.push_back(add(place, 0.2, dense("decoder.twig_offset", middle)));
      const Doubles finest = leaky(dense("decoder.leaf", middle)), offsets = dense("decoder.leaf_offset", finest);
      for (Size i = 0; i < model_.leaves; ++i)
        answer.finest.push_back(add(answer.middle.back(), 0.1, part(offsets, i, 3)));
      answer.logits.append_range(dense("decoder.leaf_logit", finest));
      for (const double value : dense("decoder.leaf_error", finest)) answer.log_errors.push_back(value - 4);
    }
  }

  static double mean_distance(const Rows& from, const Rows& to) {
    double sum = 0;
    for (const Doubles& point : from) sum += distance(point, to);
    return sum / from.size();
  }

  static Rows farthest_samples(const Rows& cloud, std::size_t count) {
    Rows samples{cloud[0]};
    while (samples.size() < count)
      samples.push_back(std::ranges::max(cloud, {}, [&](const Doubles& point) { return distance(point, samples); }));
    return samples;
  }

  /// With the default CompactTraining.
  double loss(const Example& example, const Answer& answer) {
    double distances = mean_distance(answer.finest, example.truth) / 2, confidence = 0;
    for (std::size_t i = 0; i < example.truth.size(); ++i)
      distances += (1 + example.hidden[i]) * distance(example.truth[i], answer.finest) / example.truth.size() / 2;
    for (const auto& [weight, level] : {std::pair{0.5, answer.middle}, std::pair{0.25, answer.places}}) {
      const Rows coarse = farthest_samples(example.truth, 2 * level.size());
      distances += weight * (mean_distance(level, coarse) + mean_distance(coarse, level)) / 2;
    }
    for (std::size_t i = 0; i < answer.finest.size(); ++i) {
      const double error = constant({example.unit * distance(answer.finest[i], example.truth)})[0];
      const double belief = 1 / (1 + std::exp(-answer.logits[i]));
      confidence -= std::log(error < 0.03 ? belief : 1 - belief);
      confidence += std::abs(answer.log_errors[i] - std::log(error + 0.003)) / 2;
    }
    return example.unit * distances + 0.02 * confidence / answer.finest.size();
  }

  CompactSettings model_;
  Rows constants_;
  std::size_t next_constant_ = 0;
};

}  // namespace mrc::test
