#include "targets/nvptx/assembler_log.h"

#include "llvm/ADT/StringExtras.h"

namespace kiln::nvptx {
namespace {

// The number before `unit`, as in "Used 24 registers, 256 bytes smem".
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
  Entry* entry = nullptr;
  llvm::StringRef function;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    if (const auto stack = NumberBefore(line, " bytes stack frame")) {
      const Frame frame{*stack,
                        NumberBefore(line, " bytes spill stores").value_or(0),
                        NumberBefore(line, " bytes spill loads").value_or(0)};
      log.frames[function] = frame;
      if (entry != nullptr) entry->frames[function] = frame;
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
      entry = &log.entries[body.split('\'').first];
    } else if (body.consume_front("Function properties for ")) {
      function = body;
    } else if (body.starts_with("Used ") && entry != nullptr) {
      entry->registers = NumberBefore(body, " registers");
      entry->shared_bytes = NumberBefore(body, " bytes smem").value_or(0);
      entry->cumulative_stack_bytes =
          NumberBefore(body, " bytes cumulative stack").value_or(0);
    }
  }
  return log;
}

}  // namespace kiln::nvptx
