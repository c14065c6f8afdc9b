// Holds the reader against protobuf's, on documents from a fixed seed.

#include "inputs/kiln_ir/json_reader.h"

#include <algorithm>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "google/protobuf/util/json_util.h"
#include "gtest/gtest.h"
#include "llvm/Support/JSON.h"

namespace kiln::ir {
namespace {

namespace pb = google::protobuf;
using Field = pb::FieldDescriptor;
using Tokens = std::vector<std::string>;

// Each list has its values between spaces.
constexpr char kUnsigned[] = R"(0 7 "7" 1.0 1e3 25E+1 100e-2 4294967295)";
constexpr char kWide[] =
    R"(0 "1" 1e15 1e18 9007199254740993 18446744073709551615 )"
    R"("18446744073709551615")";
constexpr char kSigned[] =
    R"(0 -0 -1 "-1" -2.0 -1e18 9223372036854775807 "-9223372036854775808")";
constexpr char kReals[] =
    R"(0 -0.0 0.1 "0.1" -3 5e-324 1e-400 1.7976931348623157e308 "NaN" )"
    R"("Infinity" "-Infinity")";
constexpr char kStrings[] =
    R"("" "a" "null" "é😁" "\"\\\/\b\f\n\r\t" "\u0000\u00e9" "\ud83d\uDE01")";
constexpr char kBytes[] = R"("" "YQ==" "YQ" "+/+/" "-_-_" "YWI=")";
// What a mutation may put in a token's place, besides the document's own.
constexpr char kStrays[] =
    R"({ } [ ] , : null true "true" -1 1.5 01 1. .5 +1 0x1 1e 1e999 4294967296 )"
    R"(18446744073709551616 1e19 1e20 nan "inf" "\ud83d" "\ude01" "\x" "Y" 'a')";

class Generator {
 public:
  Tokens Document() {
    tokens_.clear();
    Message(*v1::IrModule::descriptor(), 0);
    return tokens_;
  }

  std::string Spell(const Tokens& tokens) {
    return absl::StrJoin(tokens, Pick({" ", "\n", "\t", "\r\n", ""}));
  }

  std::string Mutant() {
    Tokens tokens = Document();
    std::string& token = tokens[Below(tokens.size())];
    switch (Below(5)) {
      case 0:
        token.clear();
        break;
      case 1:
        token = Pick(tokens);
        break;
      case 2:
        token[Below(token.size())] = static_cast<char>(Below(256));
        break;
      default:
        token = PickWord(kStrays);
    }
    return Spell(tokens);
  }

 private:
  // The standard's distributions differ between libraries.
  size_t Below(size_t limit) { return random_() % limit; }
  std::string Pick(const Tokens& from) { return from[Below(from.size())]; }
  std::string PickWord(const char* words) {
    return Pick(absl::StrSplit(words, ' '));
  }

  void Close(const char* bracket) {
    if (tokens_.back() == ",") tokens_.pop_back();
    tokens_.emplace_back(bracket);
  }

  void Message(const pb::Descriptor& type, int depth) {
    tokens_.emplace_back("{");
    const int count = type.field_count(), first = Below(count);
    bool has_chosen = false;
    for (int i = 0; i < count && depth < 6; ++i) {
      const Field& field = *type.field((first + i) % count);
      if (Below(count) >= 2) continue;
      if (field.real_containing_oneof() && std::exchange(has_chosen, true))
        continue;
      tokens_.push_back('"' + Pick({field.name(), field.json_name()}) + '"');
      tokens_.emplace_back(":");
      if (Below(16) == 0) {
        tokens_.emplace_back("null");
      } else if (field.is_repeated()) {
        tokens_.emplace_back("[");
        for (size_t left = Below(3); left > 0; --left) {
          Value(field, depth);
          tokens_.emplace_back(",");
        }
        Close("]");
      } else {
        Value(field, depth);
      }
      tokens_.emplace_back(",");
    }
    Close("}");
  }

  void Value(const Field& field, int depth) {
    if (field.message_type() != nullptr)
      return Message(*field.message_type(), depth + 1);
    tokens_.push_back(Scalar(field));
  }

  std::string Scalar(const Field& field) {
    switch (field.cpp_type()) {
      case Field::CPPTYPE_ENUM: {
        const pb::EnumDescriptor& type = *field.enum_type();
        const auto& value = *type.value(Below(type.value_count()));
        return Pick({'"' + value.name() + '"', std::to_string(value.number())});
      }
      case Field::CPPTYPE_BOOL:
        return PickWord("true false");
      case Field::CPPTYPE_UINT32:
        return PickWord(kUnsigned);
      case Field::CPPTYPE_UINT64:
        return PickWord(kWide);
      case Field::CPPTYPE_INT64:
        return PickWord(kSigned);
      case Field::CPPTYPE_DOUBLE:
        return PickWord(kReals);
      default:
        return PickWord(field.type() == Field::TYPE_BYTES ? kBytes : kStrings);
    }
  }

  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure has to recur.
  std::mt19937 random_{1};
  Tokens tokens_;
};

// The module in protobuf's text format, or why there is none.
struct Reading {
  bool ok;
  std::string text;
};

Reading Ours(const std::string& json) {
  v1::IrModule module;
  const std::optional<ReadError> error = ReadJson(json, module);
  return {!error, error ? error->message : module.ShortDebugString()};
}

Reading Protobufs(const std::string& json) {
  v1::IrModule module;
  const auto status = pb::util::JsonStringToMessage(json, &module);
  return {status.ok(),
          status.ok() ? module.ShortDebugString() : status.ToString()};
}

bool IsJson(const std::string& text) {
  return !llvm::errorToBool(llvm::json::parse(text).takeError());
}

bool Mentions(const Reading& reading,
              std::initializer_list<const char*> phrases) {
  return std::ranges::any_of(phrases, [&](const char* phrase) {
    return absl::StrContains(reading.text, phrase);
  });
}

TEST(JsonReaderTest, ReadsSoundDocumentsAsProtobufDoes) {
  Generator generator;
  for (int i = 0; i < 5000; ++i) {
    const std::string json = generator.Spell(generator.Document());
    const Reading ours = Ours(json), theirs = Protobufs(json);
    ASSERT_TRUE(theirs.ok) << json << theirs.text;
    ASSERT_EQ(ours.text, theirs.text) << json;
  }
}

TEST(JsonReaderTest, AgreesWithProtobufOnMutants) {
  Generator generator;
  int accepted = 0, refused = 0;
  for (int i = 0; i < 50000; ++i) {
    const std::string json = generator.Mutant();
    const Reading ours = Ours(json), theirs = Protobufs(json);
    if (ours.ok && theirs.ok) {
      EXPECT_EQ(ours.text, theirs.text) << json;
      ++accepted;
    } else if (ours.ok) {
      // RFC 4648 lets a decoder ignore the spare bits at the end of base64.
      // Released files may also have numbers such as 01, and lone
      // surrogates.
      EXPECT_TRUE(
          Mentions(theirs, {"TYPE_BYTES", "Octal", "surrogate", "code point"}))
          << json << theirs.text;
    } else if (theirs.ok) {
      // Protobuf takes much that is no JSON, and repeated keys, "Y" for true,
      // null in an array, one value for an array, and a tiny fraction for the
      // integer 0.
      EXPECT_TRUE(
          !IsJson(json) ||
          Mentions(ours, {"given twice", "true or false", "found 'null'",
                          "an array for", "found '1e-400'"}))
          << json << ours.text;
    } else {
      ++refused;
    }
  }
  EXPECT_GT(accepted, 1000);
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace kiln::ir
