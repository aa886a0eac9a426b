#include "mrc/core/usable_cores.hpp"

#include <catch2/catch.hpp>
#include <future>

#include "support/temporary_folder.hpp"

namespace mrc::test {

TEST_CASE("the least quota of a control group and its parents counts, in either version") {
  const TemporaryFolder folder;
  const auto write = [&](const char* name, const char* text) {
    std::filesystem::create_directories((folder / name).parent_path());
    std::ofstream(folder / name) << text;
  };
  const auto quota = [&](const char* membership) {
    write("membership", membership);
    return detail::cpu_quota(folder / "membership", folder / "root");
  };
  write("root/cpu.max", "max 100000\n");
  write("root/jobs/cpu.max", "250000 100000\n");
  write("root/jobs/7/cpu.max", "400000 100000\n");
  write("root/cpu/cpu.cfs_quota_us", "50000\n");
  write("root/cpu/cpu.cfs_period_us", "100000\n");
  REQUIRE(quota("0::/jobs/7\n") == 2.5);
  REQUIRE(std::isinf(quota("0::/\n")));
  REQUIRE(quota("4:cpuset:/\n3:cpu,cpuacct:/docker/abc\n") == 0.5);
}

#ifdef __linux__
TEST_CASE("a thread that is confined to one core counts one") {
  const auto confined = [] {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    return detail::usable_cores();
  };
  REQUIRE(std::async(std::launch::async, confined).get() == 1);
}
#endif

}  // namespace mrc::test
