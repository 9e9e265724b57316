// A step of a tensor's slider. docs/performance.md has the figures.

#include "Timing.h"
#include "view/AutoRange.h"
#include "view/Drawing.h"

#include <cstring>
#include <numeric>

namespace tb::test {
namespace {

class SliceSpeed : public SpeedTest {};

TEST_P(SliceSpeed, AStepAlongAnyAxisEndsInANewFrame)
{
    const size_t steps = device().info().computesOnHost() ? 52 : 518;
    for (const auto& [axes, shape] : {std::pair<std::string, Index>{"ihw", {steps, 1080, 1920}},
                                      {"hiw", {1080, steps, 1920}},
                                      {"hwi", {1080, 1920, steps}},
                                      {"whi", {1920, 1080, steps}}}) {
        const TensorInfo info{ElementType::F32, shape};
        HostBuffer elements = must(HostBuffer::allocate(info.bytes()));
        std::array<float, 1021> ramp{};
        std::iota(ramp.begin(), ramp.end(), 0.0F);
        for (size_t at = 0; at < elements.size(); at += sizeof ramp)
            std::memcpy(elements.data() + at, ramp.data(), std::min(sizeof ramp, elements.size() - at));
        Notes notes;
        Slicing slicing = must(chooseSlicing(info, {.axes = axes}, {}, {}, notes));
        const TensorSlice slice{Tensor(info, std::move(elements)), slicing};
        Document document(must(showSlice(slice, guessedTags(slice.info()), device(), m_progress)), nullptr);
        ViewSettings view = defaultView(document.texture().descriptor());
        const double time =
            medianMilliseconds(fmt::format("{} as {}: slice, range and frame", summary(info), axes), 31, [&] {
                ++slicing.first[axes.find(role::kSlider)];
                must(document.reslice(slicing, device(), m_progress));
                const Texture& texture = document.texture();
                view.range = must(findAutoRange(texture, view, device(), m_progress));
                must(drawView(texture, compose(texture.descriptor(), texture.tags, view, {1920, 1080}), device()));
            });
        EXPECT_TRUE(time < 5 || device().info().computesOnHost()) << axes;
    }
}

TB_ON_EVERY_BACKEND(SliceSpeed);

} // namespace
} // namespace tb::test
