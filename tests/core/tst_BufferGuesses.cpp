#include "capture/ShapeGuess.h"
#include "capture/TypeGuess.h"

#include <gmock/gmock.h>

#include <random>

namespace tb::test {
namespace {

std::string pointeeOf(const KernelParameter& parameter)
{
    return !parameter.value ? "?"
                            : fmt::format("{}x{}{}", typeName(parameter.value->element), parameter.value->channels,
                                          parameter.isPointer ? "*" : "");
}

std::vector<std::string> signatureOf(std::string_view kernel, size_t count)
{
    std::vector<std::string> types;
    std::ranges::transform(parametersOf(kernel, count), std::back_inserter(types), pointeeOf);
    return types;
}

// The names are as c++filt gives them.
TEST(KernelSignature, TellsTheTypesOfParameters)
{
    using testing::ElementsAre;
    EXPECT_THAT(signatureOf("blur(float const*, uchar4*, unsigned long, __half2 volatile*, char*, void*)", 6),
                ElementsAre("f32x1*", "u8x4*", "u64x1", "f16x2*", "?", "?"));
    EXPECT_THAT(signatureOf("void (anonymous namespace)::go<4, F<int, (B)1> >(F<int, (B)1>, c10::complex<double>*)", 2),
                ElementsAre("?", "c128x1*"));
    EXPECT_THAT(signatureOf("rows(double (*) [64], float**, void (*)(int, int), long long)", 4),
                ElementsAre("f64x1*", "?", "?", "i64x1"));
    EXPECT_THAT(signatureOf("cupy_add__float16_float_float16", 4), ElementsAre("f16x1", "?", "f16x1", "?"));
    EXPECT_THAT(signatureOf("plain_c", 2), ElementsAre("?", "?"));
    EXPECT_EQ(shortKernelName("void at::native::fill<F<int>::{lambda()#2}>(int, F<int>)"), "fill");
}

template <class T>
std::string guessedType(const std::function<T(double)>& make)
{
    std::mt19937 random(1);
    std::normal_distribution<double> normal;
    std::vector<T> values(2000);
    std::ranges::generate(values, [&] { return make(normal(random)); });
    const std::optional<ValueType> type = guessTypeOf(std::as_bytes(std::span(values)));
    return type ? fmt::format("{}x{}", typeName(type->element), type->channels) : "none";
}

std::uint16_t bitsAs(ElementType type, double value)
{
    std::uint16_t bits = 0;
    storeNumber(type, value, reinterpret_cast<std::byte*>(&bits));
    return bits;
}

TEST(TypeGuess, TellsTypesByTheirValues)
{
    using enum ElementType;
    EXPECT_EQ(guessedType<float>([](double x) { return x; }), "f32x1");
    EXPECT_EQ(guessedType<float>([](double x) { return std::round(std::max(40 * x, 0.0)); }), "f32x1");
    EXPECT_EQ(guessedType<float>([](double) { return NAN; }), "f32x1");
    EXPECT_EQ(guessedType<double>([](double x) { return x; }), "f64x1");
    EXPECT_EQ(guessedType<double>([](double x) { return std::round(40 * x); }), "f64x1");
    EXPECT_EQ(guessedType<std::uint16_t>([](double x) { return bitsAs(F16, x); }), "f16x1");
    EXPECT_EQ(guessedType<std::uint16_t>([](double x) { return bitsAs(BF16, x); }), "bf16x1");
    EXPECT_EQ(guessedType<int>([](double x) { return 1000 * x; }), "i32x1");
    EXPECT_EQ(guessedType<std::int64_t>([](double x) { return 1000 * x; }), "i64x1");
    EXPECT_EQ(guessedType<std::uint8_t>([](double x) { return 128 + 25 * x; }), "u8x1");
    EXPECT_EQ(guessedType<unsigned>([](double x) { return 0xff800000 + static_cast<int>(2e6 * std::tanh(x)); }),
              "u8x4");
    EXPECT_EQ(guessedType<int>([](double) { return 0; }), "none");
}

std::string firstShape(size_t floats, const BufferEvidence::Launch& launch)
{
    const BufferEvidence evidence{.launches = {launch}};
    return layoutText(ShapeGuess(evidence, {.bytes = 4 * floats}, {ElementType::F32}, "", {}).ranked().front().layout);
}

// The launches are modelled on those of the NVIDIA samples that are named.
TEST(ShapeGuess, GoesByTheArgumentsAndTheGrid)
{
    EXPECT_EQ(firstShape(320 * 640, {"matrixMul", {320, 640}, {20, 10, 1}, {32, 32, 1}}), "f32 (320, 640)");
    EXPECT_EQ(firstShape(256 * 4096, {"scalarProd", {256, 4096}, {128, 1, 1}, {256, 1, 1}}), "f32 (256, 4096)");
    EXPECT_EQ(firstShape(384 * 384 * 384, {"FDTD3d", {376, 376, 376}, {12, 24, 1}, {32, 16, 1}}),
              "f32 (384, 384, 384)");
    EXPECT_EQ(firstShape(608 * 388, {"HSOpticalFlow", {584, 388, 608}, {19, 65, 1}, {32, 6, 1}}),
              "f32 (388, 584) pitch=2432");
    EXPECT_EQ(firstShape(4096, {"dwtHaar1D", {10, 2048, 512}, {4, 1, 1}, {512, 1, 1}}), "f32 (4096,)");
    EXPECT_EQ(firstShape(4096, {"dwtHaar1D", {2, 2, 2}, {1, 1, 1}, {2, 1, 1}}), "f32 (4096,)");
    EXPECT_EQ(firstShape(4096, {"a count and a tile", {4096, 64}, {16, 1, 1}, {256, 1, 1}}), "f32 (4096,)");
    EXPECT_EQ(firstShape(100 * 60, {"only a grid", {}, {7, 8, 1}, {16, 8, 1}}), "f32 (60, 100)");
}

TEST(BufferLayout, FindsTheElementsWithinRunsOfBytes)
{
    const BufferLayout layout{ElementType::U16, {2, 3, 5}, "dhw", 6, 16, 64};
    std::mt19937 random(1);
    for (int turn = 0; turn < 500; ++turn) {
        const size_t bytes = 1 + random() % 40;
        const ByteRuns runs{random() % 100, bytes, bytes + 1 + random() % 20, 1 + random() % 3};
        std::vector<size_t> expected;
        for (size_t position = 0; position < 30; ++position) {
            const size_t at = 6 + position / 15 * 64 + position / 5 % 3 * 16 + position % 5 * 2;
            EXPECT_EQ(layout.indexAt(at + 1), layout.info().indexOf(position));
            if (at >= runs.offset && (at - runs.offset) / runs.stride < runs.count &&
                (at - runs.offset) % runs.stride + 2 <= runs.bytes)
                expected.push_back(position);
        }
        std::vector<size_t> found;
        forElementsWithin(layout, {runs}, [&](size_t first, size_t count) {
            for (size_t position = first; position < first + count; ++position)
                found.push_back(position);
        });
        ASSERT_EQ(found, expected);
    }
    EXPECT_EQ(layout.indexAt(6 + 10), std::nullopt);
}

} // namespace
} // namespace tb::test
