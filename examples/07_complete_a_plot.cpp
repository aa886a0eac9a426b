// What `mrc complete PLOT -o OUTPUT --by FIELD` does: each plant of a plot, with every field and the CRS kept.

#include <iostream>

#include "mrc/pipeline.hpp"

int main(int argc, char** argv) try {
  if (argc != 6) throw std::invalid_argument("usage: 07_complete_a_plot PRIOR PLOT.las FIELD OUTPUT.las PLANTS.csv");
  mrc::Pipeline pipeline(mrc::make_engine<mrc::Cpu>(), mrc::load_prior(argv[1]), {.plants = {.by = argv[3]}});
  const mrc::ScanResult result = pipeline.complete(mrc::read_cloud(argv[2]));

  mrc::write_cloud(argv[4], result.cloud);
  mrc::write_table(argv[5], result.plants);
  for (const std::string& warning : result.warnings) std::cerr << warning << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
