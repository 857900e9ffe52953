#pragma once

#include "expr/call.hpp"
#include "expr/key_table.hpp"

namespace oort::expr {

struct AggregateSite : CallSite {
  bool distinct = false;
};

/// The running values of one aggregate, for the groups of one window.
class Accumulator {
 public:
  /// `site` must outlive it.
  Accumulator(const AggregateSite& site, const Environment& environment);

  /// `arguments` are the site's, evaluated, with no ERROR at `rows`.
  void add(std::span<const Column> arguments, Selection rows, const uint32_t* groups,
           uint32_t group_count, Arena arena);
  /// The value of each group. It can then be used for another window.
  std::span<const Value> finish(uint32_t group_count, Arena arena);

  void save(Packer& out) const;
  void restore(Unpacker& in);

 private:
  Selection first_sightings(std::span<const Column> arguments, Selection rows,
                            const uint32_t* groups, Arena arena);

  const AggregateSite* site_;
  const oort_aggregate* table_;
  std::unique_ptr<host::Instance> instance_;
  std::optional<KeyTable> seen_;
};

/// An aggregate where nothing is grouped. It covers all the rows at hand if they are a window, and
/// otherwise each row alone.
ExprPtr ungrouped_aggregate(AggregateSite site, bool of_window, const Environment& environment);

}  // namespace oort::expr
