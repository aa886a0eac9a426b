#include <numeric>
#include <optional>

#include "models/compact/naive_model.hpp"
#include "mrc/models/compact/loss.hpp"
#include "support/device.hpp"
#include "support/small_model.hpp"

namespace mrc::test {
namespace {

/// Random examples, and what the naive model makes of them.
struct CompactReference {
  static constexpr Size clouds = 2, truth_size = 53;

  Floats samples, truth, hidden, units{0.1F, 0.25F};  // With these, some points count as right and some as wrong.
  Doubles latents, tokens, finest, middle, places, logits, log_errors;
  double loss = 0;
  /// For each matrix, a random direction and the loss's slope along it.
  std::map<std::string, std::pair<Doubles, double>> slopes;

  CompactReference(const CompactSettings& model, const NamedTensors& weights, bool latent_only) {
    const std::vector<NaiveCompactModel::Example> batch = draw(model);
    NaiveCompactModel naive(model, weights);
    for (const NaiveCompactModel::Answer& answer : naive(batch, latent_only)) {
      latents.append_range(answer.latent);
      logits.append_range(answer.logits);
      log_errors.append_range(answer.log_errors);
      for (const Doubles& row : answer.tokens) tokens.append_range(row);
      for (const Doubles& row : answer.finest) finest.append_range(row);
      for (const Doubles& row : answer.middle) middle.append_range(row);
      for (const Doubles& row : answer.places) places.append_range(row);
      loss += answer.loss / clouds;
    }
    Random random(22);
    for (auto& [name, values] : naive.weights) {
      constexpr double step = 1e-8;
      const Doubles kept = values, direction = random.normals<double>(std::ssize(values));
      double slope = 0;
      for (const double sign : {1, -1}) {
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = kept[i] + sign * step * direction[i];
        for (const auto& answer : naive(batch, latent_only)) slope += sign * answer.loss / clouds / (2 * step);
      }
      values = kept;
      slopes[name] = {direction, slope};
    }
  }

  std::vector<NaiveCompactModel::Example> draw(const CompactSettings& model) {
    Random random(21);
    const auto cloud = [&](Size size, Floats& xyz) {
      NaiveCompactModel::Rows rows(size);
      for (Doubles& row : rows) {
        for (int axis = 0; axis < 3; ++axis) row.push_back(xyz.emplace_back(random.uniform(-0.5, 0.5)));
      }
      return rows;
    };
    std::vector<NaiveCompactModel::Example> batch;
    for (const float unit : units) {
      batch.push_back({cloud(model.scan_points, samples), cloud(truth_size, truth), {}, unit});
      for (Size i = 0; i < truth_size; ++i) batch.back().hidden.push_back(hidden.emplace_back(random.below(2)));
    }
    return batch;
  }
};

}  // namespace

TEST_CASE("the compact model's outputs, loss and gradients match a naive model's") {
  const bool latent_only = GENERATE(false, true);
  const CompactSettings settings = small_compact().model;
  std::optional<CompactReference> reference;
  on_each_device([&](Device& device) {
    CompactModel model(device, settings);
    Random random(20);
    model.parameters.randomise(random);
    NamedTensors weights;
    model.parameters.save(weights);
    if (!reference) reference.emplace(settings, weights, latent_only);

    Tape tape(device);
    constexpr Size clouds = CompactReference::clouds;
    const auto upload = [&](const Floats& x, Size cols) { return tape.upload(x.data(), std::ssize(x) / cols, cols); };
    const Encoding<Device> code = model.encode({upload(reference->samples, 3), clouds});
    require_close(to_host(code.patches.tokens), reference->tokens);
    require_close(to_host(code.latent), reference->latents);

    const DecoderOutput<Device> output = model.decode(code.latent, latent_only ? nullptr : &code.patches);
    require_close(to_host(output.levels[0].xyz), reference->finest);
    require_close(to_host(output.levels[1].xyz), reference->middle);
    require_close(to_host(output.levels[2].xyz), reference->places);
    require_close(to_host(output.logits), reference->logits);
    require_close(to_host(output.log_errors), reference->log_errors);

    const Truth<Device> truth{
        {upload(reference->truth, 3), clouds}, upload(reference->hidden, 1), upload(reference->units, 1)};
    const Var<Device> loss = completion_loss(output, truth, CompactTraining{}).total();
    REQUIRE(to_host(loss)[0] == Approx(reference->loss).epsilon(1e-5));

    std::vector<Var<Device>> variables;
    for (const auto& entry : model.parameters.entries()) variables.push_back(tape.variable(entry.matrix));
    tape.backward(loss, variables);
    for (const auto& entry : model.parameters.entries()) {
      INFO(entry.name);
      const Floats gradient = to_host(tape.gradient(tape.variable(entry.matrix)));
      const auto& [direction, slope] = reference->slopes.at(entry.name);
      const double norm = std::sqrt(std::inner_product(gradient.begin(), gradient.end(), gradient.begin(), 0.0));
      REQUIRE(norm > 1e-6);
      REQUIRE(std::inner_product(gradient.begin(), gradient.end(), direction.begin(), 0.0) ==
              Approx(slope).margin(1e-4 * norm + 1e-8));
    }
  });
}

}  // namespace mrc::test
