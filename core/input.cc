#include "core/input.h"

#include <algorithm>

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace kiln {

InputFile::InputFile(const v1::Module& module) : module_(&module) {
  // Windows PowerShell redirects output as UTF-16.
  const llvm::ArrayRef<char> bytes(module.data().data(), module.data().size());
  if (std::string text; llvm::hasUTF16ByteOrderMark(bytes) &&
                        llvm::convertUTF16ToUTF8String(bytes, text))
    converted_ = std::move(text);
  // Old editors end a line with a carriage return alone. Every binary format
  // has other control characters.
  const llvm::StringRef text = data();
  if (text.contains('\r') && !text.contains('\n') &&
      llvm::all_of(text, [](unsigned char each) {
        return each >= ' ' || llvm::isSpace(static_cast<char>(each));
      })) {
    converted_ = text.str();
    std::ranges::replace(*converted_, '\r', '\n');
  }
}

std::string_view InputFile::data() const {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  const std::string_view bytes = converted_ ? *converted_ : module_->data();
  return bytes.substr(bytes.starts_with(kMark) ? kMark.size() : 0);
}

}  // namespace kiln
