#pragma once

#include <string_view>

namespace mqtt {

/// The place where a loaded library keeps the address of a function that it imports.
class Import {
 public:
  /// `inside` is any address in the library.
  Import(void* inside, std::string_view name);

  /// Has the library call `function` instead, and returns what it called until now. It does nothing
  /// if the library has no such import.
  void* exchange(void* function);

 private:
  void** slot_ = nullptr;
};

}  // namespace mqtt
