#include "services/coordinator/held_request.h"

#include <random>
#include <string>

#include "gtest/gtest.h"
#include "kiln/worker/v1/worker.pb.h"
#include "services/base/digest.h"
#include "services/base/modules.h"
#include "services/base/wire.h"

namespace kiln {
namespace {

v1::CompileRequest RandomRequest(std::mt19937& random) {
  v1::CompileRequest request;
  for (uint32_t i = random() % 3; i > 0; --i) request.add_link_modules();
  for (v1::Module* module : ModulesOf(request)) {
    const std::string text(random() % 300,
                           static_cast<char>('a' + random() % 26));
    if (random() % 2 == 0) module->set_name(text);
    if (random() % 2 == 0) module->set_data(text);
    if (random() % 3 == 0)
      module->mutable_kiln_ir()->add_functions()->set_name(text);
    if (random() % 4 == 0) module->mutable_digest()->set_hash(text);
  }
  request.add_architectures("sm_90");
  request.set_no_cache(random() % 2 == 0);
  return request;
}

// Two messages in a row are one, in which the fields of the second win or
// merge.
TEST(HeldRequestTest, ReadsWhatProtobufReads) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 500; ++round) {
    std::string bytes = RandomRequest(random).SerializeAsString();
    if (round % 2 == 0) bytes += RandomRequest(random).SerializeAsString();
    v1::CompileRequest expected;
    ASSERT_TRUE(expected.ParseFromString(bytes));
    const HeldRequest held = HeldRequest::Parse(CordOf(bytes)).value();
    worker::v1::Order order;
    ASSERT_TRUE(order.ParseFromString(std::string(held.modules)));
    int next = 0;
    size_t missing = 0;
    for (v1::Module* module : ModulesOf(expected)) {
      missing += module->has_digest() ? 1 : 0;
      if (!module->has_data() && !module->has_kiln_ir()) continue;
      const worker::v1::PackedModule& packed = order.modules(next++);
      EXPECT_EQ(packed.data(), module->data());
      EXPECT_EQ(packed.kiln_ir(), module->kiln_ir().SerializeAsString());
      const v1::Digest digest = DigestOf(*module);
      *module->mutable_digest() = digest;
    }
    EXPECT_EQ(next, order.modules_size());
    EXPECT_EQ(held.missing.size(), missing);
    ASSERT_EQ(held.head.DebugString(), expected.DebugString());
  }
}

TEST(HeldRequestTest, RefusesWhatIsCutOff) {
  v1::CompileRequest request;
  request.mutable_module()->set_data(std::string(200, 'x'));
  const std::string bytes = request.SerializeAsString();
  for (size_t size = 1; size < bytes.size(); ++size)
    EXPECT_FALSE(HeldRequest::Parse(CordOf(bytes.substr(0, size))).ok())
        << size;
}

TEST(HeldRequestTest, RefusesAFloodOfFields) {
  v1::CompileRequest request;
  for (int i = 0; i < 1 << 16; ++i) request.add_link_modules();
  EXPECT_TRUE(HeldRequest::Parse(CordOf(request.SerializeAsString())).ok());
  request.add_link_modules();
  EXPECT_FALSE(HeldRequest::Parse(CordOf(request.SerializeAsString())).ok());
}

TEST(HeldRequestTest, RefusesAFloodOfValues) {
  v1::CompileRequest request;
  request.mutable_outputs()->Resize(200'000, v1::ARTIFACT_KIND_BINARY);
  EXPECT_FALSE(HeldRequest::Parse(CordOf(request.SerializeAsString())).ok());
}

}  // namespace
}  // namespace kiln
