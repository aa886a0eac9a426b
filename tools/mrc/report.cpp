#include "report.hpp"

#include <iomanip>

#include "mrc/io/file.hpp"

namespace mrc::cli {
namespace {

/// A spreadsheet would run a cell that begins like a formula.
std::string text_cell(const std::string& text) {
  const bool formula = text.find_first_of("=+-@\t\r") == 0;
  return detail::join(std::quoted(formula ? "'" + text : text, '"', '"'));
}

}  // namespace

void write_report(const fs::path& path, const std::vector<ReportRow>& rows) {
  write_atomically(path, [&](std::ostream& csv) {
    csv << "scan,output,status,measured,dropped,added,ucd,uhd,seconds,message\n";
    for (const ReportRow& row : rows) {
      csv << text_cell(row.scan.string()) << ',';
      if (row.error.empty()) {
        csv << text_cell(row.output.string()) << (row.refused ? ",refused," : ",completed,") << row.measured << ','
            << row.dropped << ',' << row.added << ',' << row.fit.ucd << ',' << row.fit.uhd << ',' << row.seconds
            << ",\n";
      } else {
        csv << ",failed,,,,,,," << text_cell(row.error) << '\n';
      }
    }
  });
}

}  // namespace mrc::cli
