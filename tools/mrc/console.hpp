#pragma once

// Results go to standard output; all that is here goes to standard error.

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <format>
#include <print>
#include <string>

namespace mrc::cli {

/// Unlike std::print, it does not throw when nobody listens any more.
inline void tell(const std::string& text) { std::fputs(text.c_str(), stderr); }

inline void print_error(std::string_view message) { tell(std::format("mrc: {}\n", message)); }
inline void print_warning(std::string_view message) { tell(std::format("mrc: warning: {}\n", message)); }

inline std::string message_of(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what();
}

/// As in "2:05" or "1:02:05".
inline std::string clock_time(double seconds) {
  const auto whole = std::llround(seconds);
  if (whole < 3600) return std::format("{}:{:02}", whole / 60, whole % 60);
  return std::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point then) {
  return std::chrono::duration<double>(Clock::now() - then).count();
}

/// Notes and a progress line, which a terminal shows in place and a log gets now and then.
class Console {
 public:
  explicit Console(bool quiet) : quiet_(quiet) {}
  ~Console() { clear(); }
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  void note(std::string_view message) const {
    if (!quiet_) tell(std::format("{}{}\n{}", shown_.empty() ? "" : erase_line, message, shown_));
  }

  void progress(std::string_view line) {
    if (quiet_ || seconds_since(shown_at_) < (terminal_ ? 0.1 : 10)) return;
    shown_at_ = Clock::now();
    if (terminal_) shown_ = line;
    tell(std::format("{}{}{}", terminal_ ? erase_line : "", line, terminal_ ? "" : "\n"));
  }

  void progress_bar(double done, std::ptrdiff_t total, std::string_view things) {
    constexpr std::size_t width = 30;
    const double share = done / static_cast<double>(total);
    if (share <= 0) return;
    const std::string bar(static_cast<std::size_t>(share * width), '#');
    progress(std::format("[{:.<{}}] {:.0f} of {} {}, {} left", bar, width, std::floor(done), total, things,
                         clock_time(seconds_since(began_) * (1 - share) / share)));
  }

  void clear() {
    if (!shown_.empty()) tell(erase_line);
    shown_.clear();
  }

 private:
  static constexpr const char* erase_line = "\r\x1b[K";

  bool quiet_;
  bool terminal_ = isatty(STDERR_FILENO) != 0;
  std::string shown_;
  Clock::time_point began_ = Clock::now(), shown_at_ = began_;
};

inline std::atomic<bool> interrupted = false;

/// From this call on, the first Ctrl-C or termination request only sets `interrupted`. A second one ends the program.
inline void catch_interrupts() {
  const auto note = [](int signal) {
    interrupted = true;
    std::signal(signal, SIG_DFL);
  };
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, note);
}

}  // namespace mrc::cli
