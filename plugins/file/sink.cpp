#include "sink.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "format.hpp"

namespace file {
namespace {

namespace fs = std::filesystem;

/// A sync costs about as much as a few hundred messages. But a fast source is held until its
/// messages are delivered, so a long wait would leave it idle.
std::chrono::milliseconds time_between_syncs(size_t waiting_messages) {
  return std::chrono::milliseconds(waiting_messages < 256 ? 10 : 4);
}

Framing framing_of(const Sink::Config& config) {
  if (config.file_type == "json") {
    if (!is_any_of(config.format, {"json"}))
      throw oort::Error("fileType json needs the format json");
    return Framing::json_array;
  }
  if (is_any_of(config.format, {"delimited", "csv"})) return Framing::quoted_lines;
  if (config.file_type == "csv") throw oort::Error("fileType csv needs the format delimited");
  const bool is_lines = is_any_of(config.format, {"json", "urlencoded", "binary"});
  return is_lines ? Framing::lines : Framing::opaque;
}

bool is_template(std::string_view path) { return path.find("{{") != std::string_view::npos; }

/// The start of the configured path that no message can change: empty, or ending in a slash.
std::string_view fixed_folder(std::string_view configured) {
  return configured.substr(0, configured.rfind('/', configured.find("{{")) + 1);
}

bool stays_within(std::string_view folder, std::string_view path) {
  if (!path.starts_with(folder) || path.find('\0') != std::string_view::npos) return false;
  const fs::path rest = path.substr(folder.size());
  return !(folder.empty() && rest.is_absolute()) &&
         std::ranges::none_of(rest, [](const fs::path& name) { return name == ".."; });
}

}  // namespace

Sink::Sink(Config config, oort::SinkHost host)
    : config_(std::move(config)),
      host_(host),
      framing_(framing_of(config_)),
      pause_(host, [this](uint32_t) { start(); }) {
  if (config_.path.empty()) throw oort::Error("path must name a file");
  if (config_.path == "-" && framing_ == Framing::json_array) {
    throw oort::Error("fileType json needs a file, not standard output");
  }
}

void Sink::connect() {
  host_.offload([this] { open(); }, [this] { host_.up(); });
}

void Sink::disconnect() {
  pause_.cancel();
  waiting_.clear();
  waiting_messages_ = 0;
  writing_.clear();
  group_.reset();
  // Standard output stays, so that it gets its preamble only once.
  if (config_.path != "-") stream_.reset();
}

void Sink::send(const oort::Shipment& shipment) {
  waiting_.push_back(shipment);
  waiting_messages_ += shipment.messages.size();
  start_when_due();
}

void Sink::start_when_due() {
  if (!writing_.empty() || waiting_.empty()) return;
  const Clock::duration pause = last_sync_ + time_between_syncs(waiting_messages_) - Clock::now();
  if (pause.count() <= 0) return start();
  pause_.schedule(std::chrono::ceil<std::chrono::microseconds>(pause));
}

void Sink::start() {
  pause_.cancel();
  writing_.swap(waiting_);
  waiting_messages_ = 0;
  if (!stream_ || stream_->syncs()) last_sync_ = Clock::now();
  host_.offload(
      [this] {
        group_.emplace(writing_, config_.path, oort::setting_index<Sink>("path"),
                       framing_ != Framing::json_array);
        for (Group::Part& part : group_->parts()) part.outcome = write(part);
      },
      [this] { finish(); });
}

void Sink::finish() {
  bool failed = false;
  for (const Group::Part& part : group_->parts()) {
    for (const auto [first, count] : part.tickets) host_.answer(first, count, part.outcome);
    failed |= part.outcome.outcome == OORT_BUSY;
  }
  if (failed) return;  // The host will disconnect.
  group_.reset();
  writing_.clear();
  start_when_due();
}

void Sink::open() {
  std::error_code missing;
  if (config_.path == "-") {
    if (!stream_) stream_.emplace(Descriptor::inherit(STDOUT_FILENO, "stdout"));
  } else if (is_template(config_.path)) {
    const fs::path folder = fixed_folder(config_.path);
    create_folders(folder);
    if (::access((folder / ".").c_str(), W_OK) != 0) {
      throw oort::Error::from_errno("cannot write in " + (folder / ".").string(), OORT_UNAVAILABLE);
    }
  } else if (!fs::is_other(config_.path, missing)) {
    create_folders(fixed_folder(config_.path));
    const Descriptor file(config_.path, O_RDWR | O_CREAT);
    if (file.size() == 0) append(config_.path, framing_, {});
  } else if (framing_ == Framing::json_array) {
    throw oort::Error("fileType json needs a regular file, which " + config_.path + " is not");
  } else {
    stream_.emplace(Descriptor(config_.path, O_WRONLY | O_NONBLOCK));
  }
}

oort::Delivery Sink::write(const Group::Part& part) {
  const std::string path(part.path);
  const bool is_rendered = path != config_.path;
  if (stream_ && !is_rendered) {
    stream_->write(part.records);
    return oort::Delivery::delivered();
  }
  if (!stays_within(fixed_folder(config_.path), path)) {
    return oort::Delivery::rejected("the path " + path + " leaves the folder of " + config_.path);
  }
  try {
    const std::string used = append(path, framing_, part.records);
    if (used != path && std::exchange(last_detour_, used) != used) {
      host_.log(OORT_LOG_WARNING,
                path + " has another header or layout, so the rows go to " + used);
    }
    return oort::Delivery::delivered();
  } catch (const oort::Error& error) {
    const bool is_its_fault = is_rendered && error.status() == OORT_INVALID;
    return is_its_fault ? oort::Delivery::rejected(error.what())
                        : oort::Delivery::busy(error.what());
  }
}

}  // namespace file
