// Completes a generated plant with the shipped prior, as many times as the argument says.

#include <chrono>
#include <iostream>
#include <mrc/mrc.hpp>
#include <mrc/shapes/plant.hpp>

// The networks are compiled in another file.
extern template class mrc::Completer<mrc::Cpu>;

int main(int argc, char** argv) try {
  mrc::Random random(1);
  std::vector<mrc::Point<double>> scan = mrc::plant(random, 1024);
  std::erase_if(scan, [](const mrc::Point<double>& point) { return point[0] > 0 && point[1] > 0; });

  mrc::Cpu cpu(1);
  mrc::Completer completer(cpu, mrc::load_prior(PRIORS "/plant.safetensors"), {.views = 2});
  mrc::Completion result;
  auto fastest = std::chrono::duration<double, std::milli>::max();
  for (int left = argc > 1 ? std::stoi(argv[1]) : 1; left > 0; --left) {
    const auto start = std::chrono::steady_clock::now();
    result = completer(mrc::points(scan));
    fastest = std::min<decltype(fastest)>(fastest, std::chrono::steady_clock::now() - start);
  }
  std::cout << "mrc " << mrc::version << " added " << result.confidences.size() << " points to " << result.measured
            << " in " << fastest.count() << " ms\n";
  return result.confidences.empty() ? 1 : 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
