#include <iostream>

#include "mrc/cuda.cuh"
#include "rows.hpp"

int main(int argc, char** argv) try {
  return mrc::bench::run_all<mrc::Cuda>(argc, argv, {{1, 2048}, {32, 2048}, {1, 1'000'000}});
} catch (const mrc::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
