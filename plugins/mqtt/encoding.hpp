#pragma once

#include <string>
#include <string_view>

namespace mqtt {

/// Throws if the text is not base64.
std::string from_base64(std::string_view text);

/// Hex digits of a hash of the text, the same in every process.
std::string fingerprint(std::string_view text, size_t digits);

}  // namespace mqtt
