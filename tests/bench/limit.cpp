// The limit: each workload as a loop written by hand for the one message shape, with no engine and
// no sync. simdjson's DOM in, std::to_chars out.
//
//   limit filter|passthrough|window INPUT OUTPUT
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <fstream>
#include <string>
#include <unordered_map>
#include <vector>

namespace {

using simdjson::dom::object;

constexpr size_t block_size = size_t{128} * 1024;

class Output {
 public:
  explicit Output(const char* path) : file_(path, std::ios::binary) {}

  template <class... Parts>
  void line(const Parts&... parts) {
    (put(parts), ...);
    put("}\n");
    if (used_ > block_size) flush();
  }
  void flush() {
    file_.write(buffer_.data(), static_cast<std::streamsize>(used_));
    used_ = 0;
  }

 private:
  void put(std::string_view text) { used_ += text.copy(&buffer_[used_], text.size()); }
  template <class Number>
    requires std::is_arithmetic_v<Number>
  void put(Number number) {
    used_ = std::to_chars(&buffer_[used_], &buffer_.back(), number).ptr - buffer_.data();
  }

  std::ofstream file_;
  std::vector<char> buffer_ = std::vector<char>(2 * block_size);
  size_t used_ = 0;
};

template <class Visit>
void for_each_message(const char* path, Visit visit) {
  std::ifstream file(path, std::ios::binary);
  std::vector<char> buffer(block_size + simdjson::SIMDJSON_PADDING);
  simdjson::dom::parser parser;
  for (size_t kept = 0;
       file.read(&buffer[kept], static_cast<std::streamsize>(block_size - kept)).gcount() > 0;) {
    std::string_view rest(buffer.data(), kept + file.gcount());
    for (size_t end = rest.find('\n'); end != std::string_view::npos; end = rest.find('\n')) {
      visit(object(parser.parse(rest.data(), end, false)));
      rest.remove_prefix(end + 1);
    }
    kept = std::ranges::copy(rest, buffer.data()).out - buffer.data();
  }
}

void filter(const char* input, Output& out) {
  for_each_message(input, [&](object row) {
    const double temperature = row["temperature"];
    if (temperature <= 90) return;
    out.line(R"({"deviceId":")", std::string_view(row["deviceId"]), R"(","ts":)",
             int64_t(row["ts"]), R"(,"temperature":)", temperature);
  });
}

void passthrough(const char* input, Output& out) {
  for_each_message(input, [&](object row) {
    out.line(R"({"deviceId":")", std::string_view(row["deviceId"]), R"(","ts":)",
             int64_t(row["ts"]), R"(,"temperature":)", double(row["temperature"]),
             R"(,"humidity":)", int64_t(row["humidity"]), R"(,"pressure":)",
             double(row["pressure"]), R"(,"status":")", std::string_view(row["status"]),
             R"(","seq":)", int64_t(row["seq"]));
  });
}

void window(const char* input, Output& out) {
  struct Totals {
    double sum = 0;
    double peak = 0;
    int64_t count = 0;
  };
  std::unordered_map<std::string, Totals> devices;
  int64_t open = 0;
  const auto close = [&] {
    for (const auto& [device, totals] : devices) {
      out.line(R"({"deviceId":")", device, R"(","mean":)",
               totals.sum / static_cast<double>(totals.count), R"(,"peak":)", totals.peak,
               R"(,"n":)", totals.count);
    }
    devices.clear();
  };
  for_each_message(input, [&](object row) {
    if (const int64_t now = int64_t(row["ts"]) / 10'000; now != open) {
      close();
      open = now;
    }
    const double temperature = row["temperature"];
    Totals& totals = devices[std::string(std::string_view(row["deviceId"]))];
    totals = {totals.sum + temperature, std::max(totals.peak, temperature), totals.count + 1};
  });
  close();
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 4) return 2;
  const std::string_view workload = arguments[1];
  Output out(arguments[3]);
  (workload == "filter" ? filter : workload == "window" ? window : passthrough)(arguments[2], out);
  out.flush();
}
