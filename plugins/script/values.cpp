#include "values.hpp"

#include <js/Array.h>
#include <js/BigInt.h>
#include <js/Date.h>
#include <js/Object.h>
#include <js/WeakMap.h>
#include <js/experimental/TypedData.h>
#include <jsapi.h>
#include <jsfriendapi.h>

#include <set>

#include "failure.hpp"
#include "oort/results.hpp"

namespace script {
namespace {

using oort::Value;

/// JavaScript's Number.MAX_SAFE_INTEGER.
constexpr int64_t largest_exact = (int64_t{1} << 53U) - 1;

double milliseconds_of(int64_t microseconds) {
  using namespace std::chrono;
  return static_cast<double>(floor<milliseconds>(std::chrono::microseconds(microseconds)).count());
}

JSString* make_string(JSContext* context, std::string_view text) {
  return check(JS_NewStringCopyUTF8N(context, JS::UTF8Chars(text.data(), text.size())));
}

JSObject* make_bytes(JSContext* context, std::string_view bytes) {
  JSObject* array = check(JS_NewUint8Array(context, bytes.size()));
  bool is_shared = false;
  std::ranges::copy(bytes, JS_GetUint8ArrayData(array, &is_shared, JS::AutoCheckCannotGC()));
  return array;
}

template <class Integer>
JS::Value make_bigint(JSContext* context, Integer number) {
  return JS::BigIntValue(check(JS::NumberToBigInt(context, number)));
}

Value read_number(double number) {
  if (std::isinf(number)) throw oort::Error("the result has an infinite number");
  if (std::abs(number) <= largest_exact && std::trunc(number) == number) {
    return Value::integer(static_cast<int64_t>(number), OORT_VALUE_UNDECLARED);
  }
  return oort::to_result(number);
}

/// BigIntFits tells whether it fits, but does not give the number.
Value read_bigint(JS::BigInt* number) {
  if (int64_t unused = 0; JS::BigIntFits(number, &unused)) {
    return Value::integer(JS::ToBigInt64(number), OORT_VALUE_UNDECLARED);
  }
  if (uint64_t unused = 0; JS::BigIntFits(number, &unused)) {
    return Value::unsigned_integer(JS::ToBigUint64(number), OORT_VALUE_UNDECLARED);
  }
  throw oort::Error("the result has a BigInt of more than 64 bits");
}

/// Keys that differed only in lone surrogates have become the same.
void check_distinct(std::span<const oort::Member> members) {
  std::set<std::string_view> mended;
  for (const oort::Member& member : members) {
    if (member.name().find("\uFFFD") == std::string_view::npos) continue;
    if (!mended.insert(member.name()).second) {
      throw oort::Error("the result has keys that are not valid Unicode");
    }
  }
}

}  // namespace

/// Reads one result. It counts bytes, since a value that is small in the script can be vast when
/// its shared parts are written out.
class Values::Reader {
 public:
  Reader(const Values& values, oort::Arena arena)
      : values_(values), context_(values.context_), arena_(arena), room_(values.largest_result_) {}

  Value read(JS::HandleValue value, int depth) {
    if (value.isNumber()) return read_number(value.toNumber());
    if (value.isString()) return Value::string(read_text(value.toString()));
    if (value.isBoolean()) return Value::boolean(value.toBoolean());
    if (value.isNullOrUndefined()) return Value::null();
    if (value.isBigInt()) return read_bigint(value.toBigInt());
    if (!value.isObject()) throw oort::Error("the result has a Symbol, which is not data");
    return read(JS::RootedObject(context_, &value.toObject()), depth + 1);
  }

 private:
  template <class T>
  std::span<T> allocate(size_t count) {
    if (count > room_ / sizeof(T)) throw oort::Error("the result is larger than maxMemory");
    room_ -= count * sizeof(T);
    return arena_.allocate<T>(count);
  }

  /// A lone surrogate becomes U+FFFD.
  std::string_view read_text(JSString* string) {
    JSLinearString* linear = check(JS_EnsureLinearString(context_, string));
    const std::span<char> text = allocate<char>(JS::GetDeflatedUTF8StringLength(linear));
    return {text.data(), JS::DeflateStringToUTF8Buffer(linear, {text.data(), text.size()})};
  }

  Value read(JS::HandleObject object, int depth) {
    js::ESClass kind{};
    check(JS::GetBuiltinClass(context_, object, &kind));
    if (kind == js::ESClass::Date) return values_.read_date(object);
    if (JS_IsUint8Array(object)) return read_bytes(object);
    if (depth > OORT_MAX_NESTING) {
      throw oort::Error("the result is cyclic, or nests deeper than " +
                        std::to_string(OORT_MAX_NESTING));
    }
    if (kind == js::ESClass::Array) return read_array(object, depth);
    if (kind == js::ESClass::Object) return read_object(object, depth);
    throw oort::Error(std::string("the result has a value of the class ") +
                      JS::GetClass(object)->name + ", which is not data");
  }

  Value read_bytes(JSObject* array) {
    const std::span<char> bytes = allocate<char>(JS_GetTypedArrayLength(array));
    bool is_shared = false;
    std::copy_n(JS_GetUint8ArrayData(array, &is_shared, JS::AutoCheckCannotGC()), bytes.size(),
                bytes.begin());
    return Value::bytes({bytes.data(), bytes.size()});
  }

  Value read_array(JS::HandleObject array, int depth) {
    uint32_t length = 0;
    check(JS::GetArrayLength(context_, array, &length));
    const std::span<Value> items = allocate<Value>(length);
    JS::RootedValue item(context_);
    for (uint32_t index = 0; index < length; ++index) {
      check(JS_GetElement(context_, array, index, &item));
      items[index] = read(item, depth);
    }
    return Value::array(items);
  }

  Value read_object(JS::HandleObject object, int depth) {
    JS::RootedIdVector keys(context_);
    check(js::GetPropertyKeys(context_, object, JSITER_OWNONLY, &keys));
    const std::span<oort::Member> members = allocate<oort::Member>(keys.length());
    size_t count = 0;
    JS::RootedValue content(context_);
    JS::RootedId key(context_);
    for (const JS::PropertyKey& each : keys) {
      key = each;
      check(JS_GetPropertyById(context_, object, key, &content));
      if (!content.isUndefined()) members[count++] = {read_key(key), read(content, depth)};
    }
    check_distinct(members.first(count));
    return Value::object(members.first(count));
  }

  std::string_view read_key(JS::HandleId key) {
    return key.isInt() ? arena_.copy(std::to_string(key.toInt())) : read_text(key.toString());
  }

  const Values& values_;
  JSContext* context_;
  oort::Arena arena_;
  size_t room_;
};

Values::Values(JSContext* context, oort::Calendar calendar, size_t largest_result)
    : context_(context),
      calendar_(calendar),
      largest_result_(largest_result),
      exact_times_(context) {}

void Values::renew() { exact_times_ = check(JS::NewWeakMapObject(context_)); }

Value Values::from_script(JS::HandleValue value, oort::Arena arena) const {
  return Reader(*this, arena).read(value, 0);
}

JS::Value Values::to_script(const Value& value) const {
  switch (value.type) {
    case OORT_BOOL:
      return JS::BooleanValue(value.is_true());
    case OORT_INT:
      if (std::abs(value.number()) > largest_exact) return make_bigint(context_, value.as.integer);
      return JS::NumberValue(value.number());
    case OORT_UINT:
      return make_bigint(context_, value.as.large);
    case OORT_FLOAT:
      return JS::NumberValue(JS::CanonicalizeNaN(value.as.real));
    case OORT_TIME:
      return JS::ObjectValue(*make_date(value));
    case OORT_STRING:
      return JS::StringValue(make_string(context_, value.text()));
    case OORT_BYTES:
      return JS::ObjectValue(*make_bytes(context_, value.text()));
    case OORT_ARRAY:
      return JS::ObjectValue(*make_array(value.items()));
    case OORT_OBJECT:
      return JS::ObjectValue(*make_object(value.members()));
    case OORT_ERROR:
      throw oort::Error(std::string(value.text()));
    default:
      return JS::NullValue();
  }
}

// Defining, unlike assigning, runs no setter, such as that of __proto__.

JSObject* Values::make_array(std::span<const Value> items) const {
  const JS::RootedObject array(context_, check(JS::NewArrayObject(context_, items.size())));
  JS::RootedValue item(context_);
  for (uint32_t index = 0; index < items.size(); ++index) {
    item = to_script(items[index]);
    check(JS_DefineElement(context_, array, index, item, JSPROP_ENUMERATE));
  }
  return array;
}

JSObject* Values::make_object(std::span<const oort::Member> members) const {
  const JS::RootedObject object(context_, check(JS_NewPlainObject(context_)));
  JS::RootedString name(context_);
  JS::RootedId key(context_);
  JS::RootedValue content(context_);
  for (const oort::Member& member : members) {
    if (member.content().is_missing()) continue;
    name = make_string(context_, member.name());
    check(JS_StringToId(context_, name, &key));
    content = to_script(member.content());
    check(JS_DefinePropertyById(context_, object, key, content, JSPROP_ENUMERATE));
  }
  return object;
}

JSObject* Values::make_date(const Value& time) const {
  const JS::ClippedTime instant = JS::TimeClip(milliseconds_of(time.as.integer));
  const JS::RootedObject date(context_, check(JS::NewDateObject(context_, instant)));
  const std::array parts{Value::integer(time.as.integer), Value::integer(time.offset_seconds())};
  const JS::RootedValue exact(context_, JS::ObjectValue(*make_array(parts)));
  check(JS::SetWeakMapEntry(context_, exact_times_, date, exact));
  return date;
}

Value Values::read_date(JS::HandleObject date) const {
  double milliseconds = 0;
  check(js::DateGetMsecSinceEpoch(context_, date, &milliseconds));
  JS::RootedValue exact(context_);
  check(JS::GetWeakMapEntry(context_, exact_times_, date, &exact));
  if (exact.isObject()) {
    oort::OwnedArena scratch(sizeof(Value) * 4);
    const std::span<const Value> parts = from_script(exact, scratch).items();
    if (milliseconds_of(parts[0].as.integer) == milliseconds) {
      return Value::time(parts[0].as.integer, static_cast<int32_t>(parts[1].as.integer));
    }
  }
  return calendar_.to_time(Value::real(milliseconds));
}

}  // namespace script
