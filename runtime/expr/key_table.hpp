#pragma once

#include <memory>

#include "expr/expr.hpp"

namespace oort::expr {

/// Numbers distinct keys from 0, in order of first appearance. A key is a row's values in some
/// columns, none of which is an ERROR. 1 and 1.0 are one key, and so are all NULLs.
class KeyTable {
 public:
  enum class Match {
    by_value,
    by_text  // Also, 1 and "1" are one key, as in GROUP BY.
  };
  static constexpr uint32_t absent = UINT32_MAX;

  explicit KeyTable(Match match);
  KeyTable(KeyTable&&) noexcept;
  KeyTable& operator=(KeyTable&&) noexcept;
  ~KeyTable();

  /// The number of each row's key, indexed by row. New keys are added.
  const uint32_t* insert(std::span<const Column> columns, Selection rows, Arena arena);
  /// Likewise, but a new key is `absent`.
  const uint32_t* find(std::span<const Column> columns, Selection rows, Arena arena);

  [[nodiscard]] uint32_t size() const;
  void clear();

  void save(Packer& out) const;
  void restore(Unpacker& in);

 private:
  struct Keys;
  std::unique_ptr<Keys> keys_;
};

}  // namespace oort::expr
