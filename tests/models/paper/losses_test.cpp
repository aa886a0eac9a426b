#include <numeric>

#include "mrc/models/paper/objective.hpp"
#include "support/device.hpp"
#include "support/naive_geometry.hpp"
#include "support/naive_networks.hpp"
#include "support/small_model.hpp"

namespace mrc::test {

TEST_CASE("the inversion loss matches the paper's formula") {
  Device device;
  const Prior prior = untrained_prior(device);
  Random random(12);
  const Floats cloud = random.normals<float>(Size{3} * 72), latent = random.normals<float>(7);
  const std::vector<Point<float>> scan = carton_scan(41);
  const Doubles whole(cloud.begin(), cloud.end()), seen(scan[0].data(), scan[0].data() + 3 * scan.size());

  for (const Size levels : {1, 3}) {
    double reconstruction = 0, features = 0;
    for (Size level = 0; level < levels; ++level) {
      const Doubles f = pick(whole, naive_farthest_points(whole, 72 >> level));
      const Doubles x = pick(seen, naive_farthest_points(seen, 41 >> level)), masked = pick(f, naive_mask(x, f, 5));
      REQUIRE(masked.size() < f.size());
      reconstruction += naive_chamfer(masked, x) / (1 << level);
      const Doubles a = naive_features(*prior.weights, prior.paper().model, level, masked);
      const Doubles b = naive_features(*prior.weights, prior.paper().model, level, x);
      for (std::size_t i = 0; i < a.size(); ++i) features += std::abs(a[i] - b[i]) / static_cast<double>(a.size());
    }
    const double mean_square = std::inner_product(latent.begin(), latent.end(), latent.begin(), 0.0) / 7;

    Objective objective(device, prior, {.resolutions = levels});
    objective.set_scan(scan);
    Tape tape(device);
    const auto loss = objective(tape.upload(latent.data(), 1, 7), {tape.upload(cloud.data(), 72, 3)});
    require_close(to_host(loss.reconstruction), Doubles{reconstruction});
    require_close(to_host(loss.features), Doubles{features});
    require_close(to_host(loss.total), Doubles{0.9 * reconstruction + 0.1 * features + 0.001 * mean_square / 2});
  }
}

TEST_CASE("patch variance matches its definition") {
  constexpr Size size = 50, seeds = 7, neighbours = 4;
  const Floats xyz = Random(13).normals<float>(2 * size * 3);
  Doubles spreads;
  for (Size c = 0; c < 2; ++c) {
    const Floats cloud = cloud_of(xyz, c, size, size);
    for (const Index seed : naive_farthest_points(cloud, seeds)) {
      spreads.push_back(0);
      for (const Neighbour& near : naive_knn(pick(cloud, {seed}), cloud, neighbours + 1))
        spreads.back() += std::sqrt(near.first);
    }
  }
  const double overall = std::accumulate(spreads.begin(), spreads.end(), 0.0) / (2 * seeds);
  double variance = 0;
  for (const double spread : spreads) variance += std::pow(spread / overall - 1, 2) / (2 * seeds - 1);

  Device device;
  Tape tape(device);
  require_close(to_host(patch_variance(Clouds<Device>{tape.upload(xyz.data(), 2 * size, 3), 2}, seeds, neighbours)),
                Doubles{variance});
}

TEST_CASE("the gradient penalty matches slopes taken numerically from a plain PointNet") {
  Device device;
  const Prior prior = untrained_prior(device);
  constexpr Size size = 11;
  Random random(14);
  const Floats real = random.normals<float>(2 * size * 3), fake = random.normals<float>(2 * size * 3), mix{0.25, 0.75};
  double penalty = 0;
  for (Size c = 0; c < 2; ++c) {
    Doubles blend;
    for (Size i = c * size * 3; i < (c + 1) * size * 3; ++i)
      blend.push_back(std::lerp(double{real[i]}, fake[i], mix[c]));
    const double score = naive_score(*prior.weights, prior.paper().model, 0, blend);
    double squares = 0;
    for (double& value : blend) {
      value += 1e-7;
      squares += std::pow((naive_score(*prior.weights, prior.paper().model, 0, blend) - score) / 1e-7, 2);
      value -= 1e-7;
    }
    penalty += std::pow(std::sqrt(squares) - 1, 2) / 2;
  }

  Discriminators critics(device, prior.paper().model.critics());
  critics.parameters().load(*prior.weights);
  Tape tape(device);
  const Clouds<Device> a{tape.upload(real.data(), 2 * size, 3), 2}, b{tape.upload(fake.data(), 2 * size, 3), 2};
  require_close(to_host(gradient_penalty(critics[0], a, b, tape.upload(mix.data(), 2, 1))), Doubles{penalty});
}

}  // namespace mrc::test
