#include "template/template.hpp"

#include "base/fail.hpp"
#include "template/functions.hpp"
#include "template/printing.hpp"
#include "template/program.hpp"

namespace oort::templates {
namespace {

/// Ranges within ranges could otherwise keep the loop for hours.
constexpr size_t most_steps = 50'000'000;

class Renderer {
 public:
  Renderer(const Program& program, const Value& data, const Setting& setting, std::string& out)
      : setting_(setting),
        variables_(setting.arena.filled<Value>(program.variable_count)),
        out_(out) {
    variables_[0] = data;
  }

  /// The kind of node that cut the list short, or else `text`.
  Node::Kind run(const std::vector<Node>& nodes, const Value& dot) {
    for (const Node& node : nodes) {
      if (const Node::Kind ending = run(node, dot); ending != Node::Kind::text) return ending;
    }
    return Node::Kind::text;
  }

 private:
  Node::Kind run(const Node& node, const Value& dot) {
    using enum Node::Kind;
    step();
    if (node.kind == stop_loop || node.kind == continue_loop) return node.kind;
    if (node.kind == text) {
      out_ += node.text;
      return text;
    }
    const Value value = evaluate(node.pipeline, dot);
    if (node.kind == range) return loop(node, value, dot);
    if (node.kind != action)
      return is_truthy(value) ? run(node.body, node.kind == with ? value : dot)
                              : run(node.otherwise, dot);
    if (node.pipeline.targets.empty())
      value.is_null() ? void(out_ += "<no value>") : print(out_, value, setting_.arena);
    return text;
  }

  void step() {
    if (++steps_ > most_steps) fail("the template takes too many steps");
    setting_.check_size(out_.size());
  }

  Node::Kind loop(const Node& node, const Value& over, const Value& dot) {
    if (!over.is_null() && !over.is_array() && !over.is_object() && over.type != OORT_INT)
      fail("cannot range over {}", over.type_name());
    const auto members =
        over.is_object() ? sorted_members(over, setting_.arena) : std::span<const Member>();
    const int64_t count = over.type == OORT_INT ? over.as.integer : over.size;
    if (count <= 0) return run(node.otherwise, dot);
    const std::vector<size_t>& targets = node.pipeline.targets;
    for (int64_t index = 0; index < count; ++index) {
      step();
      const Value key =
          over.is_object() ? Value::string(members[index].name()) : Value::integer(index);
      const Value item = over.is_object()  ? members[index].content()
                         : over.is_array() ? over.items()[index]
                                           : key;
      if (!targets.empty()) variables_[targets.back()] = item;
      if (targets.size() == 2) variables_[targets[0]] = key;
      if (run(node.body, item) == Node::Kind::stop_loop) break;
    }
    return Node::Kind::text;
  }

  Value evaluate(const Pipeline& pipeline, const Value& dot) {
    std::optional<Value> piped;
    for (const Command& command : pipeline.commands) {
      piped =
          command[0].function != nullptr ? call(command, piped, dot) : evaluate(command[0], dot);
    }
    for (const size_t target : pipeline.targets) variables_[target] = *piped;
    return *piped;
  }

  Value call(std::span<const Operand> command, const std::optional<Value>& piped,
             const Value& dot) {
    const Function& function = *command[0].function;
    const auto arguments = setting_.arena.allocate<Value>(command.size() - (piped ? 0 : 1));
    for (size_t index = 0; index < arguments.size(); ++index) {
      arguments[index] = index + 1 < command.size() ? evaluate(command[index + 1], dot) : *piped;
      if (function.stops_at && is_truthy(arguments[index]) == *function.stops_at)
        return arguments[index];
    }
    return follow(within(function.name, [&] { return function.call(setting_, arguments); }),
                  command[0].fields);
  }

  Value evaluate(const Operand& operand, const Value& dot) {
    switch (operand.kind) {
      case Operand::Kind::literal:
        return *operand.literal;
      case Operand::Kind::variable:
        return follow(variables_[operand.variable], operand.fields);
      case Operand::Kind::pipeline:
        return follow(evaluate(*operand.pipeline, dot), operand.fields);
      case Operand::Kind::function:
        return call({&operand, 1}, std::nullopt, dot);
      default:
        return follow(dot, operand.fields);
    }
  }

  static Value follow(Value value, const std::vector<std::string>& fields) {
    for (const std::string& field : fields) {
      if (!value.is_object() && !value.is_null()) {
        fail("{} has no field {}{}", value.type_name(), field,
             value.is_array() ? "; to get each row, set sendSingle" : "");
      }
      value = value.find(field);
    }
    return value;
  }

  const Setting& setting_;
  std::span<Value> variables_;
  std::string& out_;
  size_t steps_ = 0;
};

}  // namespace

Template::Template(std::string_view text, const host::Surroundings& surroundings)
    : program_(std::make_shared<const Program>(parse(text))), surroundings_(&surroundings) {}

Value Template::render(const Value& data, Arena arena) const {
  scratch_->reset();
  text_.clear();
  const Setting setting{*scratch_, *surroundings_};
  try {
    Renderer(*program_, data, setting, text_).run(program_->nodes, data);
    setting.check_size(text_.size());
    return arena.string(text_);
  } catch (const Error& error) {
    return arena.error(error.what());
  }
}

}  // namespace oort::templates
