#include "mrc/models/discriminator.hpp"
#include "mrc/models/paper/generator.hpp"
#include "support/device.hpp"
#include "support/naive_geometry.hpp"
#include "support/naive_networks.hpp"
#include "support/small_model.hpp"

namespace mrc::test {
namespace {

NamedTensors randomised(Parameters<Device>& parameters, Random& random) {
  parameters.randomise(random);
  NamedTensors weights;
  parameters.save(weights);
  return weights;
}

}  // namespace

TEST_CASE("the generator matches the paper's formulas") {
  on_each_device([](Device& device) {
    const PaperSettings model = small_model();
    Random random(10);
    Generator generator(device, model);
    const NamedTensors weights = randomised(generator.parameters(), random);
    for (const Size batch : {1, 5}) {
      const Floats latents = random.normals<float>(batch * model.latent_size());
      Doubles expected;
      for (auto latent = latents.begin(); latent != latents.end(); latent += model.latent_size()) {
        for (const double value : naive_generator(weights, model, {latent, latent + model.latent_size()}))
          expected.push_back(value);
      }
      Tape tape(device);
      require_close(to_host(generator(tape.upload(latents.data(), batch, model.latent_size())).xyz), expected);
    }
  });
}

TEST_CASE("a discriminator matches a plain PointNet, on clouds of any length") {
  on_each_device([](Device& device) {
    for (const std::vector<Size>& widths : {std::vector<Size>{5}, {9, 65, 67}}) {
      const PaperSettings model{.point_widths = widths, .head_widths = {10, 4}, .resolutions = 1};
      Random random(11);
      Discriminators critics(device, model.critics());
      const NamedTensors weights = randomised(critics.parameters(), random);
      constexpr Size size = 193;
      const std::vector<Index> lengths{193, 1, 95, 96, 97};
      const Floats xyz = random.normals<float>(std::ssize(lengths) * size * 3);
      Doubles features, scores;
      for (Size c = 0; c < std::ssize(lengths); ++c) {
        const Doubles cloud = cloud_of(Doubles(xyz.begin(), xyz.end()), c, size, lengths[c]);
        for (const double value : naive_features(weights, model, 0, cloud)) features.push_back(value);
        scores.push_back(naive_score(weights, model, 0, cloud));
      }
      Tape tape(device);
      const auto length_data = to_backend(device, lengths);
      const Clouds<Device> clouds{tape.upload(xyz.data(), std::ssize(xyz) / 3, 3), std::ssize(lengths),
                                  length_data.data()};
      require_close(to_host(critics[0].features(clouds)), features);
      require_close(to_host(critics[0](clouds)), scores);
    }
  });
}

}  // namespace mrc::test
