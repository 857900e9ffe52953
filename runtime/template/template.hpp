// Data templates, in the language of Go's text/template.
#pragma once

#include <memory>
#include <string_view>

#include "base/component.hpp"

namespace oort::templates {

inline bool is_template(std::string_view text) { return text.find("{{") != std::string_view::npos; }

struct Program;

class Template {
 public:
  /// Throws an Error that shows the place of a mistake.
  Template(std::string_view text, const host::Surroundings& surroundings);

  /// A STRING in `arena`, or an ERROR. One thread at a time.
  [[nodiscard]] Value render(const Value& data, Arena arena) const;

 private:
  std::shared_ptr<const Program> program_;
  const host::Surroundings* surroundings_;
  std::unique_ptr<OwnedArena> scratch_ = std::make_unique<OwnedArena>();
  mutable std::string text_;
};

}  // namespace oort::templates
