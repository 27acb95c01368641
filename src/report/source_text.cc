#include "report/source_text.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string_view>

namespace asctwin::report {
namespace {

// With every line ending in LF. Compilers also end one at CRLF and at a lone CR.
std::string ReadSource(const std::string& path) {
  // A source that came through a pipe has been read already.
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return "";
  std::ostringstream stream;
  stream << std::ifstream(path).rdbuf();
  const std::string bytes = stream.str();
  constexpr std::string_view kByteOrderMark = "\uFEFF";
  std::string text;
  for (size_t at = bytes.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0; at < bytes.size();
       ++at) {
    if (bytes[at] == '\r' && bytes[at + 1] == '\n') continue;
    text += bytes[at] == '\r' ? '\n' : bytes[at];
  }
  return text;
}

bool IsWordByte(unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_' || byte > 127; }

// Of the token, comment or space that `text` starts with.
size_t PieceLength(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  size_t end = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (end < text.size() && text[end] != text[0] && text[end] != '\n') {
      end += text[end] == '\\' ? 2 : 1;
    }
    return std::min(end + 1, text.size());
  }
  const bool is_number = text[0] >= '0' && text[0] <= '9';  // It may have separators, as in 4'096.
  while (IsWordByte(text[0]) && end < text.size() &&
         (IsWordByte(text[end]) || (is_number && text[end] == '\''))) {
    ++end;
  }
  return end;
}

}  // namespace

std::string SourceLine(const Place& place) {
  std::istringstream lines(ReadSource(place.file));
  std::string text;
  for (int line = 0; line < place.line; ++line) {
    if (!std::getline(lines, text)) return "";
  }
  return text;
}

bool Token::is_word() const { return !text.empty() && IsWordByte(text[0]); }

std::vector<Token> SourceTokens(const std::string& file) {
  const std::string source = ReadSource(file);
  std::vector<Token> tokens;
  int line = 1;
  for (std::string_view rest = source; !rest.empty();) {
    const std::string_view piece = rest.substr(0, PieceLength(rest));
    const bool is_comment = piece.starts_with("//") || piece.starts_with("/*");
    if (!is_comment && static_cast<unsigned char>(piece[0]) > ' ') {
      tokens.push_back({std::string(piece), line});
    }
    line += std::ranges::count(piece, '\n');
    rest.remove_prefix(piece.size());
  }
  return tokens;
}

}  // namespace asctwin::report
