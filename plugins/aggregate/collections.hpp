// The aggregates that give back values which they were given.
#pragma once

#include <memory>
#include <unordered_set>
#include <vector>

#include "oort/pack.hpp"
#include "oort/parameters.hpp"
#include "oort/results.hpp"
#include "owned_object.hpp"

namespace oort::collections {

class Collection {
 public:
  void add(Value x) {
    if (x.type >= OORT_STRING && !memory_) memory_ = std::make_unique<OwnedArena>(0);
    items_.push_back(memory_ ? memory_->get().clone(or_null(x)) : or_null(x));
  }
  [[nodiscard]] Value result() const {
    return items_.empty() ? Value::null() : Value::array(items_);
  }

  [[nodiscard]] Items items() const { return items_; }

  static constexpr uint32_t state_version = 1;
  void save(Packer& out) const { out.value(Value::array(items_)); }
  void restore(Unpacker& in) {
    for (const Value& item : in.value().items()) add(item);
  }

 private:
  std::vector<Value> items_;
  std::unique_ptr<OwnedArena> memory_;
};

class Last {
 public:
  void add(Value x, Constant<bool> skip_nulls) {
    if (!x.is_null() || !*skip_nulls) last_.assign(x);
  }
  [[nodiscard]] Value result() const { return or_null(*last_); }

  static constexpr uint32_t state_version = 1;
  void save(Packer& out) const { out.value(*last_); }
  void restore(Unpacker& in) { last_.assign(in.value()); }

 private:
  OwnedValue last_;
};

class Merge {
 public:
  void add(Value x) {
    if (x.is_object()) merged_.merge(x.members());
  }
  [[nodiscard]] Value result() const {
    return merged_.value().size == 0 ? Value::null() : merged_.value();
  }

  static constexpr uint32_t state_version = 1;
  void save(Packer& out) const { out.value(merged_.value()); }
  void restore(Unpacker& in) { add(in.value()); }

 private:
  OwnedObject merged_;
};

class Deduplication {
 public:
  void add(Value key, Constant<bool> all, Value row) {
    const bool fresh = remember(key);
    if (!*all) {
      newest_.assign(fresh ? row : Value());
    } else if (fresh) {
      firsts_.add(row);
    }
  }
  [[nodiscard]] Value result() const { return newest_->is_null() ? firsts_.result() : *newest_; }

  static constexpr uint32_t state_version = 1;
  void save(Packer& out) const {
    keys_.save(out);
    firsts_.save(out);
    out.value(*newest_);
  }
  void restore(Unpacker& in) {
    for (const Value& key : in.value().items()) remember(key);
    firsts_.restore(in);
    newest_.assign(in.value());
  }

 private:
  /// Whether the key is new.
  bool remember(const Value& key) {
    if (seen_.contains(key)) return false;
    keys_.add(key);
    seen_.insert(keys_.items().back());
    return true;
  }

  Collection keys_;
  std::unordered_set<Value, ValueHash, ValueSame> seen_;  // Points into `keys_`.
  Collection firsts_;                                     // For `all`.
  OwnedValue newest_;                                     // Otherwise.
};

}  // namespace oort::collections
