#include "services/frontend/job.h"

#include <filesystem>
#include <fstream>
#include <string>

#include "gmock/gmock.h"
#include "google/protobuf/text_format.h"
#include "gtest/gtest.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;
using ::testing::EndsWith;
using ::testing::HasSubstr;

class FrontendJobTest : public ::testing::Test {
 protected:
  FrontendJobTest() {
    // Made-up names, since nothing may be decided by a real one.
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(R"(
        targets { triple: 'green-triple' source_dialect: SOURCE_DIALECT_CUDA
                  architectures { name: 'green' } }
        targets { triple: 'red-triple' source_dialect: SOURCE_DIALECT_HIP
                  architectures { name: 'red' wave_sizes: [32, 64] } }
        targets { name: 'plain' triple: 'plain' architectures { name: 'grey' } }
        targets { name: 'old' architectures { name: 'faded' } })",
                                                              &listing_));
  }

  absl::StatusOr<worker::v1::FrontendJob> Job(
      const char* arch, Language language = v1::LANGUAGE_CUDA) const {
    return MakeFrontendJob(path_, language, FindChip(listing_, arch).value(),
                           options_, frontend_);
  }

  static std::string SdkWith(const fs::path& header) {
    const fs::path root = fs::path(::testing::TempDir()) / header.stem();
    fs::create_directories((root / "include" / header).parent_path());
    const std::ofstream empty(root / "include" / header);
    return root;
  }

  v1::ListTargetsResponse listing_;
  v1::CompileOptions options_;
  FrontendOptions frontend_ = {.no_sdk = true};
  std::string path_ = "k.cu";
};

TEST_F(FrontendJobTest, TheTargetSaysHowItsSourceIsRead) {
  EXPECT_EQ(Job("RED:xnack+")->architecture(), "red:xnack+");
  EXPECT_EQ(Job("red")->default_wave_size(), 32);
  EXPECT_THAT(Job("grey").status().ToString(),
              EndsWith("'plain' takes no source code"));
  EXPECT_THAT(Job("faded").status().ToString(), EndsWith("upgrade the server"));
}

TEST_F(FrontendJobTest, OnlyDebugInformationHasTheCheckoutsPlace) {
  path_ = fs::current_path() / "k.cu";
  EXPECT_EQ(Job("green")->file(), "k.cu");
  EXPECT_EQ(Job("green")->current_folder(), ".");
  options_.set_debug_info(v1::DEBUG_INFO_LINES);
  EXPECT_EQ(Job("green")->file(), path_);
  EXPECT_TRUE(Job("green")->current_folder().starts_with('/'));
}

TEST_F(FrontendJobTest, AnotherSystemGetsNoHeadersOfThisOne) {
  frontend_.host_triple = "aarch64-linux-gnu";
  EXPECT_TRUE(Job("green")->system_headers());
  frontend_.host_triple = "x86_64-pc-windows-msvc";
  EXPECT_FALSE(Job("green")->system_headers());
}

TEST_F(FrontendJobTest, ANamedSdkHasToServe) {
  frontend_.no_sdk = false;
  frontend_.cuda_path = SdkWith("cuda_runtime.h");
  frontend_.rocm_path = SdkWith("hip/hip_runtime.h");
  EXPECT_EQ(Job("green")->sdk(), frontend_.cuda_path + "/include");
  EXPECT_EQ(Job("red", v1::LANGUAGE_HIP)->sdk(),
            frontend_.rocm_path + "/include");
  EXPECT_THAT(Job("red").status().ToString(),
              HasSubstr("leave out --rocm-path"));
  frontend_.cuda_path = frontend_.rocm_path;
  EXPECT_THAT(Job("green").status().ToString(),
              EndsWith("no include/cuda_runtime.h"));
}

}  // namespace
}  // namespace kiln
