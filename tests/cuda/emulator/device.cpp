// The device's identity, settings and errors.

#include <cstdio>
#include <cstdlib>
#include <print>
#include <utility>

#include "state.hpp"

namespace mrc::emulator {
namespace {

std::recursive_mutex device_mutex;
Settings device_settings;
Counters device_counters;
thread_local cudaError_t last_error = cudaSuccess;

}  // namespace

DeviceLock::DeviceLock() : settings(device_settings), counters(device_counters), lock_(device_mutex) {}

Counters counters() { return DeviceLock().counters; }

ScopedSettings::ScopedSettings(const Settings& settings) : before_(std::exchange(DeviceLock().settings, settings)) {}
ScopedSettings::~ScopedSettings() { DeviceLock().settings = before_; }

cudaError_t fail(cudaError_t error) { return last_error = error; }

void fault(const std::string& what) {
  std::println(stderr, "emulator fault: {}", what);
  std::_Exit(EXIT_FAILURE);
}

}  // namespace mrc::emulator

using namespace mrc::emulator;

const char* cudaGetErrorString(cudaError_t error) {
  switch (error) {
    case cudaErrorInvalidValue:
      return "invalid argument";
    case cudaErrorInvalidConfiguration:
      return "invalid configuration argument";
    case cudaErrorStreamCaptureUnsupported:
      return "operation not permitted when stream is capturing";
    case cudaErrorStreamCaptureInvalidated:
      return "operation failed due to a previous error during capture";
    default:
      return "emulated failure";
  }
}

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error; }

cudaError_t cudaGetDeviceCount(int* count) {
  const Hardware hardware = DeviceLock().settings.hardware;
  if (hardware == Hardware::no_driver) return fail(cudaErrorInsufficientDriver);
  if (hardware == Hardware::no_device) return fail(cudaErrorNoDevice);
  *count = 1;
  return cudaSuccess;
}

cudaError_t cudaGetDevice(int* device) {
  *device = 0;
  int count = 0;
  return cudaGetDeviceCount(&count);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*device*/) {
  const int capability = DeviceLock().settings.compute_capability;
  *value = attribute == cudaDevAttrComputeCapabilityMajor ? capability / 10 : capability % 10;
  return cudaSuccess;
}
