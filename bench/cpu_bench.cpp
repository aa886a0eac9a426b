#include "mrc/cpu/cpu.hpp"
#include "rows.hpp"

int main(int argc, char** argv) { return mrc::bench::run_all<mrc::Cpu>(argc, argv, {{1, 2048}, {32, 2048}}); }
