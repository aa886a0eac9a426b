// An op, a layer and a loss of your own, which learn to fold a sphere onto a carton. All three suit either back end.

#include <cmath>
#include <iostream>
#include <numbers>
#include <vector>

#include "mrc/autodiff/adam.hpp"
#include "mrc/autodiff/clouds.hpp"
#include "mrc/autodiff/rowwise.hpp"
#include "mrc/cpu/cpu.hpp"
#include "mrc/layers/dense.hpp"
#include "mrc/shapes/carton.hpp"

struct Sine {
  MRC_HOST_DEVICE float operator()(float x) const { return std::sin(x); }
};

// An op computes its result, and records how the result's gradient reaches its input.
template <mrc::Backend B>
mrc::Var<B> sine(mrc::Var<B> x) {
  const mrc::Matrix<float> out = x.tape->matrix(x.rows, x.cols);
  x.backend().map(Sine{}, out.size(), out.data, x.data);
  return x.tape->record(out, {x}, [x](mrc::Var<B> gradient, mrc::Var<B> /*result*/) {
    x.tape->give(x, [&] { return gradient * sine(affine(x, 1, std::numbers::pi / 2)); });  // cos x
  });
}

// A layer registers its weights and composes ops.
template <mrc::Backend B>
struct Fold {
  mrc::Dense<B> waves, offset;

  explicit Fold(mrc::Parameters<B>& weights)
      : waves(weights, "waves", 3, 64, mrc::Activation::none),
        offset(weights, "offset", 64, 3, mrc::Activation::none) {}

  mrc::Var<B> operator()(mrc::Var<B> xyz) const { return 0.3 * xyz + 0.1 * offset(sine(3 * waves(xyz))); }
};

// A loss is a function of ops: here, fit the target, and keep the mean coordinate at 0.
template <mrc::Backend B>
mrc::Var<B> centred_fit(mrc::Var<B> xyz, mrc::Var<B> target) {
  return chamfer(mrc::Clouds<B>{xyz}, mrc::Clouds<B>{target}) + square(mean(xyz));
}

int main() try {
  constexpr mrc::Size count = 512;
  mrc::Random random(1);
  const std::vector<float> directions = random.normals<float>(3 * count);
  std::vector<float> carton;
  for (const mrc::Point<double>& point : mrc::carton(random, count))
    carton.insert(carton.end(), point.begin(), point.end());

  mrc::Cpu cpu;
  mrc::Parameters weights(cpu);
  const Fold fold(weights);
  weights.randomise(random);
  mrc::Adam adam(cpu, {&weights}, {.first = 0.9});
  adam.set_rate(0, 1e-2);

  mrc::Tape tape(cpu);
  std::vector<float> losses;
  for (int step = 0; step < 300; ++step) {
    tape.reset();
    const mrc::Var sphere = normalise_rows(tape.upload(directions.data(), count, 3));
    const mrc::Var loss = centred_fit(fold(sphere), tape.upload(carton.data(), count, 3));
    losses.push_back(to_host(loss)[0]);
    adam.minimise(loss);
  }
  std::cout << "the loss went from " << losses.front() << " to " << losses.back() << '\n';
  return losses.back() < losses.front() / 2 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
