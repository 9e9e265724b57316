#include "workflows/ExportPlan.h"

#include "io/ArrayDescription.h"
#include "io/FaceNames.h"
#include "model/DescriptorText.h"
#include "workflows/import/ImportRequest.h"

namespace tb {
namespace {

Path seriesPath(const Path& path, size_t index, size_t count, bool asFaces)
{
    const size_t numbers = asFaces ? count / kFaces : count;
    const size_t digits = std::max<size_t>(std::to_string(numbers - 1).size(), 3);
    std::string stem = path.stem().string();
    if (numbers > 1)
        stem += fmt::format("_{:0{}}", asFaces ? index / kFaces : index, digits);
    if (asFaces)
        stem += fmt::format("_{}", faceFileSuffix(index % kFaces));
    return path.parent_path() / (stem + path.extension().string());
}

/// Saving changes values in two cases only: where readers would otherwise show the wrong brightness.
void chooseTransfer(Format format, const ExportRequest& request, ExportPlan& plan)
{
    const Format plain = format.decoded();
    const bool isColor = plain.channels() == 4 || plan.tags.grayAlpha;
    const bool isSrgb = plan.tags.colorSpace == ColorSpace::Srgb;
    const Encoder& encoder = *plan.encoder;
    if (request.keepValues)
        return;
    if (encoder.expects == Encoder::Expects::Srgb && !isSrgb && isColor && texel::isFloat(plain.encoding())) {
        plan.conversion.transfer = texel::Transfer::EncodeSrgb;
        plan.tags.colorSpace = ColorSpace::Srgb;
        plan.notes.push_back(fmt::format("Linear color is encoded as sRGB for {}.", encoder.name));
    } else if (encoder.expects == Encoder::Expects::Linear && isSrgb) {
        plan.conversion.transfer = texel::Transfer::DecodeSrgb;
        plan.tags.colorSpace = ColorSpace::Linear;
        plan.notes.push_back(fmt::format("sRGB color is decoded to linear for {}.", encoder.name));
    }
}

void noteFormatLosses(Format format, Format stored, ExportPlan& plan)
{
    const std::string_view kind = plan.encoder->name;
    if (!format.isPlain() && stored.isPlain())
        plan.losses.push_back(fmt::format("The {} texels are decoded to {}.", format.name(), stored.name()));
    if (!plan.encoder->inherentLoss.empty())
        plan.losses.emplace_back(plan.encoder->inherentLoss);
    const Encoding from = format.decoded().encoding();
    const Encoding to = stored.decoded().encoding();
    if (texel::isFloat(from) && !texel::isFloat(to)) {
        plan.losses.push_back(
            fmt::format("{} holds 0 to 1 in {} steps: values are rounded, and those outside are clamped.", kind,
                        texel::fullScaleCode(to, 0) + 1));
    } else if (!texel::isFloat(to) && (texel::fullScaleCode(from, 0) > texel::fullScaleCode(to, 0) ||
                                       (texel::hasNegativeCodes(from) && !texel::hasNegativeCodes(to)))) {
        const bool keepsCodes = texel::isInteger(from) && !plan.conversion.normalize;
        plan.losses.push_back(
            fmt::format("{} holds codes from 0 to {}: {}.", kind, texel::fullScaleCode(to, 0),
                        keepsCodes ? "others are clamped" : "values are rounded to them, and negative ones clamped"));
    } else if (to == Encoding::F32 && (from == Encoding::I32 || from == Encoding::U32)) {
        plan.losses.push_back(fmt::format("{} holds these as floats: integers past 16777216 are rounded.", kind));
    }
}

Result<ExportPlan> planFiles(const Descriptor& descriptor, const Tags& tags, const ExportRequest& request)
{
    ExportPlan plan;
    plan.encoder = TB_TRY(encoderFor(request.path));
    plan.firstLevel = request.part.level.value_or(0);
    plan.equirect = equirectFor(request.yawDegrees, false);
    plan.replace = request.replace;
    plan.tags = tags;
    const PickedImages picked = TB_TRY(pickImages(descriptor, request.part));
    if (request.layout && !isCube(picked.shape))
        return fail(ErrorKind::BadArgument, "A layout arranges the six faces of a cube, and this is a {}.",
                    shapeNoun(picked.shape));
    const Encoder& encoder = *plan.encoder;
    const bool oneImagePerFile = encoder.holds == Encoder::Holds::OneImage;

    if (request.layout != CubeLayout::Faces)
        plan.layout = request.layout;
    if (!request.layout && !request.series && isCube(picked.shape) && oneImagePerFile) {
        plan.layout = CubeLayout::HCross;
        plan.notes.push_back(fmt::format("{} holds one image, so each cube is written as an h-cross.", encoder.name));
    }
    const Format stored =
        TB_TRY(encoder.storedFormat(plan.layout ? descriptor.format.decoded() : descriptor.format, tags));
    plan.conversion.normalize = request.normalize && !texel::isInteger(stored.encoding());
    chooseTransfer(descriptor.format, request, plan);
    noteFormatLosses(descriptor.format, stored, plan);
    if (plan.layout == CubeLayout::Equirect)
        plan.losses.emplace_back("A panorama is resampled, so it does not give the same texels back.");
    plan.tags = convertedTags(plan.tags, descriptor.format, stored);

    Extent size = descriptor.levelExtent(plan.firstLevel);
    Shape shape = picked.shape;
    const size_t imagesPerItem = plan.layout ? kFaces : 1;
    const size_t items = picked.region.size.depth / imagesPerItem;
    if (plan.layout) {
        size = layoutSize(*plan.layout, size.width);
        shape = isLayered(shape) ? Shape::TwoDLayered : Shape::TwoD;
    }
    const bool keepsMips = encoder.holds == Encoder::Holds::WholeArray && !request.part.level && !plan.layout &&
                           (descriptor.shape() != Shape::ThreeD || (!request.part.layer && !request.series));
    if (!keepsMips && !request.part.level && descriptor.levelCount() > 1)
        plan.losses.push_back(fmt::format("Only mip level 0 of {} is written.", descriptor.levelCount()));
    const auto fileDescriptor = [&](Shape fileShape, size_t layers) {
        Descriptor written =
            Descriptor::of(fileShape, size, layers, stored,
                           descriptor.flags & ~flag::kShape & ~(stored == descriptor.format ? 0 : flag::kVideo),
                           keepsMips ? descriptor.mipLevels : 0);
        written.pitch = fileShape == Shape::Pitch2D ? descriptor.pitch : 0;
        return written;
    };

    if (items == 1 || !(oneImagePerFile || request.series || request.layout == CubeLayout::Faces)) {
        plan.files.push_back(
            {request.path, fileDescriptor(shape, isCube(shape) ? items / kFaces : items), picked.region.z});
        return plan;
    }
    for (size_t item = 0; item < items; ++item) {
        plan.files.push_back({seriesPath(request.path, item, items, isCube(shape)),
                              fileDescriptor(isOneDimensional(shape) ? Shape::OneD : Shape::TwoD, 1),
                              picked.region.z + item * imagesPerItem});
    }
    plan.notes.push_back(fmt::format("The images go to {} files, {} to {}.", items,
                                     plan.files.front().path.filename().string(),
                                     plan.files.back().path.filename().string()));
    return plan;
}

} // namespace

std::vector<Path> writtenPaths(const ExportPlan& plan)
{
    std::vector<Path> paths;
    for (const ExportedFile& file : plan.files) {
        paths.push_back(file.path);
        if (plan.encoder->hasDescriptionFile)
            paths.push_back(rawDescriptionPath(file.path));
    }
    return paths;
}

Result<ExportPlan> planExport(const Descriptor& descriptor, const Tags& tags, const ExportRequest& request)
{
    return attempting(fmt::format("write {}", request.path.string()), planFiles(descriptor, tags, request));
}

} // namespace tb
