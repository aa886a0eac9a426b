#include <mrc/cpu/cpu.hpp>
#include <mrc/geometry/chamfer.hpp>

int main() try {
  const std::vector<float> a{0, 0, 0}, b{0, 3, 4};
  mrc::Cpu cpu;
  return mrc::chamfer(cpu, mrc::points(a), mrc::points(b)).losses[0] == 50 ? 0 : 1;
} catch (const std::exception&) {
  return 1;
}
