// The functions that notice a change. Before the first row, everything counts as NULL.
#pragma once

#include <vector>

#include "../aggregate/owned_object.hpp"
#include "oort/pack.hpp"
#include "oort/parameters.hpp"
#include "oort/results.hpp"

namespace oort::changes {

inline bool is_change(const Value& before, const Value& now, bool skip_nulls) {
  return !(skip_nulls && now.is_null()) && !same(before, now);
}

/// Watches one value.
class ChangedValue {
 public:
  bool note(const Value& x, bool skip_nulls) {
    if (!is_change(*last_, x, skip_nulls)) return false;
    last_.assign(x);
    return true;
  }

  Value update(bool skip_nulls, Value x) { return note(x, skip_nulls) ? x : Value::null(); }
  static Value peek() { return Value::null(); }

  static constexpr uint32_t state_version = 1;
  void save(Packer& out) const { out.value(*last_); }
  void restore(Unpacker& in) { last_.assign(in.value()); }

 private:
  OwnedValue last_;
};

/// Watches values by name.
class Columns {
 public:
  bool note(const Member& column, bool skip_nulls) {
    if (!is_change(last_.find(column.name()), column.value, skip_nulls)) return false;
    last_.set(column.name(), column.value);
    return true;
  }

  void save(Packer& out) const { out.value(last_.value()); }
  void restore(Unpacker& in) { last_.merge(in.value().members()); }

 private:
  OwnedObject last_;
};

class HadChanged {
 public:
  bool update(bool skip_nulls, Rest<Named, 1> arguments) {
    values_.resize(arguments.size());
    bool changed = false;
    for (size_t index = 0; index < arguments.size(); ++index) {
      // A row that lacks a column differs as a whole, so skipping NULLs takes each by itself.
      const Named& argument = arguments[index];
      if (skip_nulls && argument.is_row()) {
        for (const Member& column : argument.members()) changed |= row_.note(column, skip_nulls);
      } else {
        changed |= values_[index].note(argument, skip_nulls);
      }
    }
    return changed;
  }
  static bool peek() { return false; }

  static constexpr uint32_t state_version = 1;
  void save(Packer& out) const {
    out.count(values_.size());
    for (const ChangedValue& value : values_) value.save(out);
    row_.save(out);
  }
  void restore(Unpacker& in) {
    values_.resize(in.length());
    for (ChangedValue& value : values_) value.restore(in);
    row_.restore(in);
  }

 private:
  std::vector<ChangedValue> values_;
  Columns row_;
};

class ChangedColumns {
 public:
  /// Two columns of one name would each look like a change to the other.
  static void bind(std::span<const oort_argument> arguments) {
    const auto name = [](const oort_argument& argument) { return view(argument.name); };
    for (auto columns = arguments.subspan(2); !columns.empty(); columns = columns.subspan(1)) {
      if (std::ranges::count(columns, name(columns.front()), name) > 1) {
        throw Error("two arguments are named \"" + std::string(name(columns.front())) +
                    "\"; select one with an alias, and pass the alias");
      }
    }
  }

  Value operator()(std::string_view prefix, bool skip_nulls, Rest<Named, 1> arguments,
                   Arena arena) {
    changed_.clear();
    const auto note = [&](const Member& column) {
      if (!columns_.note(column, skip_nulls)) return;
      Writer name(arena);
      name.append(prefix);
      name.append(column.name());
      changed_.emplace_back(name.finish(), or_null(column.value));
    };
    for (const Named& argument : arguments) {
      if (argument.is_row()) {
        std::ranges::for_each(argument.members(), note);
      } else {
        note({argument.name, argument});
      }
    }
    return arena.object(changed_);
  }

  static constexpr uint32_t state_version = 1;
  void save(Packer& out) const { columns_.save(out); }
  void restore(Unpacker& in) { columns_.restore(in); }

 private:
  Columns columns_;
  std::vector<Member> changed_;
};

}  // namespace oort::changes
