#include "tests/interpreter/ptx/parser.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "tests/interpreter/ptx/error.h"
#include "tests/interpreter/ptx/forms.h"
#include "tests/interpreter/ptx/instruction_parser.h"
#include "tests/interpreter/ptx/lexer.h"
#include "tests/interpreter/ptx/order.h"
#include "tests/interpreter/ptx/scopes.h"
#include "tests/interpreter/ptx/variable_parser.h"

namespace kiln::interpreter::ptx {
namespace {

using Kind = Operand::Kind;

class Parser {
 public:
  explicit Parser(absl::string_view text) : lexer_(text) {
    if (absl::StrContains(text, "atom.")) module_.unit_bytes = 4;
  }

  Module Parse() && try {
    while (!lexer_.Peek().empty()) {
      if (!SkipAnnotation()) ParseTopLevel();
    }
    variables_.Finish();
    for (Function& function : module_.functions) {
      if (module_.sees_convergence && !function.code.empty()) {
        RankInstructions(function);
      }
    }
    return std::move(module_);
  } catch (const absl::Status& error) {
    Rethrow(error, ", near line ", lexer_.LineNumber());
  }

 private:
  // Skips a directive that declares nothing.
  bool SkipAnnotation() {
    if (lexer_.Peek() == ".loc" || lexer_.Peek() == ".file") {
      lexer_.SkipLine();
    } else if (lexer_.Accept(".version")) {
      lexer_.Take();
    } else if (lexer_.Accept(".target")) {
      do {
        lexer_.Take();
      } while (lexer_.Accept(","));
    } else if (lexer_.Accept(".section")) {
      lexer_.SkipPast("}");
    } else if (lexer_.Accept(".pragma")) {
      absl::string_view text = lexer_.Take();
      if (absl::ConsumePrefix(&text, "\"used_bytes_mask")) {
        Lexer mask(text);
        used_bytes_ = ParseInteger(mask);
      }
      lexer_.SkipPast(";");
    } else {
      return false;
    }
    return true;
  }

  void ParseTopLevel() {
    if (lexer_.Accept(".address_size")) return lexer_.Expect("64");
    if (lexer_.Accept(".alias")) return ParseAlias();
    const bool is_extern = lexer_.Accept(".extern");
    const bool is_weak = lexer_.Accept(".weak");
    if (!lexer_.Accept(".visible")) lexer_.Accept(".common");
    if (lexer_.Peek() == ".entry" || lexer_.Peek() == ".func") {
      ParseFunction(is_weak);
    } else {
      variables_.ParseStatement(is_extern);
    }
  }

  void ParseAlias() {
    const Operand alias = ParseOperand(lexer_, scopes_);
    lexer_.Expect(",");
    const Operand target = ParseOperand(lexer_, scopes_);
    lexer_.Expect(";");
    if (alias.symbol == nullptr || target.symbol == nullptr) {
      Unknown("an alias that is not declared");
    }
    alias.symbol->address = target.symbol->address;
  }

  std::vector<Operand> ParseParameters() {
    std::vector<Operand> parameters;
    if (!lexer_.Accept("(")) return parameters;
    while (!lexer_.Accept(")")) {
      if (!parameters.empty()) lexer_.Expect(",");
      parameters.push_back(variables_.ParseParameter());
    }
    return parameters;
  }

  std::vector<uint32_t> ParseSizes() {
    std::vector<uint32_t> sizes;
    do {
      sizes.push_back(ParseInteger(lexer_));
    } while (lexer_.Accept(","));
    sizes.resize(3, 1);
    return sizes;
  }

  void ParseTuning(Function& function) {
    while (lexer_.AtDot()) {
      if (lexer_.Accept(".maxntid")) {
        function.max_block = ParseSizes();
      } else if (lexer_.Accept(".reqntid")) {
        function.required_block = ParseSizes();
      } else if (lexer_.Accept(".reqnctapercluster")) {
        function.cluster = ParseSizes();
      } else if (lexer_.Accept(".minnctapersm") || lexer_.Accept(".maxnreg") ||
                 lexer_.Accept(".maxclusterrank")) {
        ParseInteger(lexer_);
      } else if (!lexer_.Accept(".explicitcluster") && !SkipAnnotation()) {
        lexer_.Expect(".noreturn");
      }
    }
  }

  // Each declaration is a Function; the name means the one with the body.
  void ParseFunction(bool is_weak) {
    const uint64_t address = kFirstFunction + module_.functions.size();
    Function& function = module_.functions.emplace_back();
    function.is_kernel = lexer_.Take() == ".entry";
    scopes_.Open(function);
    function.results = ParseParameters();
    function.name = lexer_.Take();
    Symbol* symbol = scopes_.Find(function.name).symbol;
    if (symbol == nullptr) {
      symbol = &module_.symbols.emplace_back();
      if (!is_weak) symbol->address = address;
      scopes_.DeclareInModule(function.name,
                              {.kind = Kind::kSymbol, .symbol = symbol});
    }
    function.parameters = ParseParameters();
    ParseTuning(function);
    if (!lexer_.Accept(";")) {
      symbol->address = address;
      ParseBlock(function);
      function.code.push_back({.op = &Decode("ret"), .text = "}"});
    }
    scopes_.Close();
  }

  void ParseBlock(Function& function) {
    lexer_.Expect("{");
    scopes_.Open(function);
    while (!lexer_.Accept("}")) {
      if (SkipAnnotation() || lexer_.Accept(";")) continue;
      if (lexer_.Peek() == "{") {
        ParseBlock(function);
      } else if (lexer_.AtDot()) {
        variables_.ParseStatement(lexer_.Accept(".extern"));
      } else if (lexer_.PeekSecond() == ":") {
        ParseLabel();
      } else {
        function.code.push_back(ParseInstruction(lexer_, scopes_));
        function.code.back().used_bytes = std::exchange(used_bytes_, ~0U);
        module_.sees_convergence |= function.code.back().op->Has("activemask");
      }
    }
    scopes_.Close();
  }

  void ParseLabel() {
    const absl::string_view name = lexer_.Take();
    lexer_.Expect(":");
    if (lexer_.Accept(".callprototype") || lexer_.Accept(".calltargets")) {
      lexer_.SkipPast(";");
      scopes_.Declare(name, {});
    } else if (lexer_.Accept(".branchtargets")) {
      scopes_.Declare(name, ParseList(lexer_, scopes_, ";"));
    } else {
      scopes_.DeclareLabel(name);
    }
  }

  // For the next instruction.
  uint32_t used_bytes_ = ~0U;
  Lexer lexer_;
  Scopes scopes_;
  Module module_;
  VariableParser variables_{lexer_, scopes_, module_};
};

}  // namespace

Module Parse(absl::string_view text) { return Parser(text).Parse(); }

}  // namespace kiln::interpreter::ptx
