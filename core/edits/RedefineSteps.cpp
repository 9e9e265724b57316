// The three steps of a Redefinition. They differ in which of its fields is the value, and which are settings.

#include "edits/EditList.h"
#include "edits/Redefine.h"
#include "model/DescriptorText.h"
#include "model/FormatNames.h"

namespace tb {
namespace {

EditParameter formatParameter(std::string_view form, std::optional<Format>& field)
{
    return parameter(
        form, field, [](std::string_view text) { return parseFormat(text); },
        [](Format format) { return format.name(); });
}

struct FormatEdit : Redefinition {
    static constexpr EditInfo kInfo{.step = "format",
                                    .title = "Change Format",
                                    .help = "Converts or compresses, by the value rules.",
                                    .group = EditInfo::Group::Structure};

    EditParameters parameters()
    {
        return {formatParameter("FORMAT", format), switchParameter("normalize=yes", {}, normalize),
                parameter("flags=FLAGS", flags, parseFlags, flagsText), mipCountParameter("mips=N|full", mipLevels),
                optionalParameter("pitch=BYTES", pitch)};
    }
};

struct FlagsEdit : Redefinition {
    static constexpr EditInfo kInfo{.step = "flags",
                                    .title = "Change Flags",
                                    .help = "Makes the same array with other flags.",
                                    .group = EditInfo::Group::Structure};

    EditParameters parameters()
    {
        return {parameter("FLAGS", flags, parseFlags, flagsText), mipCountParameter("mips=N|full", mipLevels),
                optionalParameter("pitch=BYTES", pitch)};
    }
};

struct ShapeEdit : Redefinition {
    static constexpr EditInfo kInfo{.step = "shape",
                                    .title = "Change Shape",
                                    .help = "Gives the images another shape. A layout says how one image holds a cube.",
                                    .group = EditInfo::Group::Structure};

    EditParameters parameters()
    {
        return {parameter("SHAPE", shape, parseShape, shapeName),
                parameter("layout=LAYOUT", layout, parseLayout, layoutName),
                optionalParameter("pitch=BYTES", pitch),
                formatParameter("format=FORMAT", format),
                switchParameter("normalize=yes", {}, normalize),
                parameter("flags=FLAGS", flags, parseFlags, flagsText),
                mipCountParameter("mips=N|full", mipLevels)};
    }
};

} // namespace

Edit redefineEdit(const Redefinition& redefinition)
{
    if (redefinition.tags)
        return redefinition;
    if (redefinition.shape)
        return ShapeEdit{redefinition};
    // Without another shape there is no layout, and without another format nothing to normalize.
    Redefinition plain = redefinition;
    plain.layout.reset();
    plain.normalize = plain.normalize && plain.format;
    return plain.format ? Edit(FormatEdit{plain}) : Edit(FlagsEdit{plain});
}

std::vector<EditKind> redefineEdits()
{
    return {kindOf<FormatEdit>(), kindOf<FlagsEdit>(), kindOf<ShapeEdit>()};
}

} // namespace tb
