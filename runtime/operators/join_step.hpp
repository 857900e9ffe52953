#pragma once

#include <functional>

#include "operators/join_view.hpp"

namespace oort::operators {

/// Joins one more side to the combinations so far. Equalities between the two become a hash join,
/// whose index a table keeps up as it grows; whatever else ON says is tested on the pairs.
class JoinStep {
 public:
  /// The new side is the last of `sides`.
  JoinStep(Environment& environment, const Shape& shape, std::span<const JoinSide> sides,
           const sql::Join& join);

  /// Hears that a combination with this row of the first side failed. It is then left out.
  using OnError = std::function<void(uint32_t first_row, std::string_view reason)>;

  [[nodiscard]] Tuples run(const Tuples& left, const OnError& on_error);

 private:
  /// Candidates: a left tuple, and a row of the new side.
  struct Pairs {
    std::vector<uint32_t> left;
    std::vector<uint32_t> right;
  };

  bool add_equality(Environment& environment, const Shape& shape, const sql::Expression& condition);
  [[nodiscard]] const JoinSide& side() const { return sides_.back(); }
  [[nodiscard]] bool is_live(uint32_t row) const {
    return side().table == nullptr || side().table->is_live(row);
  }
  void index_new_rows(const OnError& on_error);
  const uint32_t* left_keys(const Tuples& left, Arena arena, const OnError& on_error);
  void append_matches(const Tuples& left, Pairs& pairs, Tuples& result, const OnError& on_error);
  void append(const Tuples& left, uint32_t tuple, uint32_t row, Tuples& result);

  std::span<const JoinSide> sides_;
  sql::Join::Type type_;
  JoinView left_view_;
  JoinView right_view_;
  JoinView pair_view_;
  Exprs left_keys_;
  Exprs right_keys_;
  ExprPtr condition_;  // Null if the keys say it all.
  OwnedArena scratch_;

  // The new side's rows, chained by key.
  expr::KeyTable keys_{expr::KeyTable::Match::by_value};
  std::vector<uint32_t> first_of_key_;
  std::vector<uint32_t> last_of_key_;
  std::vector<uint32_t> rows_;  // By entry.
  std::vector<uint32_t> next_;  // By entry.
  uint64_t generation_ = 0;
  std::vector<bool> right_matched_;
  uint32_t next_unmatched_ = 0;  // Left tuples before this have had their turn.
};

}  // namespace oort::operators
