#include <string>
#include <string_view>
#include <utility>

#include "core/text.h"
#include "gtest/gtest.h"
#include "inputs/kiln_ir/testing.h"
#include "llvm/ADT/StringExtras.h"

namespace kiln::ir {
namespace {

struct Twins {
  const char* operation;
  const char* words;
};

constexpr std::pair<const char*, const char*> kMatrices[] = {
    {"a", "A element: SCALAR_F16 rows: 16 columns: 32"},
    {"b", "B element: SCALAR_F16 rows: 32 columns: 48"},
    {"short_b", "B element: SCALAR_F16 rows: 16 columns: 48"},
    {"brain_b", "B element: SCALAR_BF16 rows: 32 columns: 48"},
    {"sums", "ACCUMULATOR element: SCALAR_F32 rows: 16 columns: 48"},
    {"counts", "ACCUMULATOR element: SCALAR_I32 rows: 16 columns: 48"},
};

// In a function with a parameter for each of several types, named after it.
std::string ModuleWith(std::string_view operation) {
  std::string parameters;
  for (const llvm::StringRef type : llvm::split(
           "i1 i8 i32 i64 i128 f32 f64 i1x2 i1x4 i32x2 i64x2 f32x2 f32x4 "
           "generic global shared constant private",
           ' ')) {
    parameters += Format("parameters {{ name: '{0}' type @{0} }", type);
  }
  for (const auto& [name, fields] : kMatrices) {
    parameters += Format(
        "parameters {{ name: '{0}' type {{ matrix {{ role: MATRIX_ROLE_{1} } } "
        "}",
        name, fields);
  }
  return R"(
    structs { name: 'pair' fields [@i32, @f32x2] }
    structs { name: 'single' fields @i32 }
    functions { name: 'callee' parameters { name: 'x' type @i32 } result @f32 }
    functions { name: 'kernel' kernel: true blocks { name: 'b' operations { op: OP_RETURN } } }
    functions { name: 'f' parameters { name: 'pair' type { struct: 'pair' } } )" +
         parameters +
         "blocks { name: 'b' operations { op: " + std::string(operation) +
         "} operations { op: OP_RETURN } } }";
}

template <size_t kCount>
void ExpectTwins(const Twins (&cases)[kCount]) {
  for (const auto& [operation, words] : cases) {
    EXPECT_TRUE(TwinsDiffer(ModuleWith(operation), words)) << operation;
  }
}

// clang-format off
TEST(OperationRulesTest, Shape) {
  ExpectTwins({
      {"«OP_CLOCK¦OP_UNSPECIFIED»", "expected the field 'op'"},
      {"OP_ADD args: ['i32'«, 'i32'¦»]", "expected 2 operands, found 1"},
      {"OP_CLOCK «¦type @i64»", "'type' is set, but this op does not use it"},
      {"OP_THREAD_ID «axis: AXIS_Z¦»", "expected the field 'axis'"},
      {"OP_BUILTIN «builtin: 'b'¦»", "expected the field 'builtin'"},
      {"OP_BARRIER «¦result: 'r'»", "makes no value"},
  });
}

TEST(OperationRulesTest, Arithmetic) {
  ExpectTwins({
      {"OP_ADD result: 'sum' args: ['f32', '«f32¦i32»']",
       "in block 'b', operation 1 ('sum' = OP_ADD): expected operand 2 ('i32') to be f32, found i32"},
      {"«OP_NOT¦OP_NEG» args: 'i1'", "of 8 bits or more or a float, found i1"},
      {"OP_SQRT args: '«f32x2¦i32x2»'", "a float, found <2 x i32>"},
      {"OP_MUL args: ['f32', 'f32'] «¦no_overflow: true»", "for no_overflow"},
      {"OP_MUL_HIGH_S args: [«'i64', 'i64'¦'i128', 'i128'»]", "8 to 64 bits"},
      {"OP_MUL_«HIGH¦WIDE»_U args: ['i64x2', 'i64x2']", "a vector of i8"},
      {"OP_PERMUTE_BYTES args: ['«i32¦i64»', 'i32', 'i32']", "operand 1"},
      {"OP_LT_«U¦S» args: ['shared', 'shared']", "found shared pointer"},
      {"OP_EQ args: ['global', '«global¦generic»']", "to be global pointer"},
      {"OP_SELECT args: ['«i1x2¦i1x4»', 'f32x2', 'f32x2']", "be <2 x i1>"},
      {"OP_SELECT args: ['i1', 'pair', '«pair¦i8»']", "be struct 'pair'"},
  });
}

#define KILN_MATRIX(fields) " type { matrix { role: MATRIX_ROLE_" fields " } }"

TEST(OperationRulesTest, Matrices) {
  ExpectTwins({
      {"OP_CONSTANT" KILN_MATRIX("A element: SCALAR_F16 rows: 16 columns: «16¦8»"), "multiples of 16 up to 128, found 16 x 8"},
      {"OP_CONSTANT" KILN_MATRIX("B element: SCALAR_F16 rows: «128¦144» columns: 16"), "up to 128"},
      {"OP_CONSTANT" KILN_MATRIX("«ACCUMULATOR¦A» element: SCALAR_F32 rows: 16 columns: 16"), "of f16, bf16 or i8"},
      {"OP_CONSTANT" KILN_MATRIX("ACCUMULATOR element: SCALAR_«I8¦UNSPECIFIED» rows: 16 columns: 16"), "8 to 32 bits"},
      {"OP_CONSTANT" KILN_MATRIX("A element: SCALAR_I8 rows: 16 columns: 16 «encoding: ENCODING_E4M3¦»"), "expected an encoding"},
      {"OP_CONSTANT «¦constant { real: 1 }»" KILN_MATRIX("A element: SCALAR_F16 rows: 16 columns: 16"), "OP_BUILD fills"},
      {"OP_BUILD args: '«f32¦i32»'" KILN_MATRIX("ACCUMULATOR element: SCALAR_F32 rows: 16 columns: 16"), "to be f32"},
      {"OP_MATRIX_MULTIPLY args: ['«a¦b»', 'b', 'sums']", "a matrix A, found 32 x 48 B of f16"},
      {"OP_MATRIX_MULTIPLY args: ['a', '«b¦short_b»', 'sums']", "a matrix of 32 rows"},
      {"OP_MATRIX_MULTIPLY args: ['a', '«b¦brain_b»', 'sums']", "the same kind of number"},
      {"OP_MATRIX_MULTIPLY args: ['a', 'b', '«sums¦counts»']", "16 x 48 accumulator of f32"},
      {"OP_MATRIX_LOAD args: ['global', 'i32'] «" KILN_MATRIX("A element: SCALAR_F16 rows: 16 columns: 16") "¦type @f32»", "a matrix"},
      {"OP_MATRIX_STORE args: ['«shared¦private»', 'sums', 'i32']", "the whole wave sees"},
      {"OP_MATRIX_STORE args: ['«generic¦constant»', 'sums', 'i32']", "can be written"},
      {"OP_MATRIX_STORE args: ['global', 'sums', '«i32¦i64»']", "to be i32"},
      {"OP_STORE args: ['«private¦global»', 'sums']", "use OP_MATRIX_LOAD and OP_MATRIX_STORE"},
      {"OP_NEG args: '«sums¦a»'", "a number or an accumulator"},
      {"OP_EXP args: '«sums¦counts»'", "for the elements"},
      {"OP_ADD args: ['sums', '«sums¦f32»']", "operand 2"},
      {"OP_«MAX¦LT» args: ['sums', 'sums']", "to be a float"},
      {"OP_CONVERT args: 'sums'" KILN_MATRIX("ACCUMULATOR element: SCALAR_F16 rows: 16 columns: «48¦16»"), "of the operand's shape"},
      {"OP_EXTRACT args: '«f32x2¦sums»' indices: 0", "has no parts"},
  });
}

TEST(OperationRulesTest, CopiesSumsAndByteFloats) {
  ExpectTwins({
      {"OP_COPY_START args: ['«shared¦global»', 'global'] type @i32", "to be shared pointer"},
      {"OP_COPY_START args: ['shared', '«global¦generic»'] type @i32", "to be global pointer"},
      {"OP_COPY_START args: ['shared', 'global'] type @i32x«64¦65»", "at most 256 bytes"},
      {"OP_COPY_«WAIT¦COMMIT» pending_groups: 1", "'pending_groups' is set"},
      {"OP_WAVE_SCAN args: 'f32' combine: OP_«MAX¦MAX_S»", "an integer"},
      {"OP_WAVE_REDUCE args: 'i32' combine: OP_«ADD¦SUB»", "expected combine"},
      {"OP_WAVE_REDUCE args: ['i32', '«i64¦i32»'] combine: OP_ADD", "to be i64"},
      {"OP_CONVERT args: 'f32' type @i8 encoding: ENCODING_«E5M2¦SIGNED»", "of an 8-bit float"},
      {"OP_CONVERT args: 'f32' type @«i8¦i16» encoding: ENCODING_E4M3", "an i8"},
      {"OP_CONVERT args: '«i8¦i32»' type @f32 encoding: ENCODING_E4M3", "a float or an i8"},
      {"OP_CONVERT args: 'i8' type @f16«¦x2» encoding: ENCODING_E4M3", "a scalar"},
  });
}

TEST(OperationRulesTest, Conversions) {
  ExpectTwins({
      {"OP_CONVERT args: '«f32¦i32»' type @f32", "take OP_CONVERT_S"},
      {"OP_CONVERT args: 'f32' type @«f64¦i32»", "take OP_CONVERT_S"},
      {"OP_CONVERT args: 'f32x2' type @f16x«2¦4»", "a vector of 2"},
      {"OP_CONVERT args: 'shared' type @«shared¦global»", "a generic pointer"},
      {"OP_CONVERT args: 'generic' type @«private¦i64»", "to be a pointer"},
      {"OP_CONVERT_S args: 'f32' type @«i8¦i1»", "8 bits or more"},
      {"OP_CONVERT_S args: '«i8¦f64»' type @f32", "the operand is a float"},
      {"OP_CONVERT_U args: 'i32' type @«i1¦global»", "an integer or a float"},
      {"OP_CONVERT_U args: 'i32' type @i32«¦x2»", "a scalar"},
      {"OP_BITCAST args: 'f32x4' type @«i128¦i64»", "of 128 bits"},
      {"OP_BITCAST args: 'shared' type @«i64¦i32»", "to be i64"},
      {"OP_BITCAST args: '«i64¦f64»' type @global", "to be i64"},
      {"OP_BITCAST args: '«i128¦pair»' type @i128", "found struct 'pair'"},
  });
}

TEST(OperationRulesTest, Aggregates) {
  ExpectTwins({
      {"OP_BUILD args: ['i32', '«f32x2¦f32»'] type { struct: 'pair' }", "operand 2"},
      {"OP_BUILD args: ['i8', 'i8'] type @i8x«2¦3»", "expected 3 operands"},
      {"OP_BUILD args: ['i8', 'i8'] type @i8«x2¦»", "an array or a struct"},
      {"OP_EXTRACT args: 'pair' indices: [1, «1¦2»]", "an index below 2"},
      {"OP_EXTRACT args: 'pair' indices: [«1¦0», 0]", "has no parts"},
      {"OP_EXTRACT args: 'pair' «indices: 0¦»", "found neither"},
      {"OP_EXTRACT args: ['f32x2', 'i32'] «¦indices: 0»", "found both"},
      {"OP_EXTRACT args: ['«f32x2¦pair»', 'i32']", "to be a vector"},
      {"OP_INSERT args: ['f32x2', 'f32', '«i32¦i64»']", "operand 3"},
      {"OP_INSERT args: ['pair', '«i32¦f32»'] indices: 0", "operand 2"},
      {"OP_SHUFFLE args: ['f32x2', 'f32x2'] indices: [0, «3¦4»]", "below 4"},
      {"OP_SHUFFLE args: ['f32x2', 'f32x2'] indices: [0«, 0¦»]", "2 to 256"},
      {"OP_SHUFFLE args: ['f32x2', 'f32x«2¦4»'] indices: [0, 0]", "operand 2"},
      {"OP_REDUCE args: 'i1x4' combine: «OP_OR¦OP_ADD»", "found <4 x i1>"},
      {"OP_REDUCE args: 'f32x4' combine: «OP_MIN¦OP_SUB»", "found OP_SUB"},
      {"OP_REDUCE args: 'f32«x4¦»' combine: OP_MIN", "to be a vector"},
      {"OP_CONSTANT type { array { element @i8 length: «4096¦4097» } }", "4096 scalars"},
  });
}

TEST(OperationRulesTest, Memory) {
  ExpectTwins({
      {"OP_ALLOCATE args: '«i32¦i64»' type @i8", "to be i32"},
      {"OP_ALLOCATE type @«i8¦i1»x8", "no form in memory"},
      {"OP_ALLOCATE type @i8 access { «alignment_bytes: 8¦volatile: true» }", "only alignment_bytes"},
      {"OP_ELEMENT args: ['global', '«i8¦i32x2»'] type @i8", "a scalar integer"},
      {"OP_FIELD args: 'global' type { struct: 'pair' } indices: «1¦2»", "below 2"},
      {"OP_LOAD args: '«constant¦i64»' type @i8", "to be a pointer"},
      {"OP_LOAD args: 'global' type @i8 access { alignment_bytes: «4¦3» }", "power of two"},
      {"OP_LOAD args: 'global' type @i8 access { alignment_bytes: «65536¦131072» }", "up to 65536"},
      {"OP_LOAD args: 'global' type @i8 access { read_only: true «¦volatile: true» }", "read_only"},
      {"OP_STORE args: ['«private¦constant»', 'i8']", "can be written"},
      {"OP_STORE args: ['global', '«i1¦i1x2»']", "no form in memory"},
      {"OP_STORE args: ['global', 'i8'] access { «volatile¦read_only»: true }", "read_only"},
  });
}

#define KILN_RELAXED "ordering: ORDERING_RELAXED scope: SCOPE_BLOCK"

TEST(OperationRulesTest, Atomics) {
  ExpectTwins({
      {"OP_LOAD args: 'global' type @i8 access { scope: SCOPE_BLOCK «ordering: ORDERING_ACQUIRE¦» }", "access.ordering"},
      {"OP_LOAD args: 'global' type @i8 access { «scope: SCOPE_BLOCK¦» ordering: ORDERING_ACQUIRE }", "access.scope"},
      {"OP_LOAD args: 'global' type @i8 access { scope: SCOPE_BLOCK ordering: ORDERING_«ACQUIRE¦RELEASE» }", "cannot have"},
      {"OP_STORE args: ['global', 'i8'] access { scope: SCOPE_BLOCK ordering: ORDERING_«RELEASE¦ACQUIRE» }", "cannot have"},
      {"OP_FENCE access { scope: SCOPE_BLOCK ordering: ORDERING_«RELEASE¦RELAXED» }", "cannot have"},
      {"OP_FENCE access { scope: SCOPE_BLOCK ordering: ORDERING_RELEASE «¦volatile: true» }", "only ordering"},
      {"OP_EXCHANGE args: ['«shared¦private»', 'f32'] access {" KILN_RELAXED "}", "found private"},
      {"OP_EXCHANGE args: ['«global¦constant»', 'f32'] access {" KILN_RELAXED "}", "found constant"},
      {"OP_EXCHANGE args: ['global', '«i64¦i128»'] access {" KILN_RELAXED "}", "found i128"},
      {"OP_EXCHANGE args: ['global', 'i64'] access { alignment_bytes: «8¦4» " KILN_RELAXED "}", "to 8 bytes"},
      {"OP_ATOMIC args: ['global', 'i32'] combine: «OP_SUB¦OP_MUL» access {" KILN_RELAXED "}", "found OP_MUL"},
      {"OP_ATOMIC args: ['global', '«i32¦f32»'] combine: OP_XOR access {" KILN_RELAXED "}", "found f32"},
      {"OP_COMPARE_EXCHANGE args: ['global', «'i8', 'i8'¦'f32', 'f32'»] access {" KILN_RELAXED "}", "found f32"},
      {"OP_COMPARE_EXCHANGE args: ['global', 'i8', '«i8¦i32»'] access {" KILN_RELAXED "}", "operand 3"},
  });
}

TEST(OperationRulesTest, Waves) {
  ExpectTwins({
      {"OP_WAVE_BARRIER args: '«i64¦i32»'", "to be i64"},
      {"OP_WAVE_BALLOT args: '«i1¦i32»'", "to be i1"},
      {"OP_WAVE_ALL args: ['i1', '«i64¦i32»']", "to be i64"},
      {"OP_WAVE_SHUFFLE args: ['«f32x2¦global»', 'i32']", "found global pointer"},
      {"OP_WAVE_SHUFFLE_UP args: ['i8', '«i32¦i64»', 'i64']", "to be i32"},
  });
}

TEST(OperationRulesTest, Calls) {
  ExpectTwins({
      {"OP_CALL args: ['callee', '«i32¦f32»']", "to be i32"},
      {"OP_CALL args: ['callee'«, 'i32'¦»]", "1 argument for 'callee', found 0"},
      {"OP_CALL args: ['«generic¦callee»', 'i32'] type @f32", "a direct call"},
      {"OP_CALL args: '«generic¦global»'", "a function or a generic pointer"},
      {"OP_CALL args: 'generic' result: 'r' «type @i8¦»", "makes no value"},
      {"OP_CALL args: ['generic', '«callee¦kernel»']", "'kernel' is a kernel"},
      {"OP_ASSEMBLY assembly { constraints: '«¦*»m' } args: 'global'", "direct"},
      {"OP_ASSEMBLY assembly { constraints: '«¦!»i' } args: 'i32'", "no label"},
      {"OP_ASSEMBLY assembly { text: 'a«¦\\0»' }", "NUL"},
      {"OP_ASSEMBLY assembly {} args: '«f32x2¦pair»'", "found struct 'pair'"},
      {"OP_ASSEMBLY assembly {} type { struct: '«pair¦single»' }", "a struct of several"},
  });
}

TEST(OperationRulesTest, Print) {
  ExpectTwins({
      {"OP_PRINT format: '%-08.3d%%' args: '«i32¦i8»'", "for '%-08.3d': expected operand 1"},
      {"OP_PRINT format: '%«ll¦l»x' args: 'i64'", "found '%lx'"},
      {"OP_PRINT format: '%«4¦*»d' args: 'i32'", "found '%*'"},
      {"OP_PRINT format: '100%«%¦»'", "found '%'"},
      {"OP_PRINT format: '%g' args: 'f32«¦x2»'", "a scalar float"},
      {"OP_PRINT format: '%s' args: '«constant¦shared»'", "found shared pointer"},
      {"OP_PRINT format: '%c«¦%c»' args: 'i32'", "2 operands for the format, found 1"},
      {"OP_PRINT format: 'a«¦\\0»'", "NUL"},
  });
  std::string many = "OP_PRINT format: '«¦%d»' ";
  for (int i = 0; i < 31; ++i) many += "'%d' ";
  for (int i = 0; i < 31; ++i) many += "args: 'i32' ";
  EXPECT_TRUE(TwinsDiffer(ModuleWith(many + "«¦args: 'i32'»"), "at most 31"));
}
// clang-format on

}  // namespace

}  // namespace kiln::ir
