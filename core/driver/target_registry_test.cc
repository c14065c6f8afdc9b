#include "core/driver/target_registry.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace kiln {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

std::string LoadError(const std::string& path) {
  return std::string(TargetRegistry().Load(path, {}).message());
}

TEST(TargetRegistryTest, RefusesAnotherInterfaceVersion) {
  EXPECT_THAT(LoadError("core/driver/other_interface.so"),
              AllOf(HasSubstr("other_interface.so"),
                    HasSubstr("plugin interface 9999")));
}

TEST(TargetRegistryTest, RefusesAnotherLlvm) {
  EXPECT_THAT(LoadError("core/driver/other_llvm.so"),
              HasSubstr("built with LLVM 19.1.7"));
}

TEST(TargetRegistryTest, RefusesWhatIsNoPlugin) {
  EXPECT_THAT(LoadError("core/missing.so"), HasSubstr("No such file"));
}

TEST(TargetRegistryTest, LoadsAPluginOnce) {
  TargetRegistry registry;
  const std::string path = "dist/lib/kiln/plugins/amdgpu.so";
  ASSERT_EQ(registry.Load(path, {}), absl::OkStatus());
  EXPECT_THAT(std::string(registry.Load(path, {}).message()),
              HasSubstr("'amdgpu' is loaded already"));
  EXPECT_EQ(registry.targets().size(), 1U);
}

TEST(TargetRegistryTest, FingerprintCoversThePlugins) {
  TargetRegistry registry;
  ASSERT_EQ(registry.Load("dist/lib/kiln/plugins/amdgpu.so", {}),
            absl::OkStatus());
  const InputRegistry inputs({});
  const worker::v1::Offer one = registry.Describe(inputs).value();
  const std::string whole = one.listing().toolchain().fingerprint();
  EXPECT_EQ(registry.Describe(inputs)->listing().toolchain().fingerprint(),
            whole);
  ASSERT_EQ(registry.Load("dist/lib/kiln/plugins/nvptx.so", {}),
            absl::OkStatus());
  const worker::v1::Offer two = registry.Describe(inputs).value();
  EXPECT_NE(two.listing().toolchain().fingerprint(), whole);
  EXPECT_EQ(two.fingerprints().at("amdgpu"), one.fingerprints().at("amdgpu"));
  EXPECT_NE(two.fingerprints().at("nvptx"), two.fingerprints().at("amdgpu"));
}

}  // namespace
}  // namespace kiln
