#include "base/Checked.h"
#include "model/DriverVersions.h"
#include "model/Layout.h"
#include "model/rules/Rules.h"

#include <algorithm>

namespace tb::rules {
namespace {

/// No GPU is known to allow less than these, so an ordinary array raises no doubt.
constexpr size_t kSureMipmappedSide = 16384;
constexpr size_t kSurePitch = kMiB / 2;

std::string whetherItHasFormat(Format format, const Limits& limits)
{
    const std::string question = fmt::format("whether this GPU has {}", format.name());
    const int since = format.row().since;
    return since > 0 && limits.driverVersion == 0
               ? fmt::format("{}, which needs {} or later", question, driverTitle(since))
               : question;
}

} // namespace

std::vector<std::string> whatIsNotKnown(const Descriptor& descriptor, const Limits& limits)
{
    std::vector<std::string> open;
    const Format format = descriptor.format;
    if (format.isYuv() && !limits.predates(format.row().since) && limits.predates(kVideoFlagSince))
        open.push_back(fmt::format("whether this driver makes {}, since the video flag came with {}", format.name(),
                                   driverTitle(kVideoFlagSince)));
    if (!limits.isPublished)
        return open;
    if (!format.isPlain() || format.row().since > 0)
        open.push_back(whetherItHasFormat(format, limits));

    const auto ask = [&](bool matters, std::string_view attribute, const char* question) {
        if (matters && !limits.knows(attribute))
            open.emplace_back(question);
    };
    const Shape shape = descriptor.shape();
    ask(descriptor.has(flag::kSparse), "SPARSE_CUDA_ARRAY_SUPPORTED", "whether this GPU has sparse arrays");
    ask(descriptor.has(flag::kDeferredMapping), "DEFERRED_MAPPING_CUDA_ARRAY_SUPPORTED",
        "whether this GPU has deferred mapping");
    ask(descriptor.isMipmapped() && (shape == Shape::OneD || shape == Shape::TwoD) &&
            std::max(descriptor.width, descriptor.height) > kSureMipmappedSide,
        shape == Shape::OneD ? "MAXIMUM_TEXTURE1D_MIPMAPPED_WIDTH" : "MAXIMUM_TEXTURE2D_MIPMAPPED_WIDTH",
        "how large an array with mip levels may be");
    ask(mayFitAlternateLimits(descriptor, limits), "MAXIMUM_TEXTURE3D_DEPTH_ALTERNATE",
        "how much deeper a narrow 3D array may be");
    ask(shape == Shape::Pitch2D && rowPitch(descriptor) > kSurePitch, "MAXIMUM_TEXTURE2D_LINEAR_PITCH",
        "how large the pitch may be");
    ask(shape == Shape::Pitch2D && descriptor.pitch != 0, "TEXTURE_PITCH_ALIGNMENT", "how the pitch must be aligned");
    ask(descriptor.offset != 0, "TEXTURE_ALIGNMENT", "how the start must be aligned");
    return open;
}

} // namespace tb::rules
