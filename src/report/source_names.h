// The names that the user gave to buffers and to a kernel's parameters. They come from the source,
// since a quick build's debugging information has only lines. Where it is in doubt, there is none.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "report/source_text.h"

namespace asctwin::report {

class SourceNames {
 public:
  // Of the one buffer that this line sets up, or empty.
  std::string BufferAt(const Place& place);

  // Of the definition of `kernel` that `place` is in, or else of the file's only one. `kernel` is
  // spelled as at the launch, such as "ops::add<half>".
  std::vector<std::string> ParametersOf(std::string_view kernel, const Place& place);

 private:
  const std::vector<Token>& TokensOf(const std::string& file);

  std::map<std::string, std::vector<Token>> files_;
};

}  // namespace asctwin::report
