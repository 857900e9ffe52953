// The host's side of abi/plugin.h: components, their instances, and what an instance sees.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/document.hpp"
#include "base/time_zone.hpp"
#include "oort/abi/plugin.h"
#include "oort/pack.hpp"

namespace oort::host {

/// Aggregates count as functions, since they share one namespace.
enum class Role { source, sink, codec, function, graph_node };

std::string_view name_of(Role role);

/// A component of a loaded plugin, which it keeps loaded.
class Component {
 public:
  Component(const oort_component* declared, std::shared_ptr<const void> library)
      : declared_(declared), library_(std::move(library)) {}

  const oort_component* operator->() const { return declared_; }
  [[nodiscard]] std::span<const oort_setting> settings() const {
    return {declared_->settings, declared_->setting_count};
  }

  /// Null if it does not offer this interface.
  template <class Table>
  [[nodiscard]] const Table* table(std::string_view name) const {
    return static_cast<const Table*>(find_table(name));
  }

 private:
  [[nodiscard]] const void* find_table(std::string_view name) const;

  const oort_component* declared_;
  std::shared_ptr<const void> library_;
};

/// Where components come from. Names match in any case.
class Components {
 public:
  virtual ~Components() = default;

  /// Throws if its plugin does not load.
  virtual std::optional<Component> find(Role role, std::string_view name) = 0;
  /// For an error message: that there is no such component, and what might be meant.
  [[nodiscard]] virtual std::string explain_absence(Role role, std::string_view name) const = 0;

  Component require(Role role, std::string_view name);
};

/// What all instances in a process have in common.
struct Surroundings {
  Components& components;
  TimeZone zone;
  int64_t max_message_bytes = 0;
  std::string default_format;
  std::string data_folder{};
  bool ends_with_input = true;
  Properties props{};  // For props().
  std::string node{};  // Empty if nothing outlasts the process.
};

/// The oort_host of one instance.
class Context : public oort_host {
 public:
  /// `label` starts its log lines, as in "rule r: sink mqtt_0".
  Context(const Surroundings& surroundings, std::string label);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  virtual ~Context() = default;

  using Texts = std::map<std::string, std::string, std::less<>>;
  /// Sets what oort_host.property gives for these names. Empty text stands for none.
  Context& with_properties(Texts properties);
  [[nodiscard]] const std::string& label() const { return label_; }
  [[nodiscard]] const Surroundings& surroundings() const { return surroundings_; }

  template <class Derived = Context>
  static Derived& of(const oort_host* host) {
    return static_cast<Derived&>(*const_cast<oort_host*>(host));
  }

 protected:
  [[nodiscard]] virtual const void* find_service(std::string_view name) const;
  [[nodiscard]] virtual Value find_property(std::string_view name) const;

 private:
  const Surroundings& surroundings_;
  std::string label_;
  Texts properties_;
};

/// One instance of a component. `context` must outlive it.
class Instance {
 public:
  /// Checks the settings, and throws if they are refused.
  Instance(Component component, const Context& context, const Properties& properties = {});
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance() { component_->destroy(self_); }

  [[nodiscard]] void* self() const { return self_; }
  [[nodiscard]] const Component& component() const { return component_; }
  [[nodiscard]] std::span<const Value> settings() const { return settings_->items(); }

  [[nodiscard]] bool has_state() const;
  /// These do nothing for an instance without state.
  void save(Packer& out) const;
  void restore(Unpacker& in);

 private:
  Component component_;
  OwnedValue settings_;
  void* self_ = nullptr;
};

}  // namespace oort::host
