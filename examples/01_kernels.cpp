// The geometry kernels alone, on your own memory.

#include <iostream>
#include <vector>

#include "mrc/cpu/cpu.hpp"
#include "mrc/geometry/chamfer.hpp"
#include "mrc/geometry/farthest_points.hpp"

struct MyPoint {
  float x, y, z, intensity;
};

int main() try {
  const std::vector<MyPoint> a{{0, 0, 0, 7}, {1, 0, 0, 7}, {5, 0, 0, 7}};
  const std::vector<MyPoint> b{{0, 1, 0, 7}, {4, 0, 0, 7}};

  mrc::Cpu cpu;
  std::cout << "chamfer distance: " << mrc::chamfer(cpu, mrc::points(a), mrc::points(b)).losses[0] << '\n';
  std::cout << "nearest to a[2]: b[" << mrc::knn(cpu, mrc::points(a), mrc::points(b), 1).indices[2] << "]\n";
  std::cout << "farthest from a[0]: a[" << mrc::farthest_points(cpu, mrc::points(a), 2)[1] << "]\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
