// Each command returns the exit status, or throws an Error for the user.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace oort::cli {

struct QueryOptions {
  std::string sql;
  std::string file;
  std::string format;
  std::string time_field;
  std::vector<std::string> settings;  // As NAME=VALUE.
  std::filesystem::path config;
};
int query(const QueryOptions& options);

struct RunOptions {
  std::filesystem::path ruleset;
  std::filesystem::path data;
  std::filesystem::path config;
  bool afresh = false;
};
int run(const RunOptions& options);

struct CacheOptions {
  std::string verb;
  std::filesystem::path data;
  std::filesystem::path config;
  std::string rule;
  std::string sink;
  std::string target;
  std::optional<uint64_t> count;
  bool dead_letters = false;
  bool json = false;
  bool all = false;
};
int manage_cache(const CacheOptions& options);

int list_plugins(const std::filesystem::path& config, bool json);
/// Prints a page of the reference, from the declarations of the host and its plugins.
int print_reference(const std::string& page, const std::filesystem::path& config);

}  // namespace oort::cli
