// A parsed template.
#pragma once

#include <string>
#include <vector>

#include "base/component.hpp"

namespace oort::templates {

struct Function;
struct Pipeline;

struct Operand {
  enum class Kind { literal, variable, dot, pipeline, function };

  Kind kind = Kind::dot;
  OwnedValue literal{};
  size_t variable = 0;
  std::shared_ptr<const Pipeline> pipeline{};
  const Function* function = nullptr;
  std::vector<std::string> fields{};  // As in .a.b
};

/// A function and its arguments, or a lone operand.
using Command = std::vector<Operand>;

struct Pipeline {
  std::vector<size_t> targets;  // The variables that it sets.
  std::vector<Command> commands;
};

struct Node {
  enum class Kind { text, action, condition, with, range, stop_loop, continue_loop };

  Kind kind;
  std::string text{};
  Pipeline pipeline{};
  std::vector<Node> body{};
  std::vector<Node> otherwise{};
};

struct Program {
  std::vector<Node> nodes;
  size_t variable_count = 1;  // The first is $.
};

/// Throws an Error that shows the place of a mistake.
Program parse(std::string_view text);

}  // namespace oort::templates
