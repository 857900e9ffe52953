#pragma once

#include "engine/engine.hpp"

namespace oort::cli {

/// Runs an engine as a command does: a signal stops it cleanly, and a second one at once. With
/// `shows_progress`, files that take long get a line of progress if standard error is a terminal.
void run_in_foreground(engine::Loop& loop, engine::Engine& engine, bool shows_progress);

/// Prints the fields that rules read and no row had. Says whether the SQL seems right all the same.
bool report_absent_fields(const engine::Engine& engine);

}  // namespace oort::cli
