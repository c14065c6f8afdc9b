#include "targets/nvptx/ptx_text.h"

#include <algorithm>

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace kiln::nvptx {
namespace {

bool IsInWord(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '$' || c == '%' || c == '.';
}

// Takes a word, a string or one other character. Empty at the end.
llvm::StringRef TakeToken(llvm::StringRef& text) {
  for (text = text.ltrim(); text.starts_with("/"); text = text.ltrim()) {
    if (text.consume_front("//")) {
      text = text.split('\n').second;
    } else if (text.consume_front("/*")) {
      text = text.split("*/").second;
    } else {
      break;
    }
  }
  const size_t size = text.starts_with("\"") ? text.find_first_of("\"\n", 1) + 1
                                             : text.take_while(IsInWord).size();
  const llvm::StringRef token = text.take_front(std::max<size_t>(size, 1));
  text = text.drop_front(token.size());
  return token;
}

// Takes all up to the `close` that matches an `open` already taken.
void TakeGroup(llvm::StringRef& text, llvm::StringRef open,
               llvm::StringRef close,
               llvm::function_ref<void(llvm::StringRef)> visit = nullptr) {
  for (size_t depth = 1; depth != 0 && !text.empty();) {
    const llvm::StringRef token = TakeToken(text);
    if (token == open) ++depth;
    if (token == close) --depth;
    if (visit) visit(token);
  }
}

}  // namespace

std::string_view TargetOfPtx(std::string_view ptx) {
  llvm::StringRef rest = ptx;
  if (TakeToken(rest) != ".version") return "";
  TakeToken(rest);
  return TakeToken(rest) == ".target" ? TakeToken(rest) : "";
}

bool IsPtx(std::string_view text) {
  llvm::StringRef rest = text;
  const llvm::StringRef first = TakeToken(rest);
  return first == ".version" || first == ".target";
}

PtxFunctions ReadPtxFunctions(std::string_view ptx) {
  PtxFunctions found;
  // A function is declared before it is used.
  llvm::StringMap<llvm::SmallSetVector<llvm::StringRef, 4>> uses;
  llvm::StringRef keyword, name;
  for (llvm::StringRef rest = ptx; !rest.empty();) {
    const llvm::StringRef token = TakeToken(rest);
    if (token == ".entry" || token == ".func") {
      keyword = token;
      name = "";
    } else if (token == "(") {
      TakeGroup(rest, "(", ")");
    } else if (token == "{") {
      TakeGroup(rest, "{", "}", [&](llvm::StringRef word) {
        if (!name.empty() && uses.contains(word)) uses[name].insert(word);
      });
      if (keyword == ".entry") found.kernels.push_back(name.str());
      keyword = name = "";
    } else if (!keyword.empty() && name.empty() && !token.starts_with(".")) {
      name = token;
      uses[name];
    } else if (token == "=" || token == ".section") {
      // Their braces are not the body of a function that was only declared.
      keyword = name = "";
    }
  }
  for (const std::string& kernel : found.kernels) {
    llvm::SmallSetVector<llvm::StringRef, 4> reached;
    reached.insert(kernel);
    for (size_t i = 0; i < reached.size(); ++i)
      reached.insert_range(uses[reached[i]]);
    found.callees[kernel] = {reached.begin(), reached.end()};
  }
  return found;
}

}  // namespace kiln::nvptx
