// The CUDA device against the CPU device. docs/arrays.md states these tolerances.

#include "document/Document.h"
#include "edits/Redefine.h"
#include "edits/Steps.h"
#include "model/DescriptorText.h"
#include "support/RandomEdits.h"
#include "support/TestDevices.h"
#include "view/Drawing.h"

namespace tb::test {
namespace {

class Agreement : public DeviceTest {
protected:
    /// Noise in the format's usual range, with the same bits on the CPU device and on the tested one.
    std::array<Document, 2> twins(const Descriptor& descriptor, ColorSpace colorSpace)
    {
        Document onCpu({must(m_cpu.create(descriptor)), withTransfer({}, {colorSpace})}, m_store);
        must(onCpu.apply(must(parseStep(fmt::format("pattern noise seed={}", m_random()))), m_cpu, m_progress));
        const Texture copy = must(restoreSnapshot(must(onCpu.depart(m_cpu, m_progress)), device()));
        return {std::move(onCpu), Document(copy, m_store)};
    }

    Device& m_cpu = *must(sharedDevice("cpu"));
    std::shared_ptr<SpillStore> m_store = SpillStore::forThisMachine();
    std::mt19937 m_random{11};
    Progress m_progress;
};

TEST_P(Agreement, EditsGiveTheSameBits)
{
    for (const Descriptor& descriptor : everyLegalDescriptor(device().limits())) {
        auto [onCpu, tested] = twins(descriptor, m_random() % 2 == 0 ? ColorSpace::Srgb : ColorSpace::Linear);
        std::string story = summary(descriptor);
        for (int attempt = 0; attempt < 6; ++attempt) {
            const Edit edit = randomEdit(onCpu.texture().descriptor(), m_random);
            story += ", " + edit.name();
            const Result<Notes> expected = onCpu.apply(edit, m_cpu, m_progress);
            const Result<Notes> actual = tested.apply(edit, device(), m_progress);
            ASSERT_EQ(errorOf(actual), errorOf(expected)) << story;
            if (contentsOf(tested.texture(), device()) != contentsOf(onCpu.texture(), m_cpu)) {
                ADD_FAILURE() << story << " gave " << summary(onCpu.texture().descriptor());
                break;
            }
        }
    }
}

TEST_P(Agreement, EveryMeaningIsFilteredAndConvertedAlike)
{
    std::vector<Tags> meanings{{Content::Normal}, {Content::Labels}, {Content::Data}};
    for (const ColorSpace space : {ColorSpace::Linear, ColorSpace::Srgb, ColorSpace::Gamma, ColorSpace::Bt709,
                                   ColorSpace::Pq, ColorSpace::Hlg}) {
        for (const Alpha alpha : {Alpha::Straight, Alpha::Premultiplied, Alpha::PremultipliedCodes})
            meanings.push_back(
                {Content::Color, {space, 1.8F}, alpha, false, false, namedPrimaries()[meanings.size() % 10].primaries});
    }
    for (const Format format : {Format(Encoding::Unorm8, 4), Format(Encoding::F32, 4), Format(Encoding::U32, 2)}) {
        for (const Tags& tags : meanings) {
            const Descriptor descriptor = Descriptor::of(Shape::TwoD, {46, 23, 1}, 1, format);
            auto [onCpu, tested] = twins(descriptor, ColorSpace::Srgb);
            for (const Edit& edit :
                 {must(parseStep(format.channels() == 4 ? "swizzle rgbg" : "swizzle rg")),
                  redefineEdit({.tags = tags, .convertsValues = tags.isColor()}), must(parseStep("mips kaiser")),
                  must(parseStep("paint 1 3,4 30,20 size=3")), redefineEdit({.shape = Shape::Cubemap}),
                  redefineEdit({.shape = Shape::TwoD, .layout = CubeLayout::Equirect}),
                  redefineEdit({.format = Format(Encoding::Snorm16, 4)})}) {
                must(onCpu.apply(edit, m_cpu, m_progress));
                must(tested.apply(edit, device(), m_progress));
                ASSERT_TRUE(contentsOf(tested.texture(), device()) == contentsOf(onCpu.texture(), m_cpu))
                    << format.name() << ", " << contentName(tags.content) << ", " << transferName(tags.transfer) << ", "
                    << alphaName(tags.alpha) << ": " << edit.name();
            }
        }
    }
}

TEST_P(Agreement, LightingAndMaterialsGiveTheSameBits)
{
    const auto expectAlike = [&](const Descriptor& descriptor, std::initializer_list<const char*> steps) {
        auto [onCpu, tested] = twins(descriptor, ColorSpace::Srgb);
        for (const char* step : steps) {
            must(onCpu.apply(must(parseStep(step)), m_cpu, m_progress));
            must(tested.apply(must(parseStep(step)), device(), m_progress));
            ASSERT_TRUE(contentsOf(tested.texture(), device()) == contentsOf(onCpu.texture(), m_cpu))
                << summary(descriptor) << ": " << step;
        }
    };
    for (const Format format : {Format(Encoding::F32, 4), Format(Encoding::Unorm8, 4)}) {
        expectAlike(Descriptor::of(Shape::CubemapLayered, {22, 22, 1}, 2, format),
                    {"scale 0.001", "set 3,4 1 layer=1 face=-y", "prefilter", "turn 1,2,3 40", "turn z 90",
                     "shape 2d-layered layout=octahedral", "mips", "shape cubemap-layered layout=octahedral",
                     "format bc6h", "prefilter levels=3", "irradiance size=8"});
        expectAlike(Descriptor::of(Shape::TwoD, {46, 23, 1}, 1, format),
                    {"fill 0 rect=3,3,9,9", "bleed", "mips kaiser edges=wrap coverage=0.7", "premultiply",
                     "normals-from-height edges=wrap", "flip-normal-y", "rebuild-normal-z", "pattern brdf"});
    }
}

TEST_P(Agreement, BlockEncodersGiveTheSameBits)
{
    for (const Format format : legalFormats()) {
        if (!format.isBlockCompressed())
            continue;
        auto [onCpu, tested] =
            twins(Descriptor::of(Shape::TwoD, {125, 61, 1}, 1, format.decoded()), ColorSpace::Linear);
        must(onCpu.apply(redefineEdit({.format = format}), m_cpu, m_progress));
        must(tested.apply(redefineEdit({.format = format}), device(), m_progress));
        EXPECT_TRUE(contentsOf(tested.texture(), device()) == contentsOf(onCpu.texture(), m_cpu)) << format.name();
    }
}

/// The share of the pixels in which a channel differs by more than `codes`.
double shareThatDiffers(const Frame& first, const Frame& second, int codes)
{
    const auto pixels = static_cast<size_t>(first.width) * first.height;
    double differing = 0;
    for (size_t i = 0; i < pixels; ++i) {
        const auto differs = [&](unsigned shift) {
            return std::abs(static_cast<int>(first.pixels()[i] >> shift & 255U) -
                            static_cast<int>(second.pixels()[i] >> shift & 255U)) > codes;
        };
        differing += differs(0) || differs(8) || differs(16) ? 1 : 0;
    }
    return differing / static_cast<double>(pixels);
}

TEST_P(Agreement, EveryViewLooksTheSame)
{
    for (const Descriptor& descriptor : everyLegalDescriptor(device().limits())) {
        // The texture unit decodes BC1 to BC5 a little otherwise than their specification; tst_Compressed has that.
        const Encoding encoding = descriptor.format.encoding();
        const bool isExact =
            !descriptor.format.isBlockCompressed() || encoding == Encoding::Bc7 || encoding == Encoding::Bc6h;
        if (descriptor.has(flag::kSurface))
            continue;
        const auto [onCpu, tested] = twins(descriptor, ColorSpace::Srgb);
        for (const ViewMode mode : viewModesFor(descriptor)) {
            ViewSettings view = defaultView(descriptor);
            view.mode = mode;
            view.yawDegrees = 33;
            view.level = m_random() % std::min<size_t>(descriptor.levelCount(), 2);
            const Composition composition = compose(descriptor, onCpu.texture().tags, view, {161, 123});
            EXPECT_LE(shareThatDiffers(must(drawView(onCpu.texture(), composition, m_cpu)).frame,
                                       must(drawView(tested.texture(), composition, device())).frame, isExact ? 2 : 24),
                      0.01)
                << summary(descriptor) << ", " << viewModeName(mode);
        }
    }
}

TEST_P(Agreement, EveryToneMapLooksTheSame)
{
    for (const Format format : {Format(), Format(Encoding::F16, 4), Format(Encoding::F32, 1)}) {
        for (const Shape shape : {Shape::TwoD, Shape::Cubemap, Shape::ThreeD}) {
            const Descriptor descriptor = oddDescriptor(shape, format);
            const auto [onCpu, tested] = twins(descriptor, format == Format() ? ColorSpace::Srgb : ColorSpace::Linear);
            for (const ViewMode mode : viewModesFor(descriptor)) {
                ViewSettings view = defaultView(descriptor);
                view.mode = mode;
                view.exposure = 3;
                view.toneMap = static_cast<ToneMap>(1 + m_random() % 3);
                view.throughSampler = m_random() % 4 == 0;
                const Composition composition = compose(descriptor, onCpu.texture().tags, view, {161, 123});
                EXPECT_LE(shareThatDiffers(must(drawView(onCpu.texture(), composition, m_cpu)).frame,
                                           must(drawView(tested.texture(), composition, device())).frame, 1),
                          0.01)
                    << summary(descriptor) << ", " << viewModeName(mode);
            }
        }
    }
}

/// So many texels lie under each pixel that the search for the one marked value takes several launches.
TEST_P(Agreement, ALoneNanShowsInATinyPicture)
{
    const Descriptor descriptor = Descriptor::of(Shape::TwoD, {4096, 4096, 1}, 1, {Encoding::F32, 1});
    auto [onCpu, tested] = twins(descriptor, ColorSpace::Linear);
    ViewSettings view = defaultView(descriptor);
    view.marks = texel::mark::kNan;
    view.fit = false;
    view.zoom = 1.0 / 1024;
    view.centerX = view.centerY = 2048;
    const Composition composition = compose(descriptor, {}, view, {16, 16});
    for (const char* step : {"set 1100,3 nan", "set 4095,4095 nan", "set 500,2600 nan"}) {
        const Frame before = must(drawView(tested.texture(), composition, device())).frame;
        must(onCpu.apply(must(parseStep(step)), m_cpu, m_progress));
        must(tested.apply(must(parseStep(step)), device(), m_progress));
        const Frame after = must(drawView(tested.texture(), composition, device())).frame;
        EXPECT_GT(shareThatDiffers(before, after, 2), 0) << step;
        EXPECT_EQ(shareThatDiffers(must(drawView(onCpu.texture(), composition, m_cpu)).frame, after, 2), 0) << step;
    }
}

TEST_P(Agreement, ACancelledFrameIsNotDrawn)
{
    const auto [onCpu, tested] = twins(Descriptor::of(Shape::ThreeD, {64, 64, 64}, 1, {}), ColorSpace::Linear);
    const Composition composition = compose(tested.texture().descriptor(), {}, {}, {640, 480});
    m_progress.cancel();
    EXPECT_THAT(errorOf(drawView(std::span(&tested.texture(), 1), composition, device(), m_progress)),
                testing::HasSubstr("Cancelled"));
}

TB_ON_BACKENDS(Agreement, "cuda");

} // namespace
} // namespace tb::test
