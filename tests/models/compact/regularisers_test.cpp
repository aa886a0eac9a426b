#include "mrc/models/compact/regularisers.hpp"

#include <numbers>

#include "support/device.hpp"
#include "support/values.hpp"

namespace mrc::test {

TEST_CASE("the regularisers measure tilt and lift against the true surface's normal") {
  Random random(21);
  Floats plane;  // x + z = 0
  for (int i = 0; i < 20; ++i) {
    const Floats at = random.normals<float>(2);
    plane.insert(plane.end(), {at[0], at[1], -at[0]});
  }
  Device device;
  Tape tape(device);
  const Clouds<Device> truth{tape.upload(plane.data(), 20, 3)}, parent{tape.filled(1, 3, 0)};
  const auto losses = [&](const Floats& children) {
    const SurfaceLoss<Device> loss = surface_loss(Clouds<Device>{tape.upload(children.data(), 2, 3)}, parent, truth);
    return Floats{to_host(loss.normal)[0], to_host(loss.curvature)[0], 1};
  };
  require_close(losses({1, 5, -1, -2, 0, 2}), Doubles{0, 0, 1});
  require_close(losses({1, 0, 1, -1, 0, -1}), Doubles{std::numbers::sqrt2, 0, 1});
  require_close(losses({2, 1, 2, 2, -1, 2}), Doubles{0, std::sqrt(8), 1});
}

}  // namespace mrc::test
