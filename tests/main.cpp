#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>

// LASzip 3.4.3 leaks one decoder and one stream of a LAS 1.4 reader that is properly destroyed.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char* __lsan_default_suppressions() { return "leak:LASreadItemCompressed_POINT14_v3::init"; }
