#include "targets/nvptx/ptx_lines.h"

#include "core/text.h"
#include "llvm/ADT/StringExtras.h"

namespace kiln::nvptx {

PtxLine FindPtxLine(std::string_view ptx, uint32_t number) {
  PtxLine found;
  Place& place = found.place;
  unsigned file = 0;
  for (llvm::StringRef line : llvm::split(ptx, '\n')) {
    if (line.contains(".entry ") || line.contains(".func ")) {
      place = {.function = line.rsplit('(').first.rsplit(' ').second.str()};
    } else if (line == "}") {
      place = {};
    }
    line = line.trim();
    if (--number == 0) {
      found.text = line;
      break;
    }
    // .loc FILE LINE COLUMN
    if (!line.consume_front(".loc\t")) continue;
    for (unsigned* field : {&file, &place.line, &place.column}) {
      line = line.ltrim();
      line.consumeInteger(10, *field);
    }
  }
  // .file FILE "PATH"
  place.file = llvm::StringRef(ptx)
                   .split(Format(".file\t{0} \"", file))
                   .second.split('"')
                   .first;
  place.lacks_position = place.line == 0 && !place.function.empty();
  return found;
}

}  // namespace kiln::nvptx
