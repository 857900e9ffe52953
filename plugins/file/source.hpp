#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>

#include "oort/source.hpp"
#include "reader.hpp"

namespace file {

/// Reads a file, a pipe or standard input to its end, one block in each turn of the loop.
class Source {
 public:
  enum Action : int64_t { keep, remove, move };

  struct Config {
    std::string path;
    std::string datasource;
    std::string file_type;
    std::string format;
    int64_t ignore_start_lines = 0;
    int64_t ignore_end_lines = 0;
    std::chrono::milliseconds interval{};
    std::chrono::milliseconds send_interval{};
    int64_t action_after_read = keep;
    std::string move_to;
  };
  static constexpr auto settings = oort::settings(
      oort::optional("path", &Config::path, "The folder that the file is in").address(),
      oort::optional("datasource", &Config::datasource, "The file, or - for standard input")
          .address(),
      oort::optional("fileType", &Config::file_type, "With csv, the format is delimited")
          .one_of("json|lines|csv"),
      oort::optional("format", &Config::format,
                     "Without this and fileType, the first bytes tell JSON from CSV"),
      oort::optional("ignoreStartLines", &Config::ignore_start_lines, "Lines to skip at the start"),
      oort::optional("ignoreEndLines", &Config::ignore_end_lines, "Lines to skip at the end"),
      oort::optional("interval", &Config::interval,
                     "Time from one reading of the whole file to the next; 0 reads it once"),
      oort::optional("sendInterval", &Config::send_interval, "Pause after each message"),
      oort::optional("actionAfterRead", &Config::action_after_read,
                     "Once all results are safe: 0 keeps the file, 1 deletes it, 2 moves it")
          .between(keep, move),
      oort::optional("moveTo", &Config::move_to, "The folder that actionAfterRead 2 moves it to"));

  Source(Config config, oort::SourceHost host);

  [[nodiscard]] uint32_t flags() const;
  void connect(std::string_view position);
  void disconnect();
  void resume();
  void done(uint64_t token);

 private:
  using Clock = std::chrono::steady_clock;

  /// What outlasts a pass's Reader: enough to tell that the file is still the one that was read.
  struct Pass {
    struct stat status {};
    Position position;
    Clock::time_point start;
  };

  [[nodiscard]] bool is_standard_input() const { return config_.datasource == "-"; }
  [[nodiscard]] bool rewinds() const {
    return !is_standard_input() && S_ISREG(pass_.status.st_mode);
  }

  void open(const Position& from);
  void wait();
  void step();
  void send_next_paced();
  void push(const Reader::Block& block);
  void finish_pass();
  void dispose();
  void rest();

  Config config_;
  oort::SourceHost host_;
  std::filesystem::path path_;
  Pass pass_;
  std::optional<Reader> reader_;
  oort::Event turn_;  // After `reader_`, whose descriptor it may watch.

  oort::OwnedArena paced_memory_;
  Reader::Block paced_;                   // The messages that sendInterval holds back.
  std::optional<Clock::time_point> due_;  // Of the next paced message, or of the next pass.

  uint64_t token_ = 0;
  bool is_up_ = false;
  bool has_room_ = true;
  bool awaits_done_ = false;
};

}  // namespace file
