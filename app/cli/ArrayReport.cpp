#include "app/cli/ArrayReport.h"

#include "base/Fields.h"
#include "io/TagsJson.h"
#include "model/DescriptorText.h"

namespace tb::cli {

Json descriptorJson(const Descriptor& descriptor)
{
    const Format format = descriptor.format;
    Json json{{"shape", shapeName(descriptor.shape())},
              {"width", descriptor.size().width},
              {"height", descriptor.size().height},
              {"depth", descriptor.size().depth},
              {"layers", descriptor.layers()},
              {"mipmapped", descriptor.isMipmapped()},
              {"mip_levels", descriptor.levelCount()},
              {"format", format.name()},
              {"channels", format.channels()},
              {"flags", flagsText(descriptor.flags & ~flag::kShape)},
              {"bytes", arrayBytes(descriptor)},
              {"driver_descriptor",
               {{"Width", descriptor.width},
                {"Height", descriptor.height},
                {"Depth", descriptor.depth},
                {"Format", fmt::format("CU_AD_FORMAT_{}", format.row().driverName)},
                {"NumChannels", format.channels()},
                {"Flags", descriptor.flags}}}};
    if (descriptor.memory == Memory::Pitched)
        json.update({{"pitch", rowPitch(descriptor)},
                     {"row_bytes", rowBytes(descriptor)},
                     {"allocated_bytes", allocatedBytes(descriptor)}});
    return json;
}

void reportArray(Report& report, const Descriptor& descriptor, const Tags& tags)
{
    report.json().update(descriptorJson(descriptor));
    Json fields;
    Fields writer(fields);
    Tags listed = tags;
    listTagFields(writer, listed, descriptor.format);
    for (const char* stored : {"gray_alpha", "premultiplied", "guessed", "orientation"})
        fields.erase(stored);
    const size_t axes = axisCount(descriptor.shape());
    if (tags.spacing)
        fields["spacing"] =
            std::vector(tags.spacing->step.begin(), tags.spacing->step.begin() + static_cast<int>(axes));
    report.json().update(fields);
    report.line("{:<12} {}", "array", summary(descriptor));
    report.line("{:<12} {}", "driver", driverText(descriptor));
    if (descriptor.memory == Memory::Pitched)
        report.line("{:<12} {}", "pitch", pitchText(descriptor));
    report.line("{:<12} {}{}", "content", contentName(tags.content), tags.isGuessed ? ", going by its format" : "");
    report.line("{:<12} {}{}", "color space", transferName(tags.transfer),
                tags.primaries == kSrgbPrimaries ? "" : ", primaries " + primariesText(tags.primaries));
    if (const Format plain = descriptor.format.decoded();
        tags.isColor() && tags.colorChannels(plain) < plain.channels())
        report.line("{:<12} {}", "alpha", alphaName(tags.alpha));
    if (tags.mips)
        report.line("{:<12} {}", "mips", mipRecipeText(*tags.mips));
    if (tags.spacing)
        report.line("{:<12} {}", "spacing", spacingText(*tags.spacing, axes));
    if (tags.windows)
        report.line("{:<12} {}", "data window", windowsText(*tags.windows));
    if (!tags.orientation.empty()) {
        report.json()["orientation"] = tags.orientation;
        report.line("{:<12} {} (rows are as stored)", "orientation", tags.orientation);
    }
    if (descriptor.format.isYuv())
        report.line("{:<12} BT.{}, {} range", "yuv", yuvMatrixName(tags.yuvMatrix), yuvRangeName(tags.yuvRange));
    report.line("{:<12} {}", "memory", formatBytes(allocatedBytes(descriptor)));
}

Json problemJson(const Problem& problem)
{
    return {{"rule", problem.rule}, {"message", problem.message}, {"fix", problem.fix}};
}

Json jsonExact(Number value)
{
    if (value != std::floor(value) || std::abs(value) <= 0x1p53 || value < -0x1p63 || value >= 0x1p64)
        return jsonNumber(static_cast<double>(value));
    return value < 0 ? Json(static_cast<std::int64_t>(value)) : Json(static_cast<std::uint64_t>(value));
}

Json entryJson(const EntryInfo& entry)
{
    Json json{{"name", entry.name}, {"type", typeName(entry.tensor.type)}};
    json["shape"] = entry.tensor.shape;
    if (!entry.tensor.channelNames.empty())
        json["channel_names"] = entry.tensor.channelNames;
    return json;
}

void reportTensor(Report& report, const SliceInfo& slice)
{
    const TensorInfo& info = slice.tensor;
    Json& json = report.json()["tensor"] = entryJson({slice.entry, info});
    json.erase("name");
    json["axes"] = slice.slicing.axes;
    if (!info.axisNames.empty())
        json["axis_names"] = info.axisNames;
    if (!slice.entry.empty())
        report.line("{:<12} {}", "entry", printable(slice.entry));
    report.line("{:<12} {}{}{}{}", "tensor", summary(info), info.shape.empty() ? "" : " as ", slice.slicing.axes,
                info.axisNames.empty() ? "" : ", named " + printable(join(info.axisNames, ", ")));
}

void reportEntries(Report& report, const std::vector<EntryInfo>& entries, bool withTable)
{
    constexpr size_t kWidest = 60;
    size_t width = 0;
    for (const EntryInfo& entry : entries)
        width = std::max(width, std::min(entry.name.size(), kWidest));
    report.json()["entries"] = Json::array();
    for (const EntryInfo& entry : entries) {
        if (entry.skipped.empty())
            report.json()["entries"].push_back(entryJson(entry));
        else
            report.json()["skipped"].push_back({{"name", entry.name}, {"what", entry.skipped}});
        if (withTable && entries.size() > 1)
            report.line("{:<{}}  {}", printable(entry.name), width,
                        entry.skipped.empty() ? summary(entry.tensor) : "skipped: " + printable(entry.skipped));
    }
}

void noteSkipped(Report& report, const TensorInput& input, std::string_view whose)
{
    if (const std::string names = skippedNames(input.file.list()); !names.empty())
        report.notes({fmt::format("{} also has {}, which {} left out.", whose, names,
                                  input.file.entries.size() - input.file.tensors().size() == 1 ? "is" : "are")});
}

} // namespace tb::cli
