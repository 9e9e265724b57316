#include "base/Checked.h"
#include "base/Text.h"
#include "model/DescriptorText.h"
#include "model/Layout.h"
#include "model/rules/Rules.h"

namespace tb::rules {
namespace {

void checkArrayFeatures(const Descriptor& descriptor, Findings& findings)
{
    const std::string_view noun = shapeNoun(descriptor.shape());
    const Format format = descriptor.format;
    if (const Format legal = format.decoded().asIntegers(); legal != format) {
        findings.push_back(
            {{"memory-format",
              fmt::format("The driver makes no {} of {}: that format is for arrays.", noun, format.name()),
              fmt::format("Use {}{}.", legal.name(), format.isPlain() ? ", which a texture can read normalized" : "")},
             [legal](Descriptor& d) { d.format = legal; }});
    }
    if (descriptor.flags != 0) {
        findings.push_back(
            {{"memory-flags",
              fmt::format("Flags belong to arrays, and a {} is ordinary memory, which kernels write through a pointer.",
                          noun),
              fmt::format("Drop the flag {}.", flagsText(descriptor.flags))},
             [](Descriptor& d) { d.flags = 0; }});
    }
    if (descriptor.isMipmapped()) {
        findings.push_back(
            {{"memory-mips", fmt::format("A {} has no mip levels.", noun), "Drop the mip levels, or use an array."},
             [](Descriptor& d) { d.mipLevels = 0; }});
    }
}

void checkPitch(const Descriptor& descriptor, const Limits& limits, Findings& findings)
{
    const size_t pitch = rowPitch(descriptor);
    const size_t row = rowBytes(descriptor);
    const size_t alignment = std::max<size_t>(limits.attribute("TEXTURE_PITCH_ALIGNMENT"), 1);
    const size_t largest = limits.knows("MAXIMUM_TEXTURE2D_LINEAR_PITCH")
                               ? limits.attribute("MAXIMUM_TEXTURE2D_LINEAR_PITCH")
                               : kOverflowedSize;
    const size_t tightest = roundUp(row, alignment);
    const auto usePitch = [&](const char* rule, const std::string& message, size_t legal) {
        findings.push_back(
            {{rule, message,
              fmt::format("Use a pitch of {}, which pads each row with {}.", legal, counted(legal - row, "byte"))},
             [legal](Descriptor& d) { d.pitch = legal; }});
    };

    if (tightest > largest) {
        const size_t width = largest / std::max<size_t>(descriptor.format.plane(0).bytes, 1);
        findings.push_back(
            {{"max-pitch", fmt::format("The pitch is at most {} bytes on this device, and a row has {}.", largest, row),
              fmt::format("Use a width of at most {}.", width)},
             [width](Descriptor& d) { d.width = width; }});
    } else if (pitch > largest) {
        usePitch("max-pitch", fmt::format("The pitch is at most {} bytes on this device; you have {}.", largest, pitch),
                 tightest);
    } else if (pitch < row) {
        usePitch("pitch-too-small",
                 fmt::format("The pitch counts bytes, not texels: a row has {} bytes, and the pitch is {}.{}", row,
                             pitch, pitch % alignment == 0 ? " The driver accepts that, and the rows overlap." : ""),
                 tightest);
    } else if (pitch % alignment != 0) {
        usePitch(
            "pitch-alignment",
            fmt::format("A texture's pitch is a multiple of {} bytes on this device; you have {}.", alignment, pitch),
            roundUp(pitch, alignment));
    }
}

} // namespace

void checkLinearMemory(const Descriptor& descriptor, const Limits& limits, Findings& findings)
{
    checkArrayFeatures(descriptor, findings);
    if (descriptor.memory == Memory::Pitched) {
        if (descriptor.height == 0)
            findings.push_back(
                {{"zero-size", "The height is 0; a pitched 2D texture has at least 1 row.", "Use a height of 1."},
                 [](Descriptor& d) { d.height = 1; }});
        checkPitch(descriptor, limits, findings);
    }
    const size_t alignment = std::max<size_t>(limits.attribute("TEXTURE_ALIGNMENT"), 1);
    if (const size_t past = descriptor.offset % alignment; past != 0) {
        findings.push_back(
            {{"address-alignment",
              fmt::format("A texture starts at a multiple of {} bytes on this device; this one starts {} past one.",
                          alignment, counted(past, "byte")),
              fmt::format("Start it {} earlier, and add that distance to each fetch.", counted(past, "byte"))},
             [past](Descriptor& d) { d.offset -= past; }});
    }
}

} // namespace tb::rules
