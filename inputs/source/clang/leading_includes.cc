#include "inputs/source/clang/leading_includes.h"

#include "llvm/ADT/StringRef.h"

namespace kiln::source {
namespace {

using llvm::StringRef;

constexpr char kBlanks[] = " \t";

// These functions stop at all that could join two lines, as a backslash or a
// trigraph can. clang reads the rest.
bool IsPlain(StringRef text) {
  return !text.contains('\\') && !text.contains("?\?/");
}

bool TakeLineEnd(StringRef& text) {
  StringRef rest = text.ltrim(kBlanks);
  if (rest.starts_with("//")) {
    const StringRef comment = rest.substr(0, rest.find_first_of("\r\n"));
    if (!IsPlain(comment.rtrim().take_back(3))) return false;
    rest = rest.drop_front(comment.size());
  }
  if (!rest.consume_front("\r\n") && !rest.consume_front("\n") &&
      !rest.consume_front("\r"))
    return false;
  text = rest;
  return true;
}

bool TakeBlockComment(StringRef& text) {
  StringRef rest = text.ltrim(kBlanks);
  if (!rest.consume_front("/*")) return false;
  const size_t end = rest.find("*/");
  if (end == StringRef::npos || rest.take_front(end).contains("*\\") ||
      rest.take_front(end).contains("*?\?/"))
    return false;
  text = rest.drop_front(end + 2);
  return true;
}

// With its quotes or brackets, or empty.
StringRef TakeInclude(StringRef& text) {
  StringRef rest = text.ltrim(kBlanks);
  if (!rest.consume_front("#")) return {};
  rest = rest.ltrim(kBlanks);
  if (!rest.consume_front("include")) return {};
  rest = rest.ltrim(kBlanks);
  if (!rest.starts_with("<") && !rest.starts_with("\"")) return {};
  const char* const ends = rest.front() == '<' ? ">\r\n" : "\"\r\n";
  const size_t end = rest.find_first_of(ends, 1);
  if (end == StringRef::npos || rest[end] != *ends) return {};
  const StringRef name = rest.take_front(end + 1);
  rest = rest.drop_front(name.size());
  TakeBlockComment(rest);
  if (!IsPlain(name) || !TakeLineEnd(rest)) return {};
  text = rest;
  return name;
}

}  // namespace

LeadingIncludes FindLeadingIncludes(const std::string& source) {
  LeadingIncludes includes;
  StringRef rest = source;
  rest.consume_front("\xEF\xBB\xBF");
  for (;;) {
    if (TakeLineEnd(rest) || TakeBlockComment(rest)) continue;
    const StringRef name = TakeInclude(rest);
    if (name.empty()) return includes;
    includes.text += "#include " + name.str() + "\n";
    includes.end = source.size() - rest.size();
  }
}

}  // namespace kiln::source
