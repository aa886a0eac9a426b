#pragma once

#include <functional>
#include <string>
#include <vector>

#include "mrc/core/error.hpp"

#ifndef _WIN32
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#endif

namespace mrc::detail {

/// Fills a buffer for the task of that number. It may throw.
using BufferTask = std::function<void(Size task, char* buffer)>;

#ifndef _WIN32

/// Runs tasks, one at a time, in a copy of this process, so that a library which crashes on damaged data takes only
/// that copy with it. Nothing that a task changes comes back but the buffer. Throws Error.
class ChildProcess {
 public:
  ChildProcess(Size bytes, const BufferTask& run) : bytes_(bytes) {
    buffer_ = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    std::array<int, 2> ends{-1, -1};
    if (buffer_ != MAP_FAILED && socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0) child_ = fork();
    const int failure = errno;
    const bool is_child = child_ == 0;
    socket_ = ends[is_child ? 1 : 0];
    close(ends[is_child ? 0 : 1]);
    if (is_child) serve(run);
    if (child_ > 0) return;
    release();
    throw Error("cannot start a process to decode it: " + std::generic_category().message(failure));
  }
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess() { release(); }

  void start(Size task) const { transmit(task); }

  /// Waits for the task that was started. The buffer is valid until the next starts.
  const char* finish() const {
    Reply failure{};
    if (!receive(failure)) throw Error("truncated or damaged: the decoder could not go on");
    if (failure.front() != '\0') throw Error(failure.data());
    return static_cast<const char*>(buffer_);
  }

 private:
  using Reply = std::array<char, 256>;  ///< What went wrong, or nothing.

  [[noreturn]] void serve(const BufferTask& run) const noexcept {
    // A crash here is a result, so it prints nothing, dumps no core and runs none of the application's handlers.
    for (const int crash : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) std::signal(crash, SIG_DFL);
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    if (socket_ != STDERR_FILENO) close(STDERR_FILENO);
    for (Size task = 0; receive(task);) {
      Reply failure{};
      try {
        run(task, static_cast<char*>(buffer_));
      } catch (const Error& error) {
        std::string_view(error.what()).copy(failure.data(), failure.size() - 1);
      } catch (...) {
        break;
      }
      transmit(failure);
    }
    _exit(0);
  }

  /// A failure shows when the reply is due.
  void transmit(const auto& message) const {
    while (send(socket_, &message, sizeof(message), MSG_NOSIGNAL) < 0 && errno == EINTR) continue;
  }

  bool receive(auto& message) const {
    Size bytes = 0;
    while ((bytes = recv(socket_, &message, sizeof(message), MSG_WAITALL)) < 0 && errno == EINTR) continue;
    return bytes == Size{sizeof(message)};
  }

  void release() const {
    shutdown(socket_, SHUT_RDWR);  // Later children have copies of the socket, so closing it would not end this one.
    close(socket_);
    while (child_ > 0 && waitpid(child_, nullptr, 0) < 0 && errno == EINTR) continue;
    if (buffer_ != MAP_FAILED) munmap(buffer_, bytes_);
  }

  Size bytes_;
  void* buffer_;
  int socket_ = -1;
  pid_t child_ = -1;
};

#else

/// Windows cannot copy a process, so there the tasks run in this one.
class ChildProcess {
 public:
  ChildProcess(Size bytes, BufferTask run) : buffer_(bytes), run_(std::move(run)) {}

  void start(Size task) { task_ = task; }

  const char* finish() {
    run_(task_, buffer_.data());
    return buffer_.data();
  }

 private:
  std::vector<char> buffer_;
  BufferTask run_;
  Size task_ = 0;
};

#endif

}  // namespace mrc::detail
