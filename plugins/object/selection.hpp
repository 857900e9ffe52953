// Some of an object's members, in the object's order. Each key is text, or an array of texts.
#pragma once

#include "oort/arena.hpp"
#include "oort/parameters.hpp"

namespace oort::object {

Value erase(NonEmpty<Members> members, NonEmpty<Value> keys, Arena arena);

/// A key "a.b" picks b within a, and keeps it there.
Value pick(Members members, Rest<Value, 1> keys, Arena arena);

}  // namespace oort::object
