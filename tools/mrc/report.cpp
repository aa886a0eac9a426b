#include "report.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cmath>
#include <fstream>
#include <iomanip>

#include "csv.hpp"
#include "mrc/io/stream/file.hpp"
#include "mrc/io/stream/text.hpp"

namespace mrc::cli {
namespace {

/// Digits beyond the seventh are noise.
Json figure(double value) {
  return std::isfinite(value) ? Json(*detail::parse_number<double>(detail::join(std::setprecision(7), value))) : Json();
}

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

bool is_json(const fs::path& path) { return detail::lower_case(path.extension().string()) == ".json"; }

std::vector<std::string> keys_of(const Json& row) {
  std::vector<std::string> keys;
  for (const auto& item : row.items()) keys.push_back(item.key());
  return keys;
}

/// Held until it is destroyed. The report cannot be locked itself, because saving replaces it.
class ReportLock {
 public:
  explicit ReportLock(const fs::path& report) {
    const fs::path path = report.parent_path() / ('.' + report.filename().string() + ".lock");
    file_ = open(path.c_str(), O_CREAT | O_RDWR, 0666);
    if (file_ < 0 || flock(file_, LOCK_EX) != 0) throw FileError(path, detail::with_system_reason("cannot be locked"));
  }
  ~ReportLock() { close(file_); }
  ReportLock(const ReportLock&) = delete;
  ReportLock& operator=(const ReportLock&) = delete;

 private:
  int file_;
};

}  // namespace

Json ReportRow::json() const {
  constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
  Json row{{"scan", scan.string()},
           {"output", output.empty() ? Json() : Json(output.string())},
           {"status", status},
           {"measured", or_null(measured)},
           {"dropped", or_null(dropped)},
           {"added", or_null(added)},
           {"ucd", figure(fit ? fit->ucd : unknown)},
           {"uhd", figure(fit ? fit->uhd : unknown)},
           {"seconds", figure(seconds.value_or(unknown))},
           {"message", message.empty() ? Json() : Json(message)},
           {"plant", or_null(plant)},
           {"strays", or_null(strays)}};
  for (const auto& [name, trait] : trait_names) {
    for (const auto& [suffix, which] : {std::pair{"_before", &TraitEstimate::before},
                                        {"_after", &TraitEstimate::after},
                                        {"_low", &TraitEstimate::low},
                                        {"_high", &TraitEstimate::high}}) {
      row[name + std::string(suffix)] = figure(traits ? (*traits).*which.*trait : unknown);
    }
  }
  return row;
}

Report::Report(fs::path path, const std::vector<fs::path>& scans) : path_(std::move(path)) {
  for (Size i = 0; i < std::ssize(scans); ++i) scan_numbers_[json_text(scans[i].string())] = i;
}

void Report::load() {
  earlier_.clear();
  if (!fs::is_regular_file(path_)) return;
  std::ifstream file(path_, std::ios::binary);
  const Json rows = is_json(path_) ? Json::parse(file, nullptr, false) : read_csv(file);
  if (!rows.is_array()) return;
  const std::vector<std::string> keys = keys_of(ReportRow{}.json());
  for (const Json& row : rows) {
    if (keys_of(row) != keys) continue;
    const auto found = scan_numbers_.find(json_text(row["scan"]));
    if (found != scan_numbers_.end()) earlier_[found->second].push_back(row);
  }
}

bool Report::has(Size scan) const { return earlier_.contains(scan) && earlier_.at(scan).front()["status"] != "failed"; }

void Report::set(Size scan, Json rows) { own_[scan] = std::move(rows); }

void Report::save(bool shared) {
  std::optional<ReportLock> lock;
  if (shared) {
    lock.emplace(path_);
    load();
  }
  std::map<Size, Json> by_scan = own_;
  by_scan.insert(earlier_.begin(), earlier_.end());
  Json rows = Json::array();
  for (const auto& [scan, some] : by_scan) rows.insert(rows.end(), some.begin(), some.end());
  write_atomically(path_, [&](std::ostream& stream) {
    if (!is_json(path_)) return write_csv(stream, keys_of(ReportRow{}.json()), rows);
    stream << json_text(rows, 1) << '\n';
  });
}

bool is_report(const fs::path& path) {
  if (detail::lower_case(path.extension().string()) != ".csv" || !fs::is_regular_file(path)) return false;
  std::string start(64, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  std::erase_if(start, [](char c) { return c < 'a' || c > 'z'; });  // A spreadsheet may have saved it anew.
  return start.starts_with("scanoutputstatus");
}

}  // namespace mrc::cli
