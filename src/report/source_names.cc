#include "report/source_names.h"

#include <algorithm>
#include <optional>
#include <set>

namespace asctwin::report {
namespace {

// A position among a file's tokens, which may be past either end.
class Cursor {
 public:
  Cursor(const std::vector<Token>& tokens, ptrdiff_t index) : tokens_(&tokens), index_(index) {}

  explicit operator bool() const { return index_ >= 0 && index_ < std::ssize(*tokens_); }
  Cursor operator+(ptrdiff_t steps) const { return {*tokens_, index_ + steps}; }
  Cursor operator-(ptrdiff_t steps) const { return *this + -steps; }
  const Token* operator->() const {
    static const Token kNothing{"", 0};
    return *this ? &(*tokens_)[index_] : &kNothing;
  }
  bool Is(std::string_view text) const { return (*this)->text == text; }
  bool IsOneOf(std::string_view characters) const {
    return (*this)->text.size() == 1 && characters.find((*this)->text[0]) != characters.npos;
  }

  // The next token, or after the bracket that closes this one.
  Cursor Skip() const {
    const size_t kind = IsOneOf(kOpening) ? kOpening.find((*this)->text[0]) : kOpening.npos;
    Cursor next = *this + 1;
    for (int depth = kind != kOpening.npos; next && depth > 0; next = next + 1) {
      depth += next.Is(kOpening.substr(kind, 1)) - next.Is(kClosing.substr(kind, 1));
    }
    return next;
  }

  // The first of these characters that is in no bracket, other than a '<'.
  Cursor Find(std::string_view characters) const {
    Cursor next = *this;
    while (next && !next.IsOneOf(characters)) next = next.Is("<") ? next + 1 : next.Skip();
    return next;
  }

 private:
  static constexpr std::string_view kOpening = "([{<";
  static constexpr std::string_view kClosing = ")]}>";

  const std::vector<Token>* tokens_;
  ptrdiff_t index_;
};

// The x of `x = ub.Alloc<float, 64>()`, from a token on the right.
std::string AssignedVariable(Cursor at) {
  int depth = 0;
  for (; at && depth >= 0 && !at.IsOneOf("=;{}"); at = at - 1) depth += at.Is(")") - at.Is("(");
  return at.Is("=") && depth == 0 && (at - 1)->is_word() ? (at - 1)->text : "";
}

// `pipe.InitBuffer(this->queues[i], ...)`, from its parenthesis.
std::string FirstArgument(Cursor opening) {
  std::string text;
  for (Cursor at = opening + 1; at && !at.IsOneOf(",);"); at = at + 1) text += at->text;
  if (text.find_first_of("(?") != text.npos) return "";
  return text.substr(text.starts_with("this->") ? 6 : 0);
}

// If a buffer is set up at this token: its name, or empty.
std::optional<std::string> BufferMadeBy(Cursor at) {
  const Cursor after = (at + 1).Is("<") ? (at + 1).Skip() : at + 1;
  if (at.Is("InitBuffer") && after.Is("(")) return FirstArgument(after);
  if ((at.Is("Alloc") || at.Is("LocalTensor")) && after.IsOneOf("({")) return AssignedVariable(at);
  Cursor name = after;
  if (at.Is("__ubuf__")) {
    while (name && !(name + 1).IsOneOf("[;=*&,(){")) name = name + 1;
    if (!(name + 1).Is("[")) return std::nullopt;
  } else if (!at.Is("LocalTensor") || !name->is_word() || !(name + 1).IsOneOf("({")) {
    return std::nullopt;
  }
  const bool declares_more = name.Find(",;").Is(",");
  return declares_more ? "" : name->text;
}

// The "add" of "(ops::add<half>)".
std::string_view PlainName(std::string_view kernel) {
  kernel = kernel.substr(0, kernel.find('<'));
  kernel = kernel.substr(0, kernel.find_last_not_of(" )") + 1);
  return kernel.substr(kernel.find_last_of(" (:&") + 1);
}

// Empty if a macro or an #if has a say in which parameter is which.
std::vector<std::string> ParameterNames(Cursor opening) {
  std::vector<std::string> names;
  std::vector<Cursor> words;
  for (Cursor at = opening + 1; at && !at.Is("#"); at = at.Skip()) {
    if (at.Is("=")) at = at.Find(",)");
    if (at.IsOneOf("*&")) words.push_back(at);
    if (at->is_word() && !at->text.starts_with("__") && !at.Is("const")) words.push_back(at);
    if (!at.IsOneOf(",)")) continue;
    names.push_back(words.size() > 1 && words.back()->is_word() ? words.back()->text : "");
    words.clear();
    if (at.Is(")")) return names;
  }
  return {};
}

}  // namespace

const std::vector<Token>& SourceNames::TokensOf(const std::string& file) {
  const auto [entry, is_new] = files_.try_emplace(file);
  if (is_new) entry->second = SourceTokens(file);
  return entry->second;
}

std::string SourceNames::BufferAt(const Place& place) {
  const std::vector<Token>& tokens = TokensOf(place.file);
  Cursor at(tokens,
            std::ranges::lower_bound(tokens, place.line, {}, &Token::line) - tokens.begin());
  // Compilers differ in which line of a long statement they name.
  while (at - 1 && !(at - 1).IsOneOf(";{}")) at = at - 1;
  std::set<std::string> names;
  for (; at && (at->line <= place.line || !(at - 1).IsOneOf(";{}")); at = at + 1) {
    if (const std::optional<std::string> name = BufferMadeBy(at)) names.insert(*name);
  }
  return names.size() == 1 ? *names.begin() : "";
}

std::vector<std::string> SourceNames::ParametersOf(std::string_view kernel, const Place& place) {
  const std::string_view name = PlainName(kernel);
  std::set<std::vector<std::string>> definitions;
  for (Cursor at(TokensOf(place.file), 0); at; at = at + 1) {
    if (!at.Is("__global__")) continue;
    while (at && !at.Is(name) && !at.IsOneOf(";{")) at = at + 1;
    const Cursor opening = (at + 1).Is("<") ? (at + 1).Skip() : at + 1;
    const Cursor body = opening.Find(";{");
    if (!at.Is(name) || !opening.Is("(") || !body.Is("{")) continue;
    if (at->line <= place.line && place.line <= (body.Skip() - 1)->line) {
      return ParameterNames(opening);
    }
    definitions.insert(ParameterNames(opening));
  }
  return definitions.size() == 1 ? *definitions.begin() : std::vector<std::string>();
}

}  // namespace asctwin::report
