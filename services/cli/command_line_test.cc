#include "services/cli/command_line.h"

#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace kiln {
namespace {

using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

// The words of `line` have one space between them, so a last space adds an
// empty word.
absl::StatusOr<std::optional<Command>> Parse(const std::string& line) {
  const std::vector<std::string> words = absl::StrSplit(line, ' ');
  std::vector<const char*> argv = {"kiln"};
  for (const std::string& word : words) argv.push_back(word.c_str());
  return ParseCommandLine(static_cast<int>(argv.size()), argv.data());
}

template <typename Flags>
Flags FlagsOf(const std::string& line) {
  return std::get<Flags>(Parse(line).value().value());
}

CompileFlags Compile(const std::string& flags) {
  return FlagsOf<CompileFlags>("compile k.ll --arch sm_90 " + flags);
}

std::string RefusalOf(const std::string& line) {
  const absl::Status status = Parse(line).status();
  EXPECT_TRUE(absl::IsInvalidArgument(status)) << line << ": " << status;
  return std::string(status.message());
}

std::string HelpOf(const std::string& line) {
  ::testing::internal::CaptureStdout();
  const auto command = Parse(line);
  std::string help = ::testing::internal::GetCapturedStdout();
  EXPECT_FALSE(command.value().has_value()) << line;
  return help;
}

class CommandLineTest : public ::testing::Test {
 protected:
  ~CommandLineTest() override {
    for (const char* name : variables_) unsetenv(name);
  }

  // Until the end of the test.
  void Set(const char* name, const char* value) {
    setenv(name, value, 1);
    variables_.push_back(name);
  }

 private:
  std::vector<const char*> variables_;
};

TEST_F(CommandLineTest, EachCommandHasOnlyItsOwnFlags) {
  EXPECT_TRUE(FlagsOf<TargetsFlags>("targets --json").json);
  EXPECT_TRUE(FlagsOf<StatusFlags>("status --json").json);
  EXPECT_TRUE(FlagsOf<CacheStatsFlags>("cache stats --json").json);
  EXPECT_EQ(FlagsOf<CacheClearFlags>("cache clear --server s").endpoint.server,
            "s");
  EXPECT_THAT(RefusalOf("cache clear --json"), HasSubstr("--json"));
  EXPECT_THAT(RefusalOf("targets --arch sm_90"), HasSubstr("--arch"));
  EXPECT_THAT(RefusalOf("replay saved -O0"), HasSubstr("-O0"));
}

TEST_F(CommandLineTest, AMissingOrWrongCommandIsExplained) {
  EXPECT_THAT(RefusalOf("complie k.ll"),
              HasSubstr("'complie' is no command; there are: compile"));
  EXPECT_THAT(RefusalOf("cache"), HasSubstr("see kiln cache --help"));
  const char* const program = "kiln";
  EXPECT_THAT(std::string(ParseCommandLine(1, &program).status().message()),
              HasSubstr("name a command"));
}

TEST_F(CommandLineTest, HelpIsGivenWhateverTheEnvironment) {
  Set("KILN_CACHE_SIZE", "much");
  EXPECT_THAT(HelpOf("--help"), ContainsRegex("compile.*targets"));
  EXPECT_THAT(HelpOf("compile --help"), HasSubstr("--arch"));
  EXPECT_EQ(HelpOf("help compile"), HelpOf("compile --help"));
}

// CLI11 would list them by their addresses, which differ from run to run.
TEST_F(CommandLineTest, HelpRelatesAFlagToAtMostOneOther) {
  EXPECT_THAT(HelpOf("compile --help"),
              Not(ContainsRegex("(Needs|Excludes): --[-a-zA-Z]+ --")));
}

TEST_F(CommandLineTest, CompileTakesTheSpellingsOfOtherCompilers) {
  const auto flags = FlagsOf<CompileFlags>(
      "compile k.cu -arch=sm_90 -std=c++20 -MD -MF k.d -Ia -I b -DX=1");
  EXPECT_THAT(flags.request.architectures(), ElementsAre("sm_90"));
  EXPECT_EQ(flags.frontend.standard, "c++20");
  EXPECT_TRUE(flags.write_dependencies);
  EXPECT_EQ(flags.dependency_file, "k.d");
  EXPECT_THAT(flags.frontend.include_folders, ElementsAre("a", "b"));
  EXPECT_THAT(flags.frontend.macros, ElementsAre("X=1"));
}

TEST_F(CommandLineTest, ArchitecturesAddUpAndOtherwiseTheLastFlagWins) {
  const CompileFlags flags =
      Compile("--arch sm_80,gfx942 -O1 -O2 --ftz --no-ftz -o a -o b");
  EXPECT_THAT(flags.request.architectures(),
              ElementsAre("sm_90", "sm_80", "gfx942"));
  EXPECT_EQ(flags.request.options().optimization_level(), 2u);
  EXPECT_TRUE(flags.request.options().has_flush_to_zero());
  EXPECT_FALSE(flags.request.options().flush_to_zero());
  EXPECT_EQ(flags.result.output, "b");
}

TEST_F(CommandLineTest, TheRequestAsksForWhatIsWrittenOrPacked) {
  EXPECT_THAT(Compile("-v").request.outputs(),
              ElementsAre(v1::ARTIFACT_KIND_BINARY));
  EXPECT_THAT(Compile("--relocatable").request.outputs(),
              ElementsAre(v1::ARTIFACT_KIND_OBJECT));
  EXPECT_THAT(Compile("--emit asm,asm").request.outputs(),
              ElementsAre(v1::ARTIFACT_KIND_ASSEMBLY));
  const CompileFlags packed = Compile("--emit fatbin --with-ptx");
  EXPECT_THAT(packed.emitted_kinds, IsEmpty());
  EXPECT_THAT(packed.containers, ElementsAre(v1::CONTAINER_FATBIN));
  EXPECT_THAT(
      packed.request.outputs(),
      ElementsAre(v1::ARTIFACT_KIND_BINARY, v1::ARTIFACT_KIND_ASSEMBLY));
}

TEST_F(CommandLineTest, CompileNamesWhatIsWrong) {
  EXPECT_THAT(RefusalOf("compile k.ll"), HasSubstr("--arch is required"));
  EXPECT_THAT(RefusalOf("compile --arch sm_90"), HasSubstr("FILE is required"));
  const struct {
    const char* faulty;
    const char* words;
    const char* sound;
  } cases[] = {
      {"-O7", "'7' is not one of", "-O3"},
      {"--emit poem", "'poem'", "--emit asm"},
      {"--div-precision exact", "'exact'", "--div-precision ieee"},
      {"--max-registers many", "'many'", "--max-registers 32"},
      {"--max-nesting 0", "--max-nesting", "--max-nesting 1"},
      {"-j 0", "from 1 to", "-j 1"},
      {"--timeout 0", "positive", "--timeout 0.5"},
      {"-o ", "the path is empty", "-o k"},
      {"--c-header --symbol 2x", "'2x'", "--c-header --symbol x2"},
      {"--c-header --symbol int", "'int'", "--c-header --symbol integer"},
      {"--symbol x", "requires --c-header", "--symbol x --c-header"},
      {"- --link -", "only once", "--link -"},
      {"b.ll --save-request r", "takes one input", "--save-request r"},
      {"--arch sm_80 -MD -MF d", "-MF takes one",
       "--arch sm_80 -MD -MF d --emit fatbin"},
      {"--with-ptx", "needs --emit fatbin", "--with-ptx --emit fatbin"},
      {"--no-sdk --cuda-path c", "--no-sdk excludes", "--cuda-path c"},
      {"--no-sdk --rocm-path r", "--no-sdk excludes", "--no-sdk"},
      {"--json -o -", "both write", "-o -"},
  };
  const std::string start = "compile k.ll --arch sm_90 ";
  for (const auto& [faulty, words, sound] : cases) {
    EXPECT_THAT(RefusalOf(start + faulty), HasSubstr(words));
    EXPECT_EQ(Parse(start + sound).status(), absl::OkStatus());
  }
}

TEST_F(CommandLineTest, ReplayTakesOneRequest) {
  EXPECT_EQ(FlagsOf<ReplayFlags>("replay saved -o -").input, "saved");
  EXPECT_THAT(RefusalOf("replay saved more"), HasSubstr("more"));
  EXPECT_THAT(RefusalOf("replay saved --json -o -"), HasSubstr("both write"));
}

TEST_F(CommandLineTest, InspectTakesFilesAndALaunch) {
  const auto flags =
      FlagsOf<InspectFlags>("inspect a - --block-size 64 --dynamic-shared 0");
  EXPECT_THAT(flags.inputs, ElementsAre("a", "-"));
  EXPECT_EQ(flags.request.threads_per_block(), 64u);
  EXPECT_THAT(RefusalOf("inspect"), HasSubstr("FILE is required"));
  EXPECT_THAT(RefusalOf("inspect a --block-size 0"), HasSubstr("from 1 to"));
  EXPECT_THAT(RefusalOf("inspect a --dynamic-shared -1"),
              HasSubstr("from 0 to"));
  EXPECT_THAT(RefusalOf("inspect - -"), HasSubstr("only once"));
}

TEST_F(CommandLineTest, BuiltinsNeedsAnArchitecture) {
  const auto flags =
      FlagsOf<BuiltinsFlags>("builtins --arch gfx1100 --wave-size 64");
  EXPECT_EQ(flags.request.architecture(), "gfx1100");
  EXPECT_EQ(flags.request.options().amdgpu().wave_size(), 64u);
  EXPECT_THAT(RefusalOf("builtins"), HasSubstr("--arch is required"));
}

TEST_F(CommandLineTest, OnlyNoCacheAndAReplayDoWithoutTheCache) {
  EXPECT_FALSE(Compile("-v").endpoint.cache.disabled);
  EXPECT_TRUE(Compile("--no-cache").endpoint.cache.disabled);
  EXPECT_TRUE(Compile("--no-cache").request.no_cache());
  EXPECT_TRUE(FlagsOf<ReplayFlags>("replay saved").endpoint.cache.disabled);
}

TEST_F(CommandLineTest, FlagsOverrideVariables) {
  Set("KILN_SERVER", "far");
  Set("KILN_TOKEN_FILE", "token");
  Set("KILN_TLS_CA", "ca");
  const CompileFlags flags = Compile("--tls-ca other");
  EXPECT_EQ(flags.endpoint.server, "far");
  EXPECT_EQ(flags.endpoint.client.token_file, "token");
  EXPECT_EQ(flags.endpoint.client.tls_ca, "other");
  EXPECT_EQ(Compile("--server ").endpoint.server, "");
}

TEST_F(CommandLineTest, ASwitchInTheEnvironmentIsNeverIgnored) {
  for (const auto& [value, is_on] :
       {std::pair{"0", false}, {"False", false}, {"1", true}, {"true", true}}) {
    Set("KILN_TLS", value);
    EXPECT_EQ(FlagsOf<TargetsFlags>("targets").endpoint.client.tls, is_on);
  }
  Set("KILN_TLS", "sure");
  EXPECT_THAT(RefusalOf("targets"), HasSubstr("KILN_TLS has to be 1 or 0"));
  Set("KILN_FALLBACK_LOCAL", "2");
  EXPECT_THAT(RefusalOf("targets"), HasSubstr("KILN_FALLBACK_LOCAL has to be"));
}

TEST_F(CommandLineTest, OnlyCompileFallsBack) {
  EXPECT_FALSE(Compile("-v").endpoint.fall_back);
  Set("KILN_FALLBACK_LOCAL", "1");
  EXPECT_TRUE(Compile("-v").endpoint.fall_back);
  EXPECT_FALSE(FlagsOf<TargetsFlags>("targets").endpoint.fall_back);
  EXPECT_FALSE(FlagsOf<ReplayFlags>("replay saved").endpoint.fall_back);
}

TEST_F(CommandLineTest, FlagsThatAServerCannotObeyAreRefused) {
  Set("KILN_CACHE_SIZE", "1G");
  EXPECT_EQ(Compile("--server far").endpoint.server, "far");
  for (const std::string flag :
       {"--plugin", "--ptxas", "--default-assembler", "--job-timeout",
        "--job-memory", "--max-nesting"}) {
    const std::string local = "compile k.ll --arch sm_90 " + flag + " 1";
    EXPECT_EQ(Parse(local).status(), absl::OkStatus());
    EXPECT_THAT(RefusalOf(local + " --server far"),
                HasSubstr(flag + " has no effect"));
    EXPECT_EQ(Parse(local + " --server far --fallback-local").status(),
              absl::OkStatus());
  }
  EXPECT_THAT(RefusalOf("cache stats --server far --cache-dir d"),
              HasSubstr("--cache-dir has no effect"));
}

TEST_F(CommandLineTest, CacheFolderFollowsTheFlagAndThenTheVariables) {
  Set("KILN_CACHE_DIR", "/k");
  Set("XDG_CACHE_HOME", "/x");
  Set("HOME", "/h");
  EXPECT_EQ(Compile("--cache-dir /flag").endpoint.cache.folder, "/flag");
  for (const auto& [variable, folder] : {std::pair{"KILN_CACHE_DIR", "/k"},
                                         {"XDG_CACHE_HOME", "/x/kiln"},
                                         {"HOME", "/h/.cache/kiln"}}) {
    EXPECT_EQ(Compile("-v").endpoint.cache.folder, folder);
    unsetenv(variable);
  }
  EXPECT_EQ(Compile("-v").endpoint.cache.folder, "");
}

TEST_F(CommandLineTest, CacheSizeFollowsTheFlagAndThenTheVariable) {
  Set("KILN_CACHE_SIZE", "1.5GiB");
  EXPECT_EQ(Compile("-v").endpoint.cache.disk_bytes, 3u << 29);
  EXPECT_EQ(Compile("--cache-size 2m").endpoint.cache.disk_bytes, 2u << 20);
  for (const std::string text : {"much", "-1", "nan", "1e30"}) {
    EXPECT_THAT(RefusalOf("cache stats --cache-size=" + text),
                HasSubstr("--cache-size: '" + text + "' is not a size"));
  }
  Set("KILN_CACHE_SIZE", "much");
  EXPECT_THAT(RefusalOf("cache stats"), HasSubstr("KILN_CACHE_SIZE: 'much'"));
}

}  // namespace
}  // namespace kiln
