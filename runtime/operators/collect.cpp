#include "operators/collect.hpp"

namespace oort::operators {

Collect::Collect(Environment& environment, const Port& from)
    : Operator(from), carrier_(input_scopes()) {
  mutable_shape().kind = Shape::Kind::window;
  environment.stateful.push_back(this);
}

ExprPtr Collect::provide(const Demand& demand) {
  return demand.is_about_window() ? output_.provide(demand) : carrier_.provide(demand);
}

void Collect::push(size_t /*input*/, const Batch& batch) {
  if (batch.panes.closes) return close(batch);
  Share& share = shares_[{batch.panes.last, batch.panes.first}];
  if (share.failure.empty()) share.failure = batch.panes.failure;
  if (!batch.rows.empty()) share.rows.append(carrier_.read(batch), batch.rows);
}

void Collect::close(const Batch& closing) {
  const uint64_t pane = closing.panes.first;
  const auto begin = shares_.lower_bound({pane, 0});
  const auto end = std::find_if(begin, shares_.end(),
                                [&](const auto& each) { return each.first.second > pane; });
  const auto failed =
      std::find_if(begin, end, [](const auto& each) { return !each.second.failure.empty(); });
  Batch window =
      output_.begin(*closing.pass, closing.window_cause, closing.panes.start, closing.panes.end);

  size_t count = 0;
  for (auto share = begin; share != end; ++share) count += share->second.rows.size();
  const auto cells = window.arena.allocate<Value>(count * carrier_.width());
  size_t offset = 0;
  for (auto share = begin; share != end; offset += (share++)->second.rows.size()) {
    const auto columns = share->second.rows.columns(window.arena);
    for (size_t index = 0; index < columns.size(); ++index) {
      std::copy_n(columns[index].cells, share->second.rows.size(),
                  cells.data() + index * count + offset);
    }
  }
  for (size_t index = 0; index < carrier_.width(); ++index)
    carrier_.publish(index, Column::of(cells.data() + index * count));

  if (failed != end) {
    closing.pass->failures.push_back({closing.window_cause, failed->second.failure});
  } else if (count > 0 || !closing.panes.filtered) {
    emit(window.with(expr::all_rows(count, window.arena)));
  }
  shares_.erase(begin, shares_.lower_bound({pane + 1, 0}));
}

void Collect::save(Packer& out) const {
  out.count(shares_.size());
  for (const auto& [panes, share] : shares_) {
    out.count(panes.first);
    out.count(panes.second);
    out.text(share.failure);
    share.rows.save(out);
  }
}

void Collect::restore(Unpacker& in) {
  for (size_t left = in.length(); left > 0; --left) {
    Share& share = shares_[{in.count(), in.count()}];
    share.failure = in.text();
    share.rows.restore(in);
  }
}

}  // namespace oort::operators
