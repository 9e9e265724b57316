#include "model/DescriptorText.h"
#include "model/DriverVersions.h"
#include "model/rules/Rules.h"

namespace tb::rules {

void checkFlags(const Descriptor& descriptor, const Limits& limits, Findings& findings)
{
    const auto refuse = [&](Flags bits, const char* rule, const std::string& message) {
        bits &= descriptor.flags;
        if (bits != 0) {
            findings.push_back({{rule, message, fmt::format("Drop the flag {}.", flagsText(bits))},
                                [bits](Descriptor& d) { d.flags &= ~bits; }});
        }
    };
    const Shape shape = descriptor.shape();

    Flags unknown = descriptor.flags & ~flag::kUndocumented;
    for (const FlagName& known : flagNames())
        unknown &= ~known.bit;
    refuse(unknown, "unknown-flag", fmt::format("The flag bits {:#x} mean nothing to the driver.", unknown));
    refuse(flag::kDepthTexture, "graphics-flag",
           "The depth-texture flag describes arrays imported from a graphics API; CUDA does not create them.");
    refuse(flag::kColorAttachment, "graphics-flag",
           "The color-attachment flag describes arrays imported from a graphics API; CUDA does not create them.");

    if (shape != Shape::TwoD) {
        refuse(flag::kGather, "gather-shape",
               fmt::format("Gather works on 2D arrays without layers only; you asked for a {}.", shapeNoun(shape)));
    }
    if (isOneDimensional(shape) || isCube(shape)) {
        refuse(flag::kSparse, "sparse-shape",
               fmt::format("Sparse arrays are 2D, layered 2D or 3D; you asked for a {}.", shapeNoun(shape)));
    }
    if (descriptor.has(flag::kSurface))
        refuse(flag::kSparse, "sparse-surface", "A sparse array cannot have the surface flag.");
    if (descriptor.has(flag::kDeferredMapping))
        refuse(flag::kSparse, "sparse-deferred", "An array is either sparse or deferred-mapping, not both.");
    if (limits.predates(kVideoFlagSince) && !descriptor.format.isYuv())
        refuse(flag::kVideo, "driver-flag", needsDriverText("The video flag", kVideoFlagSince, limits));
    const auto lacks = [&](std::string_view feature) {
        return limits.knows(feature) && limits.attribute(feature) == 0;
    };
    if (lacks("SPARSE_CUDA_ARRAY_SUPPORTED"))
        refuse(flag::kSparse, "sparse-unsupported", "This device has no sparse arrays.");
    if (lacks("DEFERRED_MAPPING_CUDA_ARRAY_SUPPORTED"))
        refuse(flag::kDeferredMapping, "deferred-unsupported", "This device has no deferred-mapping arrays.");
}

} // namespace tb::rules
