#pragma once

#include "base/component.hpp"
#include "template/template.hpp"

namespace oort::engine {

/// Those of a sink's settings that differ from one message to the next.
class MessageSettings {
 public:
  MessageSettings(const host::Instance& sink, const std::string& resend_destination,
                  const host::Surroundings& surroundings);

  [[nodiscard]] bool vary(bool resend) const { return !parts_.empty() || (resend && resend_); }

  /// An ARRAY of all the sink's settings for this row or array of rows, or an ERROR.
  [[nodiscard]] Value render(const Value& item, bool resend, Arena arena) const;

 private:
  struct Part {
    size_t setting;
    std::optional<size_t> member;  // If the setting is an object.
    templates::Template text;
  };

  std::span<const Value> values_;
  std::span<const oort_setting> declared_;
  std::vector<Part> parts_;
  std::optional<Part> resend_;
};

}  // namespace oort::engine
