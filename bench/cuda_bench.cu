#include <iostream>

#include "mrc/cuda.cuh"
#include "rows.hpp"

int main(int argc, char** argv) try {
  mrc::bench::add_rows<mrc::Cuda>({{1, 2048}, {32, 2048}, {1, 1'000'000}});
  return mrc::bench::run_rows(argc, argv);
} catch (const mrc::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
