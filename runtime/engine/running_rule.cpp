#include "engine/running_rule.hpp"

#include "base/log.hpp"

namespace oort::engine {

using namespace std::chrono_literals;

/// One pass, and the memory of its results.
struct RunningRule::Run {
  Run(Job from, std::shared_ptr<OwnedArena> literals)
      : job(std::move(from)), constants(std::move(literals)) {}

  Job job;
  std::shared_ptr<OwnedArena> constants;
  OwnedArena arena{1024};
  operators::Pass pass{arena, job.stimulus.now, job.final};
  std::span<std::span<const ResultRow>> results;
};

RunningRule::RunningRule(Services& services, graph::Rule rule, const Properties& cache_defaults)
    : services_(services),
      rule_(std::move(rule)),
      plan_(rule_, services.surroundings, services.loop.wall_time()),
      timer_(services.loop, [this] { on_timer(); }) {
  for (const graph::Plan::Outlet& outlet : plan_.outlets()) {
    sinks_.push_back(within("sink " + outlet.name, [&] {
      return std::make_unique<Sink>(services, rule_.id, outlet, cache_defaults);
    }));
  }
}

std::vector<store::StoredLog> RunningRule::open(std::vector<Feed*> feeds,
                                                const std::vector<store::StoredLog>& logs) {
  feeds_ = std::move(feeds);
  for (size_t inlet = 0; inlet < feeds_.size(); ++inlet) {
    if (plan_.inlets()[inlet].stream.is_table && feeds_[inlet]->rewinds())
      plan_.inlets()[inlet].source->mark_reloaded();
  }
  std::vector<cache::Owner> owners;
  for (const auto& sink : sinks_) owners.push_back(sink->owner());
  const std::string former_sinks = services_.take_saved(cache::sinks_key(rule_.id));
  cache::RuleLogs matched =
      cache::match_logs(rule_.id, owners, logs, cache::unpack_sinks(former_sinks));
  if (std::string now = cache::pack_sinks(owners); now != former_sinks) {
    services_.spool.put(cache::sinks_key(rule_.id), std::move(now));
    for (const cache::StoredOutbox& each : matched.outboxes) {
      for (const store::StoredLog& log : {each.backlog, each.live, each.dead_letters}) {
        if (log.record.id != 0) matched.orphans.push_back(log);
      }
    }
  }
  const bool has_disk = services_.spool.health() != cache::Spool::Health::absent;
  if (has_disk && (plan_.has_state() || matched.journal.size() > 0)) {
    checkpoints_ = std::make_unique<Checkpoints>(
        services_, rule_, plan_, feeds_, std::move(matched.journal),
        Checkpoints::Callbacks{
            [this](const Stimulus& stimulus, std::shared_ptr<const void> memory) {
              submit({.stimulus = stimulus, .memory = std::move(memory)});
            },
            [this] { return !busy_ && waiting_.empty(); }});
  }
  for (size_t sink = 0; sink < sinks_.size(); ++sink)
    sinks_[sink]->open(std::move(matched.outboxes[sink]));
  for (size_t inlet = 0; inlet < feeds_.size(); ++inlet) {
    open_streams_ += plan_.inlets()[inlet].stream.is_table ? 0 : 1;
    feeds_[inlet]->add_reader(
        *plan_.inlets()[inlet].source,
        {[this, inlet](Arrival arrival) { on_rows(inlet, std::move(arrival)); },
         [this, inlet](bool complete) { on_end(inlet, complete); }});
  }
  return std::move(matched.orphans);
}

void RunningRule::start() {
  for (const auto& sink : sinks_) sink->outbox().start();
  if (plan_.has_state()) timer_.soon();
}

bool RunningRule::prepare_for(const Feed& feed) {
  const auto is_table = [&](size_t inlet) { return plan_.inlets()[inlet].stream.is_table; };
  bool reads_as_stream = false;
  bool tables_loaded = true;
  for (size_t inlet = 0; inlet < feeds_.size(); ++inlet) {
    const bool loads = is_table(inlet) && feeds_[inlet]->rewinds();
    reads_as_stream = reads_as_stream || (feeds_[inlet] == &feed && !loads);
    tables_loaded = tables_loaded && (!loads || feeds_[inlet]->has_loaded());
  }
  if (tables_loaded && checkpoints_) checkpoints_->begin_replay();
  return !reads_as_stream || (tables_loaded && (!checkpoints_ || checkpoints_->has_caught_up()));
}

void RunningRule::on_rows(size_t inlet, Arrival arrival) {
  if (input_is_over_) return;
  const Stimulus stimulus{services_.loop.wall_time(), inlet, arrival.rows};
  if (checkpoints_) checkpoints_->note(stimulus, &arrival);
  if (arrival.rows.count > 0) submit({stimulus, std::move(arrival)});
}

void RunningRule::on_end(size_t inlet, bool complete) {
  if (input_is_over_) return;
  const bool is_stream = !plan_.inlets()[inlet].stream.is_table;
  input_failed_ = input_failed_ || !complete;
  input_is_over_ = !complete || (is_stream && --open_streams_ == 0);
  Job job{.stimulus = {services_.loop.wall_time()},
          .ended_inlet = inlet,
          .final = input_is_over_ && !input_failed_};
  if (checkpoints_ && is_stream) checkpoints_->note(job.stimulus, nullptr);
  submit(std::move(job));
}

void RunningRule::on_timer() {
  if (input_is_over_ || stopping_) return;
  // The system clock may jump, so a long wait is taken in steps.
  timer_.after(1s);
  if (busy_ || (checkpoints_ && !checkpoints_->has_caught_up())) return timer_.after(10ms);
  const int64_t now = services_.loop.wall_time();
  const auto deadline = plan_.deadline(now);
  if (!deadline) return timer_.cancel();
  if (*deadline > now)
    return timer_.by(services_.loop.now() + std::chrono::milliseconds(*deadline - now));
  const Stimulus stimulus{now};
  if (checkpoints_) checkpoints_->note(stimulus, nullptr);
  submit({stimulus});
}

void RunningRule::submit(Job job) {
  if (plan_.may_block()) {
    waiting_.push_back(std::move(job));
    return run_next();
  }
  const auto run = std::make_shared<Run>(std::move(job), plan_.constants());
  compute(*run);
  conclude(run);
}

void RunningRule::run_next() {
  if (busy_ || waiting_.empty()) return;
  const auto run = std::make_shared<Run>(std::move(waiting_.front()), plan_.constants());
  waiting_.pop_front();
  busy_ = true;
  services_.loop.offload([this, &work = *run] { compute(work); },
                         [this, run] {
                           busy_ = false;
                           conclude(run);
                           run_next();
                         });
}

void RunningRule::compute(Run& run) {
  const Job& job = run.job;
  if (job.stimulus.inlet)
    plan_.inlets()[*job.stimulus.inlet].source->feed(run.pass, job.stimulus.rows);
  if (job.ended_inlet) plan_.inlets()[*job.ended_inlet].source->end();
  plan_.settle(run.pass);
  run.results = run.pass.arena.allocate<std::span<const ResultRow>>(sinks_.size());
  for (size_t sink = 0; sink < sinks_.size(); ++sink)
    run.results[sink] = plan_.outlets()[sink].output->take(run.pass);
}

void RunningRule::conclude(const std::shared_ptr<Run>& run) {
  // The results keep `run`, and must not keep the receipts with it.
  cache::Receipt receipt = std::move(run->job.arrival.receipt);
  run->job.arrival.acknowledgement.reset();
  if (!std::ranges::all_of(run->results, &std::span<const ResultRow>::empty)) {
    if (!receipt) receipt = cache::holding(cache::Patience::waits);
    if (checkpoints_) receipt = checkpoints_->receipt_for_results(receipt);
    for (size_t sink = 0; sink < sinks_.size(); ++sink) {
      if (!run->results[sink].empty()) hand_over(run, sink, receipt);
    }
  }

  const Input* input = run->job.arrival.input.get();
  std::ranges::stable_sort(run->pass.failures, {}, &operators::Failure::cause);
  for (const operators::Failure& failure : run->pass.failures) {
    ++bad_rows_;
    const bool has_place = input != nullptr && failure.cause < input->count;
    services_.on_bad_row(rule_.id, has_place ? input->place_of(failure.cause) : "", failure.reason);
  }
  late_rows_ += run->pass.late_rows;
  if (run->pass.late_rows > 0 && late_warnings_.allow(services_.loop.now())) {
    log::warning("rule {}: {} rows so far came later than lateTolerance allows", rule_.id,
                 late_rows_);
  }

  if (input_is_over_ || stopping_) return wind_down();
  if (const auto deadline = plan_.deadline(run->pass.now)) {
    const auto wait =
        std::chrono::milliseconds(std::min<int64_t>(*deadline - services_.loop.wall_time(), 1000));
    timer_.by(services_.loop.now() + wait);
  }
}

void RunningRule::hand_over(const std::shared_ptr<Run>& run, size_t sink,
                            const cache::Receipt& receipt) {
  const std::span<const ResultRow> results = run->results[sink];
  if (results.size() * 4 > run->job.stimulus.rows.count)
    return sinks_[sink]->outbox().append(results, run, receipt);
  // A few results are copied, so that the next input can have this one's memory while it is hot.
  const auto memory = std::make_shared<OwnedArena>(results.size() * 256);
  const auto copies = memory->get().copy(results);
  for (ResultRow& each : copies) each.row = memory->get().clone(each.row);
  sinks_[sink]->outbox().append(copies, memory, receipt);
}

void RunningRule::stop() {
  stopping_ = true;
  wind_down();
}

void RunningRule::wind_down() {
  if (busy_ || !waiting_.empty()) return;
  if (checkpoints_) checkpoints_->hurry();
  for (const auto& sink : sinks_)
    stopping_ || input_failed_ ? sink->outbox().stop(stopping_) : sink->outbox().finish();
  services_.on_change();
}

bool RunningRule::has_unsaved_state() const {
  return checkpoints_ && checkpoints_->has_unsaved_state();
}

bool RunningRule::is_closed() const {
  return (input_is_over_ || stopping_) && !busy_ && waiting_.empty() &&
         std::ranges::all_of(sinks_, [](const auto& sink) { return sink->outbox().is_closed(); });
}

void RunningRule::release() {
  sinks_.clear();
  checkpoints_.reset();
}

}  // namespace oort::engine
