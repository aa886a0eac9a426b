#include <catch2/catch.hpp>
#include <latch>
#include <numeric>
#include <stdexcept>
#include <thread>

#include "cuda/tally.cuh"

namespace mrc::test {

using OwnedStream = detail::gpu::Owned<cudaStream_t, cudaStreamDestroy>;

static OwnedStream application_stream() {
  cudaStream_t stream = nullptr;
  MRC_CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return OwnedStream(stream);
}

TEST_CASE("replay runs a step as often as asked, on the application's stream or the default one", "[cuda]") {
  const OwnedStream stream = GENERATE(true, false) ? application_stream() : nullptr;
  const Size times = GENERATE(0, 1, 2, 7);
  Cuda cuda(stream.get());
  const Tally tally(cuda);
  cuda.replay(times, tally);
  CHECK(cuda.stream() == stream.get());
  CHECK(tally.count() == times);
  cuda.replay(3, [&] { cuda.replay(times, tally); });
  CHECK(tally.count() == 4 * times);
}

TEST_CASE("the application can record the context's work in a graph of its own", "[cuda]") {
  const OwnedStream stream = application_stream();
  Cuda cuda(stream.get());
  const Tally tally(cuda);
  cudaGraph_t graph = nullptr;
  MRC_CUDA_CHECK(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeThreadLocal));
  cuda.replay(3, tally);
  MRC_CUDA_CHECK(cudaStreamEndCapture(stream.get(), &graph));
  CHECK(tally.count() == 0);

  cudaGraphExec_t executable = nullptr;
  MRC_CUDA_CHECK(cudaGraphInstantiate(&executable, graph, 0));
  for (int launch = 0; launch < 2; ++launch) MRC_CUDA_CHECK(cudaGraphLaunch(executable, stream.get()));
  CHECK(tally.count() == 6);
  MRC_CUDA_CHECK(cudaGraphExecDestroy(executable));
  MRC_CUDA_CHECK(cudaGraphDestroy(graph));
}

TEST_CASE("a step that cannot be recorded is an error, after which the context still works", "[cuda]") {
  Cuda cuda;
  const Tally tally(cuda);
  CHECK_THROWS_WITH(cuda.replay(2, [&] { tally.count(); }), Catch::Contains("cannot upload or download while a graph"));
  CHECK_THROWS_WITH(cuda.replay(2, [&] { cuda.allocate(4); }), Catch::Contains("cannot allocate memory while a graph"));
  CHECK_THROWS_WITH(cuda.replay(2, [&] { cuda.synchronize(); }), Catch::Contains("cannot wait for the device while"));
  int calls = 0;
  const auto failing = [&] {
    tally();
    if (++calls == 2) throw std::domain_error("from the step");
  };
  CHECK_THROWS_AS(cuda.replay(5, failing), std::domain_error);
  cuda.replay(3, tally);
  CHECK(tally.count() == 4);
}

TEST_CASE("replay survives another thread waiting for the whole device during its recording", "[cuda]") {
  const bool before_last_kernel = GENERATE(false, true);
  Cuda cuda;
  const Tally tally(cuda);
  cuda.replay(4, [&] {
    tally();
    std::thread([] { static_cast<void>(cudaDeviceSynchronize()); }).join();
    if (before_last_kernel) tally();
  });
  CHECK(tally.count() == (before_last_kernel ? 8 : 4));
}

TEST_CASE("a batch's winners are merged, except in a replayed step", "[cuda]") {
  Cuda cuda;
  const auto strongest = to_backend(cuda, std::vector<Index>{2, 2, 0, 1, 1, 1});
  const Buffer<Index> rows(cuda, 6), row_of(cuda, 6);
  std::vector<Size> counts;
  const auto list = [&] { counts.push_back(cuda.list_winners(2, 3, 4, strongest.data(), rows.data(), row_of.data())); };
  cuda.replay(3, list);
  CHECK(to_host(cuda, rows) == std::vector<Index>{2, 2, 0, 5, 5, 5});
  list();
  CHECK(to_host(cuda, rows.data(), 3) == std::vector<Index>{0, 2, 5});
  CHECK(counts == std::vector<Size>{6, 6, 3});
}

TEST_CASE("an upload is done with the host's memory when it returns", "[cuda]") {
  Cuda cuda;
  std::vector<Index> values{1, 2, 3};
  const auto stored = to_backend(cuda, values);
  values[0] = 9;
  cuda.clear(stored.data() + 2, 1);
  CHECK(to_host(cuda, stored) == std::vector<Index>{1, 2, 0});
}

TEST_CASE("uploads that go round the staging ring all arrive", "[cuda]") {
  using detail::gpu::Staging;
  constexpr Size count = (Staging::block_count + 2) * Staging::block_bytes / Size{sizeof(Size)}, head = 3;
  std::vector<Size> values(count);
  std::ranges::iota(values, 0);
  Cuda cuda;
  const Buffer<Size> stored(cuda, count);
  cuda.upload(values.data(), head, stored.data());
  cuda.upload(values.data() + head, count - head, stored.data() + head);
  CHECK(std::ranges::equal(to_host(cuda, stored), values));
}

TEST_CASE("memory may be freed while work on it is queued, or after its context", "[cuda]") {
  Buffer<float> survivor;
  Cuda cuda;
  survivor = Buffer<float>(cuda, 1);
  cuda.map(AddOne{}, 1, survivor.data(), to_backend(cuda, std::vector<float>{4}).data());
  const auto successor = to_backend(cuda, std::vector<float>{7});
  CHECK(to_host(cuda, survivor)[0] == 5);
}

TEST_CASE("jobs on the host run side by side, and a failure reaches the caller", "[cuda]") {
  Cuda cuda({.threads = 2});
  std::latch both(2);
  cuda.for_each_on_host([&](Size) { both.arrive_and_wait(); }, 2);
  const auto failing = [](Size job) { detail::require(job < 3, "job ", job); };
  CHECK_THROWS_WITH(cuda.for_each_on_host(failing, 9), "job 3");
}

TEST_CASE("asking for more memory than the device has is a clear error", "[cuda]") {
  Cuda cuda;
  CHECK_THROWS_WITH(cuda.allocate(Size{1} << 45), Catch::StartsWith("CUDA: out of device memory: 33554432 MiB more"));
  CHECK(cudaGetLastError() == cudaSuccess);
}

}  // namespace mrc::test
