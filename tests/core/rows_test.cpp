#include "mrc/autodiff/scalar_functions.hpp"
#include "support/device.hpp"
#include "support/values.hpp"

namespace mrc::test {

TEST_CASE("map visits every value once") {
  on_each_device([](Device& device) {
    for (const Size count : {0, 1, 31, 32, 33, 1025}) {
      Random random(count);
      const Floats x = random.normals<float>(count), by = random.normals<float>(count);
      Doubles expected;
      for (Size i = 0; i < count; ++i) expected.push_back(by[i] > 0 ? x[i] : 0.2 * x[i]);
      const auto data = to_backend(device, x), by_data = to_backend(device, by);
      device.map(detail::Gate<float>{}, count, data.data(), data.data(), by_data.data());
      require_close(to_host(device, data), expected);
    }
  });
}

TEST_CASE("repeat and sum match the reference") {
  on_each_device([](Device& device) {
    for (const Repetition shape : {Repetition{1, 1, 1}, {3, 33, 1}, {1, 1025, 3}, {2, 5, 129}, {31, 2, 32}}) {
      Random random(shape.times);
      const Floats few = random.normals<float>(shape.outer * shape.inner);
      const Floats many = random.normals<float>(std::ssize(few) * shape.times);
      Floats repeated;
      Doubles summed(few.size());
      for (Size i = 0; i < std::ssize(many); ++i) {
        const Size source = i / (shape.times * shape.inner) * shape.inner + i % shape.inner;
        repeated.push_back(few[source]);
        summed[source] += many[i];
      }
      const auto few_data = to_backend(device, few), many_data = to_backend(device, many);
      const Buffer<float> few_out(device, few_data.size()), many_out(device, many_data.size());
      device.repeat(shape, few_data.data(), many_out.data());
      device.sum(shape, many_data.data(), few_out.data());
      REQUIRE(to_host(device, many_out) == repeated);
      require_close(to_host(device, few_out), summed);
    }
  });
}

TEST_CASE("gather and scatter match the reference, with repeated and absent rows") {
  on_each_device([](Device& device) {
    for (RowChoice choice : {RowChoice{nullptr, 1, 1, 1, 1}, {nullptr, 3, 65, 31, 3}, {nullptr, 2, 5, 33, 17}}) {
      Random random(choice.count);
      std::vector<Index> indices = random_indices(random, choice.clouds * choice.count, choice.size);
      if (choice.count > 2) indices[2] = no_index;
      const Floats all = random.normals<float>(choice.clouds * choice.size * choice.cols);
      const Floats chosen = random.normals<float>(std::ssize(indices) * choice.cols);
      Floats gathered(chosen.size());
      Doubles scattered(all.size());
      for (Size i = 0; i < std::ssize(chosen); ++i) {
        const Size row = i / choice.cols;
        if (indices[row] == no_index) continue;
        const Size source = (row / choice.count * choice.size + indices[row]) * choice.cols + i % choice.cols;
        gathered[i] = all[source];
        scattered[source] += chosen[i];
      }
      const auto index_data = to_backend(device, indices);
      const auto all_data = to_backend(device, all), chosen_data = to_backend(device, chosen);
      const auto all_out = to_backend(device, all), chosen_out = to_backend(device, chosen);
      choice.indices = index_data.data();
      device.gather(choice, all_data.data(), chosen_out.data());
      device.scatter(choice, chosen_data.data(), all_out.data());
      REQUIRE(to_host(device, chosen_out) == gathered);
      require_close(to_host(device, all_out), scattered);
    }
  });
}

TEST_CASE("jobs on the host each run once, and may throw") {
  on_each_device([](Device& device) {
    std::vector<int> runs(70);
    device.for_each_on_host([&](Size i) { ++runs[i]; }, std::ssize(runs));
    REQUIRE(runs == std::vector<int>(70, 1));
    REQUIRE_THROWS_WITH(device.for_each_on_host([](Size i) { detail::require(i != 5, "job ", i); }, 8), "job 5");
  });
}

}  // namespace mrc::test
