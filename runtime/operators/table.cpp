#include "operators/table.hpp"

#include <numeric>

namespace oort::operators {

Table::Table(Environment& environment, Source& source, Options options)
    : Operator(Port{&source}),
      source_(source),
      options_(std::move(options)),
      carrier_(input_scopes()) {
  environment.stateful.push_back(this);
  if (options_.key.empty()) return;
  if (!carrier_.provide({Demand::What::column, "", options_.key}))
    throw Error("its KEY is not one of its columns");
  meta_ = source.provide({Demand::What::meta});
}

void Table::push(size_t /*input*/, const Batch& batch) {
  const uint32_t first = store_.size();
  store_.append(carrier_.read(batch), batch.rows);
  dead_.resize(store_.size());
  if (meta_) {
    replace_by_key(first);
    const Column metas = meta_->evaluate(batch.rows, batch.arena);
    for (uint32_t index = 0; index < batch.rows.size(); ++index) {
      const Value kind = metas[batch.rows[index]].find("rowkind");
      if (kind.is_string() && kind.text() == "delete") kill(first + index);
    }
  } else {
    const uint64_t retain = options_.retain.value_or(source_.is_reloaded() ? UINT64_MAX : 1);
    first_live_ = store_.size() - static_cast<uint32_t>(std::min<uint64_t>(store_.size(), retain));
  }
  if (first_live_ + dead_count_ > store_.size() / 2) compact();
}

void Table::replace_by_key(uint32_t first) {
  if (first == store_.size()) return;
  OwnedArena scratch;
  const auto added = scratch.get().allocate<uint32_t>(store_.size() - first);
  std::iota(added.begin(), added.end(), first);
  const uint32_t* key_of = keys_.insert(store_.columns(scratch).first(1), added, scratch);
  row_of_key_.resize(keys_.size(), expr::KeyTable::absent);
  for (const uint32_t row : added) {
    if (const uint32_t old = std::exchange(row_of_key_[key_of[row]], row);
        old != expr::KeyTable::absent)
      kill(old);
  }
}

void Table::kill(uint32_t row) {
  dead_count_ += dead_[row] ? 0 : 1;
  dead_[row] = true;
}

void Table::compact() {
  OwnedArena scratch;
  store_.keep(expr::narrow(expr::all_rows(store_.size(), scratch), scratch,
                           [&](uint32_t row) { return is_live(row); }));
  dead_.assign(store_.size(), false);
  dead_count_ = first_live_ = 0;
  ++generation_;
  keys_.clear();
  row_of_key_.clear();
  if (meta_) replace_by_key(0);
}

uint32_t Table::publish() const {
  store_.publish(carrier_);
  return store_.size();
}

void Table::save(Packer& out) const {
  if (!is_kept()) return;
  store_.save(out);
  for (uint32_t row = 0; row < store_.size(); ++row) out.count(is_live(row) ? 1 : 0);
}

void Table::restore(Unpacker& in) {
  if (!is_kept()) return;
  store_.restore(in);
  for (uint32_t row = 0; row < store_.size(); ++row) dead_.push_back(in.count() == 0);
  compact();
}

}  // namespace oort::operators
