#include "mrc/layers/attention.hpp"

#include <numeric>

#include "mrc/autodiff/clouds.hpp"
#include "support/device.hpp"
#include "support/naive_geometry.hpp"
#include "support/naive_networks.hpp"

namespace mrc::test {

TEST_CASE("an attention block matches its formula") {
  constexpr Size clouds = 2, size = 5, width = 6, heads = 2, head_width = 3;
  Device device;
  Parameters<Device> parameters(device);
  const AttentionBlock block(parameters, "b", width, heads);
  Random random(20);
  parameters.randomise(random);
  NamedTensors weights;
  parameters.save(weights);
  const Floats tokens = random.normals<float>(clouds * size * width), places = random.normals<float>(clouds * size * 3);

  const auto token = [&](Size i) { return Doubles(&tokens[i * width], &tokens[i * width] + width); };
  const auto unit = [](Doubles x) {
    const double length = std::sqrt(std::inner_product(x.begin(), x.end(), x.begin(), 0.0) / width + 1e-6);
    for (double& value : x) value /= length;
    return x;
  };
  const auto projected = [&](const char* name, Size i) { return times(unit(token(i)), weights.at(name)); };
  Doubles expected;
  for (Size i = 0; i < clouds * size; ++i) {
    Doubles heard(width), totals(heads);
    for (Size j = i / size * size; j < (i / size + 1) * size; ++j) {
      const Doubles query = projected("b.queries", i), key = projected("b.keys", j), value = projected("b.values", j);
      for (Size head = 0; head < heads; ++head) {
        const Size at = head * head_width;
        const double match =
            std::inner_product(&query[at], &query[at] + head_width, &key[at], 0.0) * std::pow(head_width, -0.5);
        const double weight = std::exp(match - (head == 0 ? 0 : 4) * std::sqrt(squared_distance(places, i, places, j)));
        totals[head] += weight;
        for (Size c = at; c < at + head_width; ++c) heard[c] += weight * value[c];
      }
    }
    for (Size c = 0; c < width; ++c) heard[c] /= totals[c / head_width];
    const Doubles x = plus(times(heard, weights.at("b.output")), token(i).data());
    const Doubles hidden = leaky(naive_dense(weights, "b.perceptron.hidden", unit(x)));
    for (const double value : plus(naive_dense(weights, "b.perceptron.output", hidden), x.data()))
      expected.push_back(value);
  }

  Tape tape(device);
  const auto distances = pair_distances(Clouds<Device>{tape.upload(places.data(), clouds * size, 3), clouds});
  require_close(to_host(block(tape.upload(tokens.data(), clouds * size, width), clouds, distances)), expected);
}

}  // namespace mrc::test
