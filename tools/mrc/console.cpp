#include "console.hpp"

#include <unistd.h>

#include <atomic>
#include <cmath>
#include <csignal>
#include <iomanip>
#include <iostream>

#include "mrc/core/config.hpp"
#include "mrc/core/error.hpp"

namespace mrc::cli {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";
std::atomic<bool> interrupt_seen = false;

void on_interrupt(int signal) {
  interrupt_seen = true;
  std::signal(signal, SIG_DFL);
}

}  // namespace

void print_error(std::string_view message) { std::cerr << "mrc: " << message << '\n'; }
void print_warning(std::string_view message) { std::cerr << "mrc: warning: " << message << '\n'; }

std::string clock_time(double seconds) {
  const auto whole = std::llround(seconds);
  const auto two_digits = [](long long value) {
    return detail::join(':', std::setfill('0'), std::setw(2), value % 60);
  };
  return (whole >= 3600 ? std::to_string(whole / 3600) + two_digits(whole / 60) : std::to_string(whole / 60)) +
         two_digits(whole);
}

Console::Console(bool quiet)
    : quiet_(quiet),
      terminal_(isatty(STDERR_FILENO) != 0),
      began_(std::chrono::steady_clock::now()),
      shown_at_(began_) {}

Console::~Console() { clear(); }

void Console::note(std::string_view message) {
  if (quiet_) return;
  std::cerr << (line_shown_ ? erase_line : "") << message << '\n' << (line_shown_ ? line_ : "");
}

void Console::progress(std::string_view line) {
  const auto now = std::chrono::steady_clock::now();
  if (quiet_ || now - shown_at_ < std::chrono::milliseconds(terminal_ ? 100 : 10'000)) return;
  shown_at_ = now;
  line_shown_ = terminal_;
  line_ = line;
  std::cerr << (terminal_ ? detail::join(erase_line, line) : detail::join(line, '\n'));
}

void Console::progress_bar(double done, std::ptrdiff_t total, std::string_view things) {
  constexpr std::size_t width = 30;
  const double share = done / static_cast<double>(total);
  if (share <= 0) return;
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
  std::string bar(static_cast<std::size_t>(share * width), '#');
  bar.resize(width, '.');
  progress(detail::join('[', bar, "] ", static_cast<Size>(done), " of ", total, ' ', things, ", ",
                        clock_time(seconds * (1 - share) / share), " left"));
}

void Console::clear() {
  if (line_shown_) std::cerr << erase_line;
  line_shown_ = false;
}

void catch_interrupts() {
  std::signal(SIGINT, on_interrupt);
  std::signal(SIGTERM, on_interrupt);
}

bool interrupted() { return interrupt_seen; }

}  // namespace mrc::cli
