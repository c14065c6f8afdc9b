#include "services/cache/key.h"

#include <map>
#include <set>
#include <string>

#include "absl/strings/match.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"
#include "services/testing/variants.h"

namespace kiln {
namespace {

template <typename Message>
Message Parse(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message));
  return message;
}

class KeyTest : public ::testing::Test {
 protected:
  static v1::CompileRequest Request(const std::string& fields = "") {
    return Parse<v1::CompileRequest>("module { data: 'text' } " + fields);
  }

  CacheKey Key(const v1::CompileRequest& request,
               const std::string& architecture = "gfx942") const {
    return CacheKeys(request, offer_).OfResult(architecture).front();
  }

  CacheKey PartKey(const v1::CompileRequest& request,
                   const std::string& architecture = "gfx942") const {
    return CacheKeys(request, offer_).OfPart("part", architecture).front();
  }

  worker::v1::Offer offer_ = Parse<worker::v1::Offer>(R"pb(
    listing {
      targets {
        name: "nvptx"
        architectures { name: "sm_90" }
        architectures { name: "sm_90a" }
      }
      targets {
        name: "amdgpu"
        architectures { name: "gfx942" }
      }
      toolchain { fingerprint: "whole" }
    }
    fingerprints { key: "nvptx" value: "one" }
    fingerprints { key: "amdgpu" value: "one" }
  )pb");
};

TEST_F(KeyTest, EveryFieldCountsUnlessItIsListedHere) {
  const std::set<std::string> same = {
      // They do not change a result.
      "module.name", "architectures", "required_fingerprint", "no_cache",
      // They are the defaults.
      "options.debug_info=DEBUG_INFO_NONE", "options.split=SPLIT_AUTO",
      "options.amdgpu.printf_kind=PRINTF_KIND_HOSTCALL",
      "outputs=ARTIFACT_KIND_BINARY"};
  auto variants = VariantsOf(Request());
  for (const std::string& name : same) ASSERT_TRUE(variants.contains(name));
  // The same as "options.relocatable".
  variants.erase("outputs=ARTIFACT_KIND_OBJECT");
  std::map<CacheKey, std::string> seen;
  for (const auto& [name, variant] : variants) {
    SCOPED_TRACE(name);
    const char* chip =
        absl::StartsWith(name, "options.nvptx.") ? "sm_90" : "gfx942";
    const bool is_same = same.contains(name);
    EXPECT_EQ(Key(variant, chip) == Key(Request(), chip), is_same);
    // A part holds all that it needs of the modules.
    const bool is_module = absl::StartsWith(name, "module.") ||
                           absl::StartsWith(name, "link_modules.");
    EXPECT_EQ(PartKey(variant, chip) == PartKey(Request(), chip),
              is_same || is_module);
    if (is_same) continue;
    EXPECT_EQ(seen.emplace(Key(variant, chip), name).first->second, name);
  }
}

TEST_F(KeyTest, OtherVendorsOptionsDoNotCount) {
  EXPECT_EQ(Key(Request("options { nvptx { assembler: 'old' } }")),
            Key(Request()));
  EXPECT_EQ(Key(Request("options { amdgpu { wave_size: 64 } }"), "sm_90"),
            Key(Request(), "sm_90"));
}

TEST_F(KeyTest, SpellingsOfOneRequestShareAKey) {
  EXPECT_EQ(Key(Request("options { nvptx {} amdgpu {} }")), Key(Request()));
  EXPECT_EQ(Key(Request("options { optimization_level: 3 }")), Key(Request()));
  EXPECT_EQ(Key(Request("outputs: [1, 3]")),
            Key(Request("outputs: [3, 1, 3]")));
  EXPECT_EQ(Key(Request("outputs: ARTIFACT_KIND_OBJECT")),
            Key(Request("options { relocatable: true }")));
  EXPECT_EQ(Key(Request("options { fast_math: true }")),
            Key(Request("options { fast_math: true flush_to_zero: true }")));
  EXPECT_EQ(Key(Request(), "GFX942:xnack+:sramecc-"),
            Key(Request(), "gfx942:sramecc-:xnack+"));
}

TEST_F(KeyTest, DigestStandsForTheContent) {
  for (const v1::CompileRequest& request :
       {Request(), Parse<v1::CompileRequest>(
                       "module { kiln_ir { functions { name: 'k' } } }")}) {
    v1::CompileRequest abridged;
    *abridged.mutable_module()->mutable_digest() = DigestOf(request.module());
    EXPECT_EQ(Key(abridged), Key(request));
  }
}

TEST_F(KeyTest, OrderAndBoundariesOfModulesCount) {
  const auto linking = [&](const std::string& modules) {
    return Key(Request("link_modules: [" + modules + "]"));
  };
  const CacheKey key = linking("{ data: 'a' }, { data: 'b' }");
  EXPECT_NE(key, linking("{ data: 'b' }, { data: 'a' }"));
  EXPECT_NE(key, linking("{ data: 'ab' }, { data: '' }"));
}

TEST_F(KeyTest, ArchitectureAndToolchainCount) {
  std::set<CacheKey> keys;
  for (const char* fingerprint : {"one", "two"}) {
    for (auto& [target, own] : *offer_.mutable_fingerprints())
      own = fingerprint;
    for (const char* chip : {"sm_90", "sm_90a", "gfx942", "gfx942:xnack+"}) {
      EXPECT_TRUE(keys.insert(Key(Request(), chip)).second);
      EXPECT_TRUE(keys.insert(PartKey(Request(), chip)).second);
    }
  }
}

TEST_F(KeyTest, OnlyContainersDependOnOtherTargets) {
  const CacheKey result = Key(Request());
  const KeyList container = CacheKeys({}, offer_).OfContainer({});
  (*offer_.mutable_fingerprints())["nvptx"] = "two";
  offer_.mutable_listing()->mutable_toolchain()->set_fingerprint("new");
  EXPECT_EQ(Key(Request()), result);
  EXPECT_NE(CacheKeys({}, offer_).OfContainer({}), container);
}

}  // namespace
}  // namespace kiln
