#include "targets/nvptx/assembler_log.h"

#include <optional>

#include "llvm/ADT/StringExtras.h"

namespace kiln::nvptx {
namespace {

// The number before `unit`, as in "8 bytes stack frame, 4 bytes spill stores".
std::optional<uint32_t> NumberBefore(llvm::StringRef line,
                                     llvm::StringRef unit) {
  const size_t end = line.find(unit);
  uint32_t number = 0;
  if (end == llvm::StringRef::npos ||
      !llvm::to_integer(line.take_front(end).rsplit(' ').second, number, 10)) {
    return std::nullopt;
  }
  return number;
}

}  // namespace

// A line is "ptxas info    : TEXT" or "ptxas FILE, line 45; error   : TEXT".
AssemblerLog AssemblerLog::Parse(std::string_view text) {
  AssemblerLog log;
  llvm::StringRef kernel, function;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    if (const auto stores = NumberBefore(line, " bytes spill stores")) {
      const Spills spills{*stores,
                          NumberBefore(line, " bytes spill loads").value_or(0)};
      if (line.contains('\''))
        function = line.split('\'').second.split('\'').first;
      if (!kernel.empty()) log.spills[kernel][function] = spills;
      Spills& most = log.most_spills[function];
      if (spills.store_bytes >= most.store_bytes) most = spills;
      continue;
    }
    auto [head, body] = line.split(": ");
    head = head.rtrim();
    body = body.trim();
    const bool is_error = head.ends_with("error") || head.ends_with("fatal");
    // Advice such as the serialization of wgmma comes as information.
    if (is_error || head.ends_with("warning") ||
        body.contains("Potential Performance Loss")) {
      if (body.starts_with("Ptx assembly aborted")) continue;
      Message message{.is_error = is_error, .text = body.str()};
      llvm::to_integer(head.split(", line ").second.split(';').first,
                       message.line);
      log.messages.push_back(std::move(message));
    } else if (body.consume_front("Compiling entry function '")) {
      kernel = body.split('\'').first;
    } else if (body.consume_front("Function properties for ")) {
      function = body;
    }
  }
  return log;
}

AssemblerLog::Spills AssemblerLog::SpillsOf(llvm::StringRef function,
                                            llvm::StringRef kernel) const {
  const auto own = spills.find(kernel);
  const bool is_known = own != spills.end() && own->second.contains(function);
  return (is_known ? own->second : most_spills).lookup(function);
}

}  // namespace kiln::nvptx
