#include "template/scanner.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>

#include <utility>

#include "base/text.hpp"

namespace oort::templates {
namespace {

using Type = Token::Type;

constexpr std::string_view blanks = " \t\r\n";
constexpr auto npos = std::string_view::npos;

bool is_name_byte(unsigned char byte) {
  return absl::ascii_isalnum(byte) || byte == '_' || byte >= 0x80;
}

class Scanner {
 public:
  explicit Scanner(const std::shared_ptr<const std::string>& source)
      : source_(source), text_(*source) {}

  std::vector<Token> run() {
    while (at_ < text_.size()) {
      const size_t open = std::min(text_.find("{{", at_), text_.size());
      std::string_view plain = text_.substr(at_, open - at_);
      const bool trims = peek_at(open + 2) == '-' && blanks.find(peek_at(open + 3)) != npos;
      if (trims) plain = plain.substr(0, plain.find_last_not_of(blanks) + 1);
      if (!plain.empty()) tokens_.push_back({Type::text, std::string(plain), at_, true});
      at_ = open + (trims ? 3 : 2);
      if (open < text_.size()) action(open);
    }
    tokens_.push_back({Type::end, "", text_.size(), false});
    return std::move(tokens_);
  }

 private:
  [[nodiscard]] char peek_at(size_t offset) const {
    return offset < text_.size() ? text_[offset] : '\0';
  }
  [[nodiscard]] std::string_view rest() const { return text_.substr(std::min(at_, text_.size())); }
  [[noreturn]] void fail(size_t offset, std::string_view reason) const {
    sql::Place{source_, offset}.fail(reason);
  }

  bool skip_blanks() {
    const size_t before = at_;
    at_ = std::min(text_.find_first_not_of(blanks, at_), text_.size());
    return at_ > before;
  }

  void action(size_t open) {
    skip_blanks();
    const bool is_comment = rest().starts_with("/*");
    if (is_comment) at_ = std::min(text_.find("*/", at_ + 2), text_.size() - 2) + 2;
    for (bool first = true;; first = false) {
      const bool spaced = skip_blanks();
      const size_t start = at_;
      if (const bool trims = spaced && rest().starts_with("-}}");
          trims || rest().starts_with("}}")) {
        at_ += trims ? 3 : 2;
        if (trims) skip_blanks();
        if (!is_comment) tokens_.push_back({Type::close, "}}", start, false});
        return;
      }
      if (at_ == text_.size() || is_comment) fail(open, "this {{ is never closed");
      auto [type, text] = token();
      tokens_.push_back({type, std::move(text), start, !spaced && !first});
    }
  }

  std::string take_while(size_t from, bool (*matches)(unsigned char)) {
    for (++at_; matches(peek_at(at_));) ++at_;
    return std::string(text_.substr(from, at_ - from));
  }

  std::pair<Type, std::string> token() {
    const char first = text_[at_];
    if (first == '"' || first == '`') return {Type::string, string(first)};
    if (absl::ascii_isdigit(first) ||
        (std::string_view("+-.").find(first) != npos && absl::ascii_isdigit(peek_at(at_ + 1)))) {
      return {Type::number, take_while(at_, [](unsigned char byte) {
                return is_name_byte(byte) || byte == '.' || byte == '+';
              })};
    }
    if (first == '.') return {Type::field, take_while(at_ + 1, is_name_byte)};
    if (first == '$') return {Type::variable, take_while(at_, is_name_byte)};
    if (is_name_byte(first)) return {Type::word, take_while(at_, is_name_byte)};
    const size_t length = rest().starts_with(":=") ? 2 : 1;
    if (length == 1 && std::string_view("()|,=").find(first) == npos) {
      fail(at_, first == '-' ? R"(unexpected -; reach a key that has one with index . "a-b")"
                             : "unexpected character");
    }
    return {Type::symbol, std::string(text_.substr(std::exchange(at_, at_ + length), length))};
  }

  std::string string(char quote) {
    const size_t start = at_;
    for (++at_; peek_at(at_) != quote; at_ += quote == '"' && peek_at(at_) == '\\' ? 2 : 1) {
      if (at_ >= text_.size()) fail(start, "this text is never closed");
    }
    std::string content(text_.substr(start + 1, at_++ - start - 1));
    if (quote == '"' && (!absl::CUnescape(std::string(content), &content) || !is_utf8(content)))
      fail(start, "this text has a bad escape");
    return content;
  }

  const std::shared_ptr<const std::string>& source_;
  std::string_view text_;
  size_t at_ = 0;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> scan(const std::shared_ptr<const std::string>& source) {
  return Scanner(source).run();
}

}  // namespace oort::templates
