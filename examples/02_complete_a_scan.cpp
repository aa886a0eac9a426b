// A scan in, and out again with its fields and the added points.

#include <iostream>

#include "mrc/completion/merge.hpp"
#include "mrc/io/cloud_file.hpp"
#include "mrc/mrc.hpp"

int main(int argc, char** argv) try {
  if (argc != 4) throw std::invalid_argument("usage: 02_complete_a_scan PRIOR SCAN OUTPUT");
  mrc::Cloud scan = mrc::read_cloud(argv[2]);

  mrc::Cpu cpu;
  mrc::Completer completer(cpu, mrc::load_prior(argv[1]));
  const mrc::Completion result = completer(mrc::points(scan.points));

  mrc::append_additions(scan, mrc::additions_of(cpu, result));
  mrc::write_cloud(argv[3], scan);
  std::cout << std::ssize(result.points) - result.measured << " points added\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
