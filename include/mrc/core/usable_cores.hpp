#pragma once

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <string>
#include <thread>

#ifdef __linux__
#include <sched.h>
#endif

namespace mrc::detail {

/// The least quota, in cores, of a process's control groups and their parents; infinite if none has one.
/// `membership` is as /proc/self/cgroup, with lines of ID:CONTROLLERS:PATH, and the groups are mounted at `root`.
inline double cpu_quota(const std::string& membership, const std::string& root) {
  double least = std::numeric_limits<double>::infinity();
  std::ifstream lines(membership);
  for (std::string line; std::getline(lines, line);) {
    const bool is_version_2 = line.starts_with("0::");
    if (!is_version_2 && !line.contains("cpu,") && !line.contains("cpu:")) continue;
    const std::string mount = is_version_2 ? root : root + "/cpu";
    // A container sees only the end of its path, at the root.
    for (std::string group = line.substr(line.find(':', line.find(':') + 1) + 1) + '/'; group.contains('/');) {
      group.erase(group.rfind('/'));
      const std::string folder = mount + group;
      double quota = 0, period = 0;
      if (is_version_2) {
        std::ifstream(folder + "/cpu.max") >> quota >> period;
      } else {
        std::ifstream(folder + "/cpu.cfs_quota_us") >> quota;
        std::ifstream(folder + "/cpu.cfs_period_us") >> period;
      }
      if (quota > 0 && period > 0) least = std::min(least, quota / period);
    }
  }
  return least;
}

/// The cores that this process may run on, but no more than its quota of time keeps busy.
inline int usable_cores() {
  double cores = std::max(1U, std::thread::hardware_concurrency());
#ifdef __linux__
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
  cores = std::min(cores, std::ceil(cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup")));
#endif
  return static_cast<int>(cores);
}

}  // namespace mrc::detail
