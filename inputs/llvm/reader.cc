#include "inputs/llvm/reader.h"

#include <optional>
#include <string>
#include <utility>

#include "core/llvm_options.h"
#include "core/text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/LLLexer.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/AutoUpgrade.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"

namespace kiln::llvm_input {
namespace {

using ModuleOr = absl::StatusOr<std::unique_ptr<llvm::Module>>;

// In place of the source's name, which must not reach the artifacts.
constexpr llvm::StringLiteral kBufferName = "module";

// The number that the first group of `pattern` matches in `text`, or 0.
int MatchNumber(llvm::StringRef pattern, llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> groups;
  int number = 0;
  if (llvm::Regex(pattern).match(text, &groups)) {
    llvm::to_integer(groups[1], number);
  }
  return number;
}

// LLVM's text format changes with each release, and a file does not state its
// version. These are the traces that one leaves.
std::string VersionAdvice(llvm::StringRef text, llvm::StringRef faulty_line) {
  const int producer =
      MatchNumber(R"("[^"]*[a-zM] version ([0-9]+)\.[0-9]+\.[0-9])", text);
  if (producer > LLVM_VERSION_MAJOR) {
    return Format(
        "\nthe text was written by LLVM {0}, which is newer than Kiln's LLVM "
        "{1}; produce it with LLVM {1} or older",
        producer, LLVM_VERSION_MAJOR);
  }
  const bool typed_pointers =
      llvm::Regex(R"((i[0-9]+|float|double|half|addrspace\([0-9]+\))\*)")
          .match(faulty_line.split(';').first);
  if (typed_pointers || (producer != 0 && producer < LLVM_VERSION_MAJOR)) {
    return Format(
        "\nthe text seems to come from an LLVM older than {0}; send bitcode "
        "instead (that LLVM's llvm-as makes it), which Kiln reads back to LLVM "
        "7",
        LLVM_VERSION_MAJOR);
  }
  return "";
}

// Each release adds attributes, types and ways to write a number. `rest` starts
// at the fault, and is followed by a NUL.
std::string NewSyntaxAdvice(llvm::StringRef rest, llvm::StringRef message,
                            llvm::LLVMContext& context) {
  const llvm::StringRef word = rest.take_while([](char c) {
    return llvm::isAlnum(c) || llvm::is_contained({'_', '+', '-', '.'}, c);
  });
  if (word.empty()) return "";
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(rest), {});
  llvm::SMDiagnostic ignored;
  if (llvm::LLLexer(rest, sources, ignored, context).Lex() !=
          llvm::lltok::Error &&
      message != "floating point constant invalid for type") {
    return "";
  }
  return Format(
      "\nKiln's LLVM {0} does not take '{1}' here; unless it is a mistake, a "
      "newer LLVM wrote the text: produce it with LLVM {0}",
      LLVM_VERSION_MAJOR, word.take_front(80));
}

absl::Status ReportSyntaxError(const std::string& name, llvm::StringRef text,
                               const llvm::SMDiagnostic& error,
                               llvm::LLVMContext& context,
                               Diagnostics& diagnostics) {
  std::string message = error.getMessage().str();
  const char* at = error.getLoc().getPointer();
  const bool in_text = at >= text.begin() && at < text.end();
  const bool is_llvm =
      llvm::Regex("(^|\n)[ \t]*(define|declare|target|source_filename)[ \t]")
          .match(text);
  if (in_text && !llvm::isPrint(*at) && !llvm::isSpace(*at)) {
    message +=
        Format("; here is a character that is not plain ASCII (byte {0:x2})",
               static_cast<unsigned>(static_cast<uint8_t>(*at)));
  } else if (!is_llvm) {
    message +=
        "; the text does not look like LLVM IR or any other format that Kiln "
        "reads, and "
        "source code needs a name that ends in .cu, .hip or .cl, or -x, "
        "or in a request Module.source";
  }
  const bool in_last_line =
      at >= text.begin() && at <= text.end() &&
      !llvm::StringRef(at, text.end() - at).contains('\n');
  if (in_last_line && (at == text.end() || !text.ends_with("}"))) {
    message += "; the file ends here, so it may have been cut off";
  }
  std::string advice =
      is_llvm ? VersionAdvice(text, error.getLineContents()) : "";
  if (advice.empty() && error.getMessage().contains("no longer supported")) {
    advice = "\nthis is an older LLVM's syntax; send bitcode instead";
  }
  if (advice.empty() && is_llvm && in_text) {
    advice = NewSyntaxAdvice(text.substr(at - text.begin()), error.getMessage(),
                             context);
  }
  return diagnostics.Error(
      codes::kSyntaxError, message + advice,
      {name, static_cast<uint32_t>(std::max(error.getLineNo(), 0)),
       static_cast<uint32_t>(error.getColumnNo() + 1)});
}

// What the name of a withheld intrinsic starts with. It is as long as "llvm",
// so no position changes.
constexpr llvm::StringLiteral kWithheld = "kiln";

std::string Withhold(llvm::StringRef text, llvm::StringRef prefix,
                     llvm::LLVMContext& context) {
  std::string changed = text.str();
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text), {});
  llvm::SMDiagnostic left_to_the_parser;
  llvm::LLLexer lexer(text, sources, left_to_the_parser, context);
  for (auto token = lexer.Lex();
       token != llvm::lltok::Eof && token != llvm::lltok::Error;
       token = lexer.Lex()) {
    const size_t at = lexer.getLoc().getPointer() - text.data();
    const size_t name = text.find_first_not_of("@\"", at);
    if (token == llvm::lltok::GlobalVar &&
        text.substr(name).starts_with(prefix))
      changed.replace(name, kWithheld.size(), kWithheld);
  }
  return changed;
}

// `text` is followed by a NUL.
ModuleOr ReadText(const std::string& name, llvm::StringRef text,
                  llvm::StringRef withheld,
                  llvm::DataLayoutCallbackTy choose_layout,
                  llvm::LLVMContext& context, Diagnostics& diagnostics,
                  llvm::AsmParserContext* positions) {
  std::string changed;
  if (!withheld.empty() && text.contains(withheld))
    text = changed = Withhold(text, withheld, context);
  llvm::SMDiagnostic error;
  std::unique_ptr<llvm::Module> module =
      llvm::parseAssembly({text, kBufferName}, error, context,
                          /*Slots=*/nullptr, choose_layout, positions);
  if (module == nullptr)
    return ReportSyntaxError(name, text, error, context, diagnostics);
  return module;
}

ModuleOr ReadBitcode(const std::string& name, llvm::StringRef bytes,
                     llvm::StringRef withheld,
                     llvm::DataLayoutCallbackFuncTy choose_layout,
                     llvm::LLVMContext& context, Diagnostics& diagnostics) {
  const llvm::MemoryBufferRef buffer(bytes, kBufferName);
  // LLVM would try to read newer bitcode, and might misread it.
  const int producer = MatchNumber(
      "^LLVM([0-9]+)",
      llvm::expectedToOptional(llvm::getBitcodeProducerString(buffer))
          .value_or(""));
  if (producer > LLVM_VERSION_MAJOR) {
    return diagnostics.Error(
        codes::kNewerLlvm,
        Format(
            "the bitcode was written by LLVM {0}, which is newer than Kiln's "
            "LLVM {1}; produce it with LLVM {1} or older",
            producer, LLVM_VERSION_MAJOR),
        {name});
  }
  llvm::ParserCallbacks callbacks(std::move(choose_layout));
  callbacks.ValueType = [withheld](llvm::Value* value, auto&&...) {
    const llvm::StringRef name = value->getName();
    if (!withheld.empty() && llvm::isa<llvm::Function>(value) &&
        name.starts_with(withheld))
      value->setName((kWithheld + name.substr(kWithheld.size())).str());
  };
  llvm::Expected<std::unique_ptr<llvm::Module>> module =
      llvm::parseBitcodeFile(buffer, context, std::move(callbacks));
  if (!module) {
    return diagnostics.Error(
        codes::kInvalidBitcode,
        Format("the bitcode is cut off or damaged ({0} bytes): {1}",
               bytes.size(), llvm::toString(module.takeError())),
        {name});
  }
  return std::move(*module);
}

}  // namespace

bool IsBitcode(std::string_view data) {
  return llvm::identify_magic(data) == llvm::file_magic::bitcode;
}

ModuleOr Read(const InputFile& file, const llvm::DataLayout& default_layout,
              std::string_view withheld, llvm::LLVMContext& context,
              Diagnostics& diagnostics, llvm::AsmParserContext* positions) {
  // That upgrade runs the verifier, and aborts if it fails.
  ScopedLlvmOptions options;
  options.Set("disable-auto-upgrade-debug-info", "true");

  // The layout is needed while reading: it gives the alignments left unstated.
  const auto choose_layout =
      [&](llvm::StringRef triple,
          llvm::StringRef layout) -> std::optional<std::string> {
    if (layout.empty() || layout == llvm::UpgradeDataLayoutString("", triple)) {
      return default_layout.getStringRepresentation();
    }
    return std::nullopt;
  };

  return IsBitcode(file.data())
             ? ReadBitcode(file.name(), file.data(), withheld, choose_layout,
                           context, diagnostics)
             : ReadText(file.name(), file.data(), withheld, choose_layout,
                        context, diagnostics, positions);
}

}  // namespace kiln::llvm_input
