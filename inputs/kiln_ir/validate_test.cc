#include <string>

#include "core/text.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "inputs/kiln_ir/op_table.h"
#include "inputs/kiln_ir/testing.h"

namespace kiln::ir {
namespace {

using ::testing::HasSubstr;

struct Twins {
  const char* text;
  const char* words;
};

template <size_t kCount>
void ExpectTwins(const std::string& before, const std::string& after,
                 const Twins (&cases)[kCount]) {
  for (const auto& [text, words] : cases) {
    EXPECT_TRUE(
        TwinsDiffer(std::string(before).append(text).append(after), words))
        << text;
  }
}

#define KILN_RETURNS "operations { op: OP_RETURN }"
#define KILN_BODY " blocks { name: 'entry' " KILN_RETURNS " }"

// clang-format off
TEST(ValidateTest, Types) {
  ExpectTwins("structs { name: 's' ", "}", {
      {"«fields @i8¦»", "in struct 's': expected at least one field"},
      {"fields { «scalar: SCALAR_I8¦» }", "expected a type"},
      {"fields { pointer: SPACE_«GLOBAL¦UNSPECIFIED» }", "a pointer's space"},
      {"fields @i«64¦128»x2", "found SCALAR_I128"},
      {"fields @i8x«2¦1»", "2 to 256, found 1"},
      {"fields @i8x«256¦257»", "2 to 256, found 257"},
      {"fields @i«8¦1»x4", "no form in memory"},
      {"fields { array { element @i8 length: «1¦0» } }", "at least 1"},
      {"fields { array { element @i8x3 length: «1073741823¦1073741824» } }", "4 GiB"},
      {"fields { array { element @i64 length: «1¦0x2000000000000001» } }", "4 GiB"},
      {"fields [{ array { element @i8 length: 4294967290 } }, @i«8¦32»]", "4 GiB"},
      {"fields «@generic¦{ struct: 's' }»", "'s' contains itself"},
      {"fields { struct: 't' } } structs { name: 't' fields «@i8¦{ array { element { struct: 's' } length: 1 } }»",
       "in struct 't': struct 's' contains itself"},
      {"fields { struct: '«pair¦pari»' } } structs { name: 'pair' fields @i8", "did you mean 'pair'?"},
      {"fields @i8 } structs { name: '«t¦s»' fields @i8", "the same name"},
      {"fields @i8 } structs { name: '«t¦»' fields @i8", "in struct 2: expected a name"},
  });
}

TEST(ValidateTest, Globals) {
  ExpectTwins("globals { name: 'g' ", "}", {
      {"space: SPACE_«GLOBAL¦PRIVATE» type @i8", "in global 'g': expected the space"},
      {"space: SPACE_GLOBAL type @i8 alignment_bytes: «8¦12»", "power of two"},
      {"space: SPACE_«GLOBAL¦SHARED» type @i8 initializer {}", "cannot have an initializer"},
      {"space: SPACE_«GLOBAL¦SHARED» type @i8 exported: true", "cannot be exported"},
      {"space: SPACE_«SHARED¦GLOBAL» type @i8 dynamic: true", "only shared memory"},
      {"space: SPACE_GLOBAL type @«constant¦private» exported: true", "no private pointer"},
      {"space: SPACE_GLOBAL type @i«8¦1»x2", "no form in memory"},
      {"space: SPACE_GLOBAL type @i8 } functions { name: '«f¦g»'", "already a global named 'g'"},
  });
}

TEST(ValidateTest, Constants) {
  ExpectTwins("functions { name: 'f' } functions { name: 'k' kernel: true" KILN_BODY "}"
              "globals { name: 'tile' space: SPACE_SHARED type @i8 }"
              "globals { name: 'table' space: SPACE_CONSTANT type @i8 }"
              "globals { name: 'g' space: SPACE_GLOBAL type ", "}", {
      {"@i8 initializer { integer: «255¦256» }", "256 does not fit i8"},
      {"@i8 initializer { integer: «-128¦-129» }", "-129 does not fit i8"},
      {"@«i32¦f32» initializer { integer: 1 }", "expected 'real' or 'bits'"},
      {"@f32«¦x2» initializer { real: 1 }", "expected 'list'"},
      {"@f16 initializer { bits: '0x«0¦1»ffff' }", "does not fit f16"},
      {"@i32 initializer { bits: '«0x¦»12' }", "hexadecimal"},
      {"@i32 initializer { bits: '0x«1¦»' }", "hexadecimal"},
      {"@«i64¦global» initializer { bits: '0x1' }", "expected 'symbol'"},
      {"@i8 initializer { undefined: «true¦false» }", "to be true"},
      {"@i16x2 initializer { data: 'abc«d¦»' }", "expected 4 bytes"},
      {"{ array { element @«i8¦i1» length: 1 } } initializer { data: 'a' }", "found 'data'"},
      {"@i8x«2¦3» initializer { list { elements [{}, {}] } }", "expected 3 elements"},
      {"@i8x2 initializer { list { elements [{}, { «integer¦real»: 1 }] } }", "at index 1: expected 'integer'"},
      {"@generic initializer { symbol: '«table¦tabel»' }", "did you mean 'table'?"},
      {"@«constant¦global» initializer { symbol: 'table' }", "in SPACE_CONSTANT"},
      {"@generic initializer { symbol: '«f¦k»' }", "is a kernel"},
      {"@generic initializer { symbol: '«f¦tile»' }", "in shared memory"},
      {"@generic initializer { symbol: '«f¦g»' }", "in a cycle"},
  });
}

TEST(ValidateTest, Functions) {
  ExpectTwins("functions { ", "}", {
      {"name: '«_a¦_»'", "a C identifier"},
      {"name: 'a«_¦.»b'", "a C identifier"},
      {"name: 'f' kernel: true «" KILN_BODY "¦»", "expected blocks"},
      {"name: 'f' kernel: true «¦result @i8»" KILN_BODY, "returns nothing"},
      {"name: 'f' «kernel: true¦» launch_bounds {}" KILN_BODY, "only a kernel"},
      {"name: 'f' parameters { «name: 'x'¦» type @i8 }", "parameter 1 to have a name"},
      {"name: 'f' parameters [{ name: 'x' type @i8 }, { name: '«y¦x»' type @i8 }]", "two parameters"},
      {"name: 'f' parameters { name: 'x' type @«global¦i64» no_alias: true }", "for no_alias"},
      {"name: 'f' result @i8 blocks { name: 'b' operations { op: «OP_TRAP¦OP_RETURN» } }", "function's result, i8"},
  });
  ExpectTwins("functions { name: 'k' kernel: true" KILN_BODY, "}", {
      {"parameters { name: 'x' type { array { element @«global¦shared» length: 2 } } }", "no shared pointer"},
      {"parameters { name: 'x' type @«generic¦constant» }", "no constant pointer"},
      {"parameters { name: 'x' type @i1«¦x2» }", "no form in memory"},
      {"parameters { name: 'x' type @i8 alignment_bytes: 64 «by_address: true¦» }", "that is by_address"},
      {"parameters { name: 'x' type @i8 by_address: true alignment_bytes: «128¦256» }", "up to 128"},
      {"parameters { name: 'x' type «@i8¦{ matrix { role: 1 element: SCALAR_F16 rows: 16 columns: 16 } }» }", "only be in private memory"},
      {"launch_bounds { required_cluster_size: [2, 2, «2¦3»] }", "1 to 8 blocks"},
      {"launch_bounds { max_threads_per_block: «1024¦1025» }", "1 to 1024"},
      {"launch_bounds { max_threads_per_block: «1¦0» }", "1 to 1024"},
      {"launch_bounds { min_blocks_per_multiprocessor: «1¦0» }", "at least 1"},
      {"launch_bounds { required_block_size: [8, 8«, 1¦»] }", "x, y and z"},
      {"launch_bounds { required_block_size: [8, 8, «1¦0»] }", "8 x 8 x 0"},
      {"launch_bounds { required_block_size: [8, 8, «1¦2»] max_threads_per_block: 64 }", "1 to 64 threads"},
  });
}

TEST(ValidateTest, BlocksAndEdges) {
  ExpectTwins("functions { name: 'f' parameters [{ name: 'flag' type @i1 }, { name: 'byte' type @i8 }]"
              "blocks { name: 'entry' ", "} blocks { name: 'exit' " KILN_RETURNS "} }", {
      {"«operations { op: OP_BRANCH edges { block: 'exit' } }¦»", "expected operations"},
      {"operations { op: «OP_BRANCH edges { block: 'exit' }¦OP_CLOCK» }", "end in a terminator"},
      {"operations [{ op: «OP_CLOCK¦OP_TRAP» }, { op: OP_BRANCH edges { block: 'exit' } }]", "must be the last"},
      {"operations { op: «OP_BRANCH edges { block: 'exit' }¦OP_TRAP» }", "in block 'exit': no path"},
      {"«¦parameters { name: 'p' type @i8 }» operations { op: OP_BRANCH edges { block: 'exit' } }", "first block cannot"},
      {"operations { op: OP_BRANCH edges { block: '«exit¦exot»' } }", "did you mean 'exit'?"},
      {"operations { op: OP_BRANCH edges { block: '«exit¦entry»' } }", "go to the first block"},
      {"operations { op: OP_BRANCH edges { block: 'exit' «¦args: 'byte'» } }", "expected 0 arguments"},
      {"operations { op: OP_BRANCH edges { block: 'exit' «¦cases: 1» } }", "only the edges of OP_SWITCH"},
      {"operations { op: OP_BRANCH edges { block: 'exit' } «¦edges { block: 'exit' }» }", "1 edge, found 2"},
      {"operations { op: OP_BRANCH edges { block: 'next' args: '«byte¦flag»' } } } blocks { name: 'next' "
       "parameters { name: 'p' type @i8 } operations { op: OP_BRANCH edges { block: 'exit' } }",
       "argument 1 ('flag') for block 'next' to be i8, found i1"},
      {"operations { op: OP_BRANCH edges { block: 'next' } } } blocks { name: '«next¦exit»' "
       "operations { op: OP_BRANCH edges { block: 'exit' } }", "the same name"},
      {"operations { op: OP_BRANCH_IF args: '«flag¦byte»' edges [{ block: 'exit' }, { block: 'exit' }] }", "to be i1"},
      {"operations { op: OP_BRANCH_IF_TARGET condition { «target: 't'¦» features: 'f' } "
       "edges [{ block: 'exit' }, { block: 'exit' }] }", "name the target"},
      {"operations { op: OP_SWITCH args: 'byte' edges [{ block: 'exit' cases: «255¦256» }, { block: 'exit' }] }", "does not fit"},
      {"operations { op: OP_SWITCH args: 'byte' edges [{ block: 'exit' cases: [-1, «254¦255»] }, { block: 'exit' }] }", "equals an earlier"},
      {"operations { op: OP_SWITCH args: 'byte' edges [{ block: 'exit' «cases: 1¦» }, { block: 'exit' }] }", "cases on edge 1"},
      {"operations { op: OP_SWITCH args: 'byte' edges { block: 'exit' «¦cases: 1» } }", "a last edge without"},
  });
}

TEST(ValidateTest, Values) {
  // 'join' comes before the blocks that lead to it.
  ExpectTwins(R"(
      functions { name: 'f' parameters { name: 'flag' type @i1 }
        blocks { name: 'entry' operations [
          { result: 'early' op: OP_CLOCK },
          { op: OP_BRANCH_IF args: 'flag' edges [{ block: 'side' }, { block: 'join' }] }] }
        blocks { name: 'join' operations { )", R"( } operations { op: OP_RETURN } }
        blocks { name: 'side' operations [
          { result: 'late' op: OP_CLOCK }, { op: OP_BRANCH edges { block: 'join' } }] } })", {
      {"op: OP_NOT args: '«early¦late»'", "'late', operation 1 of block 'side', does not dominate"},
      {"op: OP_NOT args: '«early¦erly»'", "named 'erly'; did you mean 'early'?"},
      {"result: 'x' op: OP_NOT args: '«early¦x»'", "used before it is defined"},
      {"result: '«f¦flag»' op: OP_CLOCK", "already defined, by a parameter of the function"},
      {"op: OP_EQ args: ['f', 'f'] result: '«x¦f»'", "used before it is defined"},
  });
}
// clang-format on

TEST(ValidateTest, EveryOpHasARule) {
  const google::protobuf::EnumDescriptor& ops = *v1::Op_descriptor();
  for (int i = 1; i < ops.value_count(); ++i) {
    const OpRule* rule = RuleOf(static_cast<v1::Op>(ops.value(i)->number()));
    ASSERT_NE(rule, nullptr) << ops.value(i)->name();
    EXPECT_EQ(rule->IsTerminator(), rule->op >= v1::OP_BRANCH)
        << ops.value(i)->name();
  }
}

TEST(ValidateTest, ArraysNest64Deep) {
  std::string type = "«@i8¦{ array { length: 1 element @i8 } }»";
  for (int i = 0; i < 64; ++i)
    type = Format("{{ array {{ length: 1 element {0} } }", type);
  EXPECT_TRUE(TwinsDiffer("functions { name: 'f' result " + type + "}",
                          "more than 64 deep"));
}

v1::Module ChainOfStructs(int count, bool outermost_first) {
  v1::Module module;
  for (int i = 0; i < count; ++i) {
    const int level = outermost_first ? count - 1 - i : i;
    v1::Struct& record = *module.mutable_kiln_ir()->add_structs();
    record.set_name(Format("s{0}", level));
    record.add_fields()->set_struct_(Format("s{0}", level - 1));
    if (level == 0) record.mutable_fields(0)->set_scalar(v1::SCALAR_I8);
  }
  return module;
}

TEST(ValidateTest, StructsNest64DeepInEitherOrder) {
  for (const bool order : {false, true}) {
    EXPECT_EQ(Summary(Check(ChainOfStructs(64, order))), "");
    for (const int count : {65, 100000}) {
      EXPECT_THAT(Summary(Check(ChainOfStructs(count, order))),
                  HasSubstr("more than 64 deep"));
    }
  }
}

TEST(ValidateTest, LongChainsOfBlocksAndInitializers) {
  constexpr int kCount = 100000;
  v1::Module module;
  v1::Function& function = *module.mutable_kiln_ir()->add_functions();
  function.set_name("f");
  for (int i = 0; i < kCount; ++i) {
    v1::Block& block = *function.add_blocks();
    block.set_name(Format("b{0}", i));
    block.add_operations()->set_op(v1::OP_BRANCH);
    block.mutable_operations(0)->add_edges()->set_block(
        Format("b{0}", i + 1 < kCount ? i + 1 : 1));
    v1::Global& global = *module.mutable_kiln_ir()->add_globals();
    global.set_name(Format("g{0}", i));
    global.set_space(v1::SPACE_GLOBAL);
    global.mutable_type()->set_pointer(v1::SPACE_GLOBAL);
    if (i + 1 < kCount)
      global.mutable_initializer()->set_symbol(Format("g{0}", i + 1));
  }
  EXPECT_EQ(Summary(Check(module)), "");
  module.mutable_kiln_ir()
      ->mutable_globals(kCount - 1)
      ->mutable_initializer()
      ->set_symbol("g7");
  EXPECT_THAT(Summary(Check(module)),
              HasSubstr("in global 'g7': its initializer"));
}

TEST(ValidateTest, ReportsTheFirstFaultOfTenFunctions) {
  std::string text;
  for (int i = 0; i < 20; ++i) {
    text += Format("functions {{ name: 'f{0}' blocks [{{}, {{}] }", i);
  }
  const v1::CompileResult result = CheckFile(text);
  ASSERT_EQ(result.diagnostics_size(), 10);
  EXPECT_EQ(result.diagnostics(9).function(), "f9");
}

}  // namespace

}  // namespace kiln::ir
