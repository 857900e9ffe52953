#include "expr/record.hpp"

#include <algorithm>

namespace oort::expr {
namespace {

using Use = RecordPart::Use;

/// Missing if the member is to be left out.
Value shown(Use use, const Value& value) {
  if (!value.is_null() || use == Use::unless_missing || use == Use::instead) return value;
  return use == Use::always ? Value::null() : Value();
}

class Record final : public Expr {
 public:
  explicit Record(std::vector<RecordPart> parts)
      : parts_(std::move(parts)), spreads_(std::ranges::any_of(parts_, &RecordPart::spreads)) {
    for (const RecordPart& part : parts_) values_.push_back(part.value);
  }

  Column evaluate(Selection rows, Arena arena) override {
    const auto columns = evaluate_all(values_, rows, arena);
    return map_rows(rows, arena, [&](uint32_t row) {
      return spreads_ ? merged(columns, row, arena) : listed(columns, row, arena);
    });
  }

 private:
  [[nodiscard]] Value listed(std::span<const Column> columns, uint32_t row, Arena arena) const {
    const auto members = arena.allocate<Member>(parts_.size());
    size_t count = 0;
    for (size_t index = 0; index < parts_.size(); ++index) {
      const Value value = shown(parts_[index].use, columns[index][row]);
      if (!value.is_missing()) members[count++] = Member(parts_[index].name, value);
    }
    return Value::object(members.first(count));
  }

  Value merged(std::span<const Column> columns, uint32_t row, Arena arena) {
    members_.clear();
    for (size_t index = 0; index < parts_.size(); ++index) {
      const RecordPart& part = parts_[index];
      const Value& value = columns[index][row];
      const size_t earlier = members_.size();
      if (!part.spreads()) {
        if (const Value given = shown(part.use, value); !given.is_missing()) {
          put(Member(part.name, given), earlier, true);
        } else if (part.use == Use::instead) {
          std::erase_if(members_, [&](const Member& each) { return each.name() == part.name; });
        }
      } else if (value.is_object()) {
        for (const Member& member : value.members()) {
          if (std::ranges::find(part.except, member.name()) != part.except.end()) continue;
          put(member, earlier, part.use == Use::overwrite);
        }
      }
    }
    return arena.object(members_);
  }

  /// Only the first `earlier` members can have its name.
  void put(const Member& member, size_t earlier, bool replaces) {
    const auto others = std::span(members_).first(earlier);
    const auto found = std::ranges::find(others, member.name(), &Member::name);
    if (found == others.end()) {
      members_.push_back(member);
    } else if (replaces) {
      *found = member;
    }
  }

  std::vector<RecordPart> parts_;
  bool spreads_;
  Exprs values_;
  std::vector<Member> members_;
};

}  // namespace

ExprPtr record(std::vector<RecordPart> parts) {
  if (parts.size() == 1 && parts[0].use == Use::fill && parts[0].except.empty()) {
    return parts[0].value;
  }
  return std::make_shared<Record>(std::move(parts));
}

}  // namespace oort::expr
