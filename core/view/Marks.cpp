#include "view/Marks.h"

#include "document/Texture.h"
#include "measure/Statistics.h"
#include "pixels/PixelWork.h"
#include "view/Tones.h"

namespace tb {

Result<std::optional<PickedTexel>> findFirstMarked(const Texture& texture, const ViewSettings& view, unsigned marks,
                                                   Device& device, Progress& progress)
{
    // Statistics see stored values, as the decoded format's fetches do.
    const Tags tags =
        texture.array->format().row().srgb ? withTransfer(texture.tags, {ColorSpace::Srgb}) : texture.tags;
    texel::Tone tone = toneFor(texture.array->format().decoded(), tags, view, 1);
    tone.marks = marks;
    const auto holds = [&](const texel::RawStatistics& statistics) {
        for (int c = 0; c < 4; ++c) {
            const texel::ChannelSums& sums = statistics.sums[c];
            const bool hasFinite = sums.lowest <= sums.highest;
            texel::Tone own = tone;
            own.colorChannels &= 1U << c;
            own.alphaChannel = tone.alphaChannel == c ? c : -1;
            const auto isMarked = [&](double value) {
                return own.marksOf(texel::Float4{{1, 1, 1, 1}} * static_cast<float>(value)) != 0;
            };
            if ((sums.nans > 0 && isMarked(NAN)) || (sums.infinities > 0 && isMarked(INFINITY)) ||
                (hasFinite && (isMarked(sums.lowest) || isMarked(sums.highest))))
                return true;
        }
        return false;
    };
    progress.beginStage("Searching");
    PixelWork work(device, progress);
    const std::optional<texel::Int3> place =
        TB_TRY(findFirst(texture, wholeLevel(texture.descriptor(), view.level), holds, work));
    return place ? std::optional(PickedTexel{view.level, *place}) : std::nullopt;
}

} // namespace tb
