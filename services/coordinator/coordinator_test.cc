#include "services/coordinator/coordinator.h"

#include <future>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "google/protobuf/unknown_field_set.h"
#include "gtest/gtest.h"
#include "services/async/wait.h"
#include "services/testing/fixtures.h"

namespace kiln {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::SizeIs;
using worker::v1::Order;

class CoordinatorTest : public ::testing::Test {
 protected:
  void ExpectRefused(const v1::CompileRequest& request,
                     const std::string& cause) {
    const absl::Status status = CompileOn(coordinator_, request).status();
    EXPECT_TRUE(absl::IsInvalidArgument(status)) << status;
    EXPECT_THAT(std::string(status.message()), HasSubstr(cause));
  }

  const std::unique_ptr<Pool> pool_ = StartPool({.max_workers = 2});
  Cache no_cache_;
  const Coordinator coordinator_{*pool_, no_cache_};
  v1::CompileRequest request_ = QuickRequest();
};

TEST_F(CoordinatorTest, ResultsKeepTheirOrderAndFailAlone) {
  request_.add_architectures("gfx0");
  request_.add_architectures("GFX1100");
  const v1::CompileResponse response =
      CompileOn(coordinator_, request_).value();
  ASSERT_THAT(response.results(), SizeIs(3));
  EXPECT_EQ(response.results(0).architecture(), "gfx942");
  EXPECT_EQ(response.results(0).outcome(), v1::OUTCOME_SUCCEEDED);
  EXPECT_EQ(response.results(1).outcome(), v1::OUTCOME_INVALID_OPTIONS);
  EXPECT_EQ(response.results(2).architecture(), "gfx1100");
  EXPECT_EQ(response.results(2).outcome(), v1::OUTCOME_SUCCEEDED);
}

TEST_F(CoordinatorTest, ArchitecturesRunAtOnceAndStopTogether) {
  request_ = EndlessRequest();
  request_.add_architectures("gfx950");
  std::stop_source cancel;
  auto call = std::async(std::launch::async, [&] {
    return CompileOn(coordinator_, request_, {.stop = cancel.get_token()});
  });
  // A second worker starts only for a job that finds the first one busy.
  while (WorkerIds().size() < 2) std::this_thread::yield();
  cancel.request_stop();
  EXPECT_TRUE(absl::IsCancelled(call.get().status()));
  EXPECT_THAT(WorkerIds(), IsEmpty());
}

TEST_F(CoordinatorTest, EmptyModuleIsFaultyInputButAMissingOneIsRefused) {
  request_.mutable_module()->set_data("");
  EXPECT_EQ(CompileOn(coordinator_, request_).value().results(0).outcome(),
            v1::OUTCOME_INVALID_INPUT);
  request_.mutable_module()->clear_data();
  ExpectRefused(request_, "no module");
}

TEST_F(CoordinatorTest, RefusesALinkModuleWithNoContent) {
  request_.add_link_modules()->set_name("library.ll");
  ExpectRefused(request_, "link_modules[0]");
}

TEST_F(CoordinatorTest, RefusesNoArchitecture) {
  request_.clear_architectures();
  ExpectRefused(request_, "no architecture");
}

TEST_F(CoordinatorTest, RefusesUnknownFieldsAtAnyDepth) {
  v1::NvptxOptions* options = request_.mutable_options()->mutable_nvptx();
  options->GetReflection()->MutableUnknownFields(options)->AddVarint(99, 1);
  ExpectRefused(request_, "kiln.v1.NvptxOptions has field number 99");
}

TEST_F(CoordinatorTest, UnknownFieldsOfKilnIrReachTheValidator) {
  v1::Function& function =
      *request_.mutable_module()->mutable_kiln_ir()->add_functions();
  function.set_name("probe");
  function.set_kernel(true);
  v1::Block& block = *function.add_blocks();
  block.set_name("entry");
  v1::Operation* operation = block.add_operations();
  operation->set_op(v1::OP_RETURN);
  EXPECT_EQ(CompileOn(coordinator_, request_).value().results(0).outcome(),
            v1::OUTCOME_SUCCEEDED);

  operation->GetReflection()->MutableUnknownFields(operation)->AddVarint(99, 1);
  const v1::CompileResult result =
      CompileOn(coordinator_, request_).value().results(0);
  ASSERT_EQ(result.outcome(), v1::OUTCOME_INVALID_INPUT);
  EXPECT_EQ(result.diagnostics(0).function(), "probe");
  EXPECT_THAT(result.diagnostics(0).message(), HasSubstr("99"));
}

TEST_F(CoordinatorTest, ListsBuiltinsForAKnownArchitectureOnly) {
  v1::ListBuiltinsRequest request;
  EXPECT_TRUE(absl::IsInvalidArgument(
      Wait(coordinator_.ListBuiltins(request, {})).status()));
  request.set_architecture("gfx943");
  const absl::Status status =
      Wait(coordinator_.ListBuiltins(request, {})).status();
  EXPECT_TRUE(absl::IsInvalidArgument(status)) << status;
  EXPECT_THAT(std::string(status.message()), HasSubstr("did you mean"));
  request.set_architecture("gfx942");
  EXPECT_GT(
      Wait(coordinator_.ListBuiltins(request, {})).value().builtins_size(), 0);
}

TEST_F(CoordinatorTest, RefusesUnknownEnumValues) {
  request_.mutable_options()->set_debug_info(static_cast<v1::DebugInfo>(77));
  ExpectRefused(request_, "debug_info has the value 77");
  request_.clear_options();
  request_.add_outputs(static_cast<v1::ArtifactKind>(78));
  ExpectRefused(request_, "outputs has the value 78");
  request_.set_outputs(0, v1::ARTIFACT_KIND_UNSPECIFIED);
  ExpectRefused(request_, "ARTIFACT_KIND_UNSPECIFIED");
}

TEST_F(CoordinatorTest, RequiredFingerprintMustMatch) {
  const std::string fingerprint =
      Wait(coordinator_.ListTargets({}, {})).value().toolchain().fingerprint();
  ASSERT_FALSE(fingerprint.empty());
  request_.set_required_fingerprint(fingerprint);
  EXPECT_EQ(CompileOn(coordinator_, request_).value().toolchain().fingerprint(),
            fingerprint);

  request_.set_required_fingerprint("another");
  const absl::Status status = CompileOn(coordinator_, request_).status();
  EXPECT_TRUE(absl::IsFailedPrecondition(status)) << status;
  EXPECT_THAT(std::string(status.message()), HasSubstr(fingerprint));
}

class RecordingRunner final : public JobRunner {
 public:
  explicit RecordingRunner(JobRunner& real) : real_(real) {}

  Task<absl::StatusOr<worker::v1::Answer>> Run(
      const Work& work, const CallContext& context) override {
    Order whole = work.order;
    EXPECT_TRUE(whole.MergeFromString(std::string(work.modules)));
    Record(whole);
    return real_.Run(work, context);
  }
  Task<absl::StatusOr<std::shared_ptr<const worker::v1::Offer>>> Targets(
      const CallContext& context) override {
    return real_.Targets(context);
  }
  Task<absl::Status> TakeTurn(const CallContext& context,
                              absl::FunctionRef<absl::Status()> job) override {
    return real_.TakeTurn(context, job);
  }
  absl::Status failure() const override { return real_.failure(); }
  v1::WorkerStatus Status() const override { return real_.Status(); }
  int parallelism() const override { return real_.parallelism(); }

  // Only while no call is in progress.
  const std::vector<Order>& orders() const { return orders_; }

 private:
  void Record(const Order& order) {
    const std::scoped_lock lock(mutex_);
    orders_.push_back(order);
  }

  JobRunner& real_;
  std::mutex mutex_;
  std::vector<Order> orders_;
};

class CutModuleTest : public CoordinatorTest {
 protected:
  static constexpr int kKernels = 24;

  // The first kernel has `assembly`, in line 2.
  v1::CompileResult Compile(const char* assembly) {
    std::string& text = *request_.mutable_module()->mutable_data();
    text = absl::StrCat("define amdgpu_kernel void @first() {\n",
                        "  call void asm sideeffect \"", assembly,
                        "\", \"\"()\n  ret void\n}\n");
    for (int i = 1; i < kKernels; ++i)
      text += QuickRequest(absl::StrCat("k", i)).module().data();
    const Coordinator coordinator(runner_, no_cache_);
    return CompileOn(coordinator, request_).value().results(0);
  }

  void ExpectPartsAndThen(Order::JobCase last, int repeated = 0) const {
    const std::vector<Order>& orders = runner_.orders();
    ASSERT_GE(orders.size(), 3);
    EXPECT_EQ(orders.front().job_case(), Order::kCompile);
    EXPECT_EQ(orders.back().job_case(), last);
    int parts = 0;
    for (size_t i = 1; i + 1 < orders.size(); ++i) {
      EXPECT_EQ(orders[i].job_case(), Order::kParts);
      parts += orders[i].parts().texts_size();
    }
    EXPECT_EQ(parts, kKernels + repeated);
    EXPECT_LT(orders.size(), kKernels) << "small parts go in batches";
  }

  RecordingRunner runner_{*pool_};
};

TEST_F(CutModuleTest, TheJoinIsSentNoModule) {
  ASSERT_EQ(Compile("s_nop 7").outcome(), v1::OUTCOME_SUCCEEDED);
  ExpectPartsAndThen(Order::kJoin);
  EXPECT_THAT(runner_.orders().back().join().code(), SizeIs(kKernels));
  const auto has_ir = HasSubstr("ret void");
  EXPECT_THAT(runner_.orders().front().SerializeAsString(), has_ir);
  EXPECT_THAT(runner_.orders().back().SerializeAsString(), Not(has_ir));
}

TEST_F(CutModuleTest, AFailingPartBringsOneMoreJob) {
  const v1::CompileResult result = Compile("frobnicate");
  ASSERT_EQ(result.outcome(), v1::OUTCOME_INVALID_INPUT);
  EXPECT_EQ(result.diagnostics(0).position().line(), 2U);
  ExpectPartsAndThen(Order::kExplain, /*repeated=*/1);
}

}  // namespace
}  // namespace kiln
