#include "services/steps/rules.h"

#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "services/steps/entry.h"

namespace kiln::launch {
namespace {

using Words = std::vector<std::string>;

v1::Step StepOf(const std::string& kind, const Words& arguments) {
  v1::Step step;
  step.mutable_tool()->set_kind(kind);
  step.mutable_arguments()->Assign(arguments.begin(), arguments.end());
  return step;
}

bool Takes(const std::string& kind, const Words& arguments) {
  return CheckStep(StepOf(kind, arguments)).ok();
}

TEST(RulesTest, OrdinaryFlagsPass) {
  EXPECT_TRUE(
      Takes("host", {"-c", "-O2", "-fPIC", "-Wall", "-march=x86-64-v3", "-g",
                     "-fdebug-prefix-map=/a=/b", "tmp1.ii", "-o", "tmp2.out"}));
  EXPECT_TRUE(
      Takes("clang",
            {"-cc1", "-DPATH=\"/a\"", "-mllvm", "-amdgpu-early-inline-all=true",
             "-mlink-builtin-bitcode", "tmp3.bc", "-target-feature", "-avx"}));
  EXPECT_TRUE(
      Takes("ptxas", {"--regAllocOptLevel=2", "-Werror", "-dlcm", "cg"}));
}

TEST(RulesTest, NoFlagLoadsCodeOrNamesAnotherFile) {
  for (const char* kind :
       {"host", "clang", "cicc", "cudafe++", "ptxas", "fatbinary", "lld"}) {
    for (const Words& words :
         std::vector<Words>{{"-fplugin=tmp1.so"},
                            {"-fpass-plugin=tmp1.so"},
                            {"-load", "tmp1.so"},
                            {"-Btmp1.x"},
                            {"-B", "."},
                            {"-specs=tmp1.x"},
                            {"--specs", "tmp1.x"},
                            {"@tmp1.x"},
                            {"-wrapper", "sh"},
                            {"-Wa,@tmp1.x"},
                            {"-Xclang", "-load"},
                            {"-mllvm", "-load=tmp1.so"},
                            {"-plugin-opt=-load=tmp1.so"},
                            {"--options-file", "tmp1.x"},
                            {"-optf=tmp1.x"},
                            {"-fprofile-use=x"},
                            {"-include", "/etc/passwd"},
                            {"/etc/passwd"},
                            {"-o", "../tmp1.o"},
                            {"-mlink-builtin-bitcode", "/a.bc"},
                            {"--image3=kind=elf,file=/a"},
                            {"-march=native"},
                            {"-x", "assembler", "-fplugin=x"},
                            {""},
                            {std::string("-O2\0-B", 6)}})
      EXPECT_FALSE(Takes(kind, words)) << kind << " " << words[0];
  }
  EXPECT_FALSE(Takes("/bin/sh", {}));
}

TEST(RulesTest, AValueCannotBecomeAFlag) {
  EXPECT_TRUE(Takes("clang", {"-x", "hip", "-main-file-name", "/a/k.cu"}));
  EXPECT_FALSE(Takes("clang", {"-x", "hip", "-main-file-name", "@tmp1.x"}));
  EXPECT_FALSE(Takes("clang", {"-D", "@tmp1.x"}));
  for (const char* first : {"-o", "-ferror-limit"}) {
    EXPECT_FALSE(Takes("clang", {first, "-main-file-name", "-fplugin=x"}));
    EXPECT_FALSE(Takes("clang", {first, "-main-file-name", "/etc/passwd"}));
    EXPECT_FALSE(
        Takes("clang", {first, "-target-feature", "-load", "tmp1.so"}));
  }
  EXPECT_FALSE(Takes("cicc", {"-o", "--orig_src_file_name", "/etc/passwd"}));
}

TEST(RulesTest, FilesHaveOnlyPlainNames) {
  for (const char* name : {"tmp1.o", "../tmp1.o", "/tmp1.o", "specs", "as"}) {
    v1::Step step = StepOf("ptxas", {});
    step.add_outputs(name);
    EXPECT_EQ(CheckStep(step).ok(), name == std::string("tmp1.o")) << name;
  }
}

TEST(EntryTest, TheKeyTellsArgumentsApartButNotWhetherContentsAreSent) {
  EXPECT_NE(KeyOfStep(StepOf("host", {"-a", "-b"})),
            KeyOfStep(StepOf("host", {"-a-b"})));
  v1::Step step = StepOf("host", {});
  step.add_inputs()->set_hash("one");
  const CacheKey key = KeyOfStep(step);
  step.mutable_inputs(0)->set_content("text");
  EXPECT_EQ(KeyOfStep(step), key);
  EXPECT_NE(KeyOfStep(step, "tenant"), key);
  step.mutable_inputs(0)->set_hash("two");
  EXPECT_NE(KeyOfStep(step), key);
}

}  // namespace
}  // namespace kiln::launch
