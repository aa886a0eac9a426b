#include "io/file_checks.hpp"

using namespace mrc::test;

namespace {

/// LAS 1.2 in point format 0, built byte by byte: one point, with one scaled extra value and one undescribed byte.
std::string small_las() {
  constexpr auto little = std::endian::little;
  using U16 = std::uint16_t;
  std::string descriptor = std::string("\0\0\x04\x08height", 10);
  descriptor.resize(112);
  descriptor += pack(little, 0.5);
  descriptor.resize(192);
  std::string bytes = "LASF" + std::string(20, '\0') + "\x01\x02" + std::string(68, '\0');
  bytes += pack(little, U16{227}, 227 + 54 + 192, 1, char{0}, U16{23}, 1, 1, 0, 0, 0, 0);
  bytes += pack(little, 0.25, 0.25, 0.25, 500'000.0, 5'000'000.0, 0.0) + std::string(48, '\0');
  bytes += std::string("\0\0LASF_Spec\0\0\0\0\0\0\0", 18) + pack(little, U16{4}, U16{192}) + std::string(32, '\0');
  return bytes + descriptor + pack(little, 1, -2, 3, U16{900}) + "\x1A\x85\xFB\x07" +
         pack(little, U16{6}, std::int16_t{-3}) + "\x09";
}

std::string patched(std::string bytes, std::size_t at, const std::string& patch) {
  return bytes.replace(at, patch.size(), patch);
}

}  // namespace

TEST_CASE("LAS attributes and extra bytes become fields") {
  const mrc::Cloud cloud = read_bytes("a.las", small_las());
  CHECK(cloud.points == PointList{{500'000.25, 4'999'999.5, 0.75}});
  const auto [name, value] = GENERATE(table<std::string, double>({{"intensity", 900},
                                                                  {"return_number", 2},
                                                                  {"number_of_returns", 3},
                                                                  {"classification", 5},
                                                                  {"withheld", 1},
                                                                  {"synthetic", 0},
                                                                  {"scan_angle_rank", -5},
                                                                  {"user_data", 7},
                                                                  {"point_source_id", 6},
                                                                  {"height", -1.5},
                                                                  {"extra", 9}}));
  CHECK(values_of(cloud, name) == Values{value});

  const TemporaryFolder folder;
  mrc::write_cloud(folder / "b.las", cloud);
  CHECK(folder.read("b.las").ends_with(small_las().substr(227 + 54 + 192)));
}

TEST_CASE("a grown LAS cloud keeps its points, attributes and records, and marks what was added") {
  const std::string name = GENERATE("a.las", "a.laz");
  const int point_format = GENERATE(range(0, 11));
  if (!mrc::can_write_cloud(name)) return;
  CAPTURE(name, point_format);
  mrc::Random random(point_format);
  mrc::Cloud source;
  mrc::LasMetadata& metadata = source.las.emplace();
  metadata.point_format = point_format;
  metadata.minor_version = point_format < 4 ? 2 : point_format < 6 ? 3 : 4;
  metadata.scale = {0.001, 0.001, 0.0001};
  metadata.offset = {500'000, 5'000'000, 0};
  metadata.records = {{"LASF_Projection", 2112, "WKT", "PROJCS[]"}};
  if (point_format >= 6) metadata.records.push_back({"other", 1, "", std::string(70'000, 'a'), true});
  constexpr int count = 50;
  for (int row = 0; row < count; ++row)
    source.append({500'000 + random.normal(), 5'000'000 + random.normal(), random.normal()});
  for (const auto& attribute : mrc::detail::las_standard_attributes(point_format)) {
    std::vector<std::int32_t> values(count);
    for (auto& value : values) value = random.below(attribute.bits != 0 ? 1 << attribute.bits : 100);
    if (attribute.name != "synthetic") source.set_field(attribute.name, values);
  }
  const mrc::Cloud scan = write_and_read("scan.las", source);
  for (const mrc::Field& field : source.fields) CHECK(values_of(scan, field.name) == values_of(source, field.name));

  mrc::Cloud grown = scan;
  grown.append({500'001.00049, 5'000'000, 1}, 0);
  std::vector<std::uint8_t> generated(count + 1);
  generated.back() = 1;
  grown.set_field("generated", generated);
  grown.set_field("confidence", std::vector<float>(count + 1, 0.3F));
  const mrc::Cloud result = write_and_read(name, grown);
  grown.points.back()[0] = 500'001;
  grown.set_field("synthetic", generated);
  CHECK(result.points == grown.points);
  CHECK(result.fields == grown.fields);
  const mrc::LasMetadata kept = result.las.value_or(mrc::LasMetadata{});
  CHECK(kept.records == metadata.records);
  CHECK(kept.point_format == point_format);
  CHECK(kept.offset == metadata.offset);
  CHECK(mrc::loses_crs("a.ply", result));
  CHECK_FALSE(mrc::loses_crs(name, result));
}

TEST_CASE("LAS colours span 16 bits, and a field that fits no attribute becomes extra bytes") {
  const mrc::Cloud cloud{{{0, 0, 0}},
                         {{"red", std::vector<std::uint8_t>{255}},
                          {"green", std::vector<std::uint8_t>{0}},
                          {"blue", std::vector<std::uint8_t>{0}},
                          {"intensity", std::vector<float>{0.5}},
                          {"GpsTime", Values{7.5}}}};
  const mrc::Cloud result = write_and_read("a.las", cloud);
  CHECK(values_of(result, "red") == Values{65535});
  CHECK(values_of(result, "intensity_2") == Values{0.5});
  CHECK(values_of(result, "gps_time") == Values{7.5});
  CHECK(values_of(result, "return_number") == Values{1});
}

TEST_CASE("the LAS offset moves when points leave its range") {
  mrc::Cloud cloud = read_bytes("a.las", small_las());
  cloud.append({8e8, 5e6, 0});
  CHECK(write_and_read("a.las", cloud).points == cloud.points);
  cloud.append({8e9, 5e6, 0});
  CHECK_THROWS_WITH(write_and_read("a.las", cloud), Catch::Contains("a.las: not written: the cloud is too long in x"));
}

TEST_CASE("damaged LAS is refused with the cause") {
  const std::string bytes = small_las();
  check_rejected("a.las", patched(bytes, 25, "\x09"), "version 1.9");
  check_rejected("a.las", patched(bytes, 100, "\xFF\xFF\xFF"), "claims 16777215");
  check_rejected("a.las", patched(bytes, 104, "\x0B"), "point format 11");
  check_rejected("a.las", patched(bytes, 105, "\x05"), "too few");
  check_rejected("a.las", patched(bytes, 105, "\x15"), "extra bytes do not match");
  check_rejected("a.las", patched(bytes, 107, "\xFF\xFF\xFF\x7F"), "truncated");
  check_rejected("a.las", patched(bytes, 131, std::string(8, '\0')), "scale 0");
  check_rejected("a.las", bytes + std::string(23, 'a'), "more data");
}

TEST_CASE("LAZ that holds less than it claims is refused, and so is any without LASzip") {
  if (!mrc::detail::has_laszip) {
    check_rejected("a.laz", patched(small_las(), 104, "\x80"), "no LASzip");
    CHECK_THROWS_WITH(mrc::check_cloud_extension("a.laz"), Catch::Contains("no LASzip"));
    return;
  }
  const TemporaryFolder folder;
  mrc::write_cloud(folder / "a.laz", read_bytes("a.las", small_las()));
  const std::string bytes = folder.read("a.laz");
  check_rejected("a.laz", patched(bytes, 107, "\xFF\xFF\xFF\x7F"), "truncated or damaged");
  check_rejected("a.laz", patched(bytes, bytes.find("laszip encoded") + 52 + 32, "\xFF"), "wrong length");
  check_rejected("a.laz", patched(bytes, bytes.find("laszip encoded") + 52, "\x03"), "does not match the point format");
  check_rejected("a.laz", patched(bytes, bytes.find("laszip encoded") + 52 + 38, {'\0'}), "not compressed");
  check_rejected("a.laz", patched(small_las(), 104, "\x80"), "no LAZ record");
  const auto number_at = [&](std::size_t at) { return mrc::detail::load_little_endian<std::uint32_t>(&bytes[at]); };
  check_rejected("a.laz", patched(bytes, number_at(number_at(96)) + 7, "\x80"), "claims 2147483649 chunks");
  check_rejected("a.laz", patched(bytes, number_at(number_at(96)) + 4, {'\0'}), "0 LAZ chunks cannot hold");
  check_rejected("a.laz", bytes.substr(0, number_at(number_at(96)) + 6), "truncated");
  const std::string varied = patched(bytes, bytes.find("laszip encoded") + 52 + 12, "\xFF\xFF\xFF\xFF");
  check_rejected("a.laz", varied.substr(0, number_at(number_at(96))), "table of LAZ chunks is missing");
  check_rejected("a.laz", bytes.substr(0, bytes.size() - 30), "truncated or damaged");
}

TEST_CASE("LAZ reads the same on any number of threads, and shows the same damage") {
  if (!mrc::detail::has_laszip) {
    WARN("skipped: this build has no LASzip");
    return;
  }
  constexpr mrc::Size chunk = 50'000;
  mrc::Cloud cloud = read_bytes("a.las", small_las());
  if (GENERATE(false, true)) cloud.las.reset();  // It becomes LAS 1.4, which is compressed in layers.
  mrc::Random random(1);
  cloud.resize(GENERATE_COPY(2 * chunk, 3 * chunk + 1));
  for (auto& point : cloud.points) point = {500'000 + 100 * random.uniform(), 5e6 + 100 * random.uniform(), 0};
  const TemporaryFolder folder;
  mrc::write_cloud(folder / "a.las", cloud);
  mrc::write_cloud(folder / "a.laz", cloud);
  const mrc::Cloud expected = mrc::read_cloud(folder / "a.las");
  const std::string bytes = folder.read("a.laz");
  const auto start = mrc::detail::load_little_endian<std::uint32_t>(&bytes[96]);
  // A writer that was stopped before the table leaves its own position there.
  const std::string untabled = patched(bytes, start, pack(std::endian::little, std::int64_t{start}));
  std::vector damaged{bytes.substr(0, bytes.size() * 2 / 3)};
  if (cloud.las) damaged.push_back(patched(bytes, bytes.size() / 8, "damage"));  // Layers hide this from LASzip.

  for (const int threads : {1, 2, 3, 9}) {
    INFO(threads << " threads");
    for (const std::string& intact : {bytes, untabled}) {
      const mrc::Cloud read = mrc::read_cloud(folder.write("b.laz", intact), threads);
      REQUIRE((read.points == expected.points && read.fields == expected.fields));
    }
    for (const std::string& bad : damaged)
      REQUIRE_THROWS_WITH(mrc::read_cloud(folder.write("b.laz", bad), threads),
                          Catch::Contains("truncated or damaged"));
  }
}

TEST_CASE("a new LAS file has a date, and a scale that lidR takes") {
  const mrc::LasMetadata metadata =
      write_and_read("a.las", {{{0, 0, 0}, {0.1, 0.1, 0.1}}}).las.value_or(mrc::LasMetadata{});
  CHECK(metadata.scale[0] == 1e-7);
  CHECK(metadata.creation_year >= 2025);
  CHECK((metadata.creation_day >= 1 && metadata.creation_day <= 366));
}

TEST_CASE("a LAS value that is declared as no data is NaN, and is written back as it was") {
  constexpr std::size_t descriptor = 227 + 54;
  const std::string bytes = patched(patched(small_las(), descriptor + 3, GENERATE("\x01", "\x09")), descriptor + 40,
                                    pack(std::endian::little, std::int64_t{-3}));
  const mrc::Cloud cloud = read_bytes("a.las", bytes);
  CHECK(std::isnan(values_of(cloud, "height").at(0)));
  const TemporaryFolder folder;
  mrc::write_cloud(folder / "b.las", cloud);
  CHECK(folder.read("b.las").ends_with(bytes.substr(descriptor + 192)));
}

TEST_CASE("LAS heights take the unit of x and y, and degrees are refused") {
  const auto keys = [](std::initializer_list<std::pair<std::uint16_t, std::uint16_t>> entries) {
    mrc::LasRecord record{"LASF_Projection", 34735, "", std::string(8, '\0')};
    for (const auto& [key, value] : entries) record.data += pack(std::endian::little, key, 0x10000, value);
    return record;
  };
  const auto wkt = [](const char* text) { return mrc::LasRecord{"LASF_Projection", 2112, "", text}; };
  const auto read_with = [](const mrc::LasRecord& crs, double x) {
    mrc::Cloud cloud{{{x, 50, 100}}};
    cloud.las = {.scale = {0.5, 0.5, 0.5}, .project_id = {}, .system = {}, .records = {crs}, .extra_bytes = {}};
    return write_and_read("a.las", cloud);
  };
  for (
      const mrc::LasRecord& crs :
      {keys({{1024, 1}, {3076, 9001}, {4099, 9002}}), keys({{3072, 32631}, {4096, 8228}}),
       wkt(R"(COMPD_CS["a",PROJCS["b",GEOGCS["c",UNIT["degree",0.017]],UNIT["metre",1]],VERT_CS["d",UNIT["US survey foot",1.0]]])")}) {
    const mrc::Cloud cloud = read_with(crs, 5);
    CHECK(cloud.points.at(0)[2] == Approx(30.48));
    CHECK(write_and_read("a.las", cloud).points == cloud.points);
  }
  CHECK(read_with(keys({{3076, 9003}, {4099, 9002}}), 5).points.at(0)[2] == 100);
  for (const mrc::LasRecord& crs :
       {keys({{1024, 2}, {2048, 4326}}), wkt(R"(GEOGCRS["WGS 84",ANGLEUNIT["degree",0.017]])")}) {
    CHECK_THROWS_WITH(read_with(crs, 5), Catch::Contains("degrees"));
    CHECK(read_with(crs, 5000).points.at(0)[2] == 100);
  }
}

TEST_CASE("damage inside the points of LAZ is an error, never a crash") {
  if (!mrc::detail::has_laszip) {
    WARN("skipped: this build has no LASzip");
    return;
  }
  mrc::Cloud cloud;
  mrc::Random random(2);
  while (cloud.size() < 2000) cloud.append({random.uniform(), random.uniform(), random.uniform()});
  cloud = write_and_read("a.las", cloud);
  if (cloud.las) cloud.las->point_format = GENERATE(3, 6);
  const TemporaryFolder folder;
  mrc::write_cloud(folder / "a.laz", cloud);
  const std::string bytes = folder.read("a.laz");
  const auto start = mrc::detail::load_little_endian<std::uint32_t>(&bytes[96]);
  for (const std::size_t at : {8, 42, 50, 100, 1000, 4000})
    check_rejected("a.laz", patched(bytes, start + at, std::string(300, '\xFF')), "damaged");
}
