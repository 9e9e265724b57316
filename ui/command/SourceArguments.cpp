#include "ui/command/SourceArguments.h"

#include "edits/EditParameter.h"
#include "import/ImportMeaning.h"
#include "model/DescriptorText.h"
#include "model/FormatNames.h"
#include "ui/command/OptionWords.h"

namespace tb::ui {
namespace {

/// Keeps "..", which means something else without the symbolic link before it.
std::string pathWord(const Path& path)
{
    std::error_code error;
    const Path whole = std::filesystem::absolute(path, error);
    return error ? "." / path : whole;
}

/// Names the choices that differ from `given`. `cube` is empty, or a number and a colon.
void addFacesOfCube(OptionWords& line, const std::string& cube, const std::array<Path, kFaces>& files,
                    const FaceChoices& choices, const FaceChoices& given)
{
    for (size_t face = 0; face < kFaces; ++face) {
        const std::string name = cube + toLower(faceName(face));
        if (!files[face].empty())
            line.add("--face-file", name + '=' + pathWord(files[face]));
        if (const auto& [from, turn] = choices[face]; choices[face] != given[face])
            line.add("--face-from",
                     fmt::format("{}={}{}{}{}", name, toLower(faceName(from)), turn.transposed ? ",transpose" : "",
                                 turn.flipX ? ",flip-x" : "", turn.flipY ? ",flip-y" : ""));
    }
}

void addArrangementOptions(OptionWords& line, const ImportRequest& request)
{
    addFacesOfCube(line, {}, request.faceFiles, request.faces, kFacesAsFound);
    for (const CubeChoices& choices : request.cubes)
        addFacesOfCube(line, fmt::format("{}:", choices.cube), choices.files, choices.faces, request.faces);
    line.add("--grid", request.grid, gridText);
    line.add("--level-files", request.levelFiles, switchText);
    line.add("--layout", request.layout, layoutName);
    if (request.yawDegrees != 0)
        line.add("--yaw", fmt::format("{}", request.yawDegrees));
    line.addSwitch("--mirror", request.mirror);
}

void addRawOptions(OptionWords& line, const RawLayout& raw)
{
    line.add("--raw-format", raw.format);
    line.addDimensions("--raw-size", raw.size);
    if (raw.offset != 0)
        line.addCount("--raw-offset", raw.offset);
    if (raw.pitch != 0)
        line.addCount("--raw-pitch", raw.pitch);
    line.addSwitch("--raw-big-endian", raw.bigEndian);
    line.addSwitch("--raw-ignore-rest", raw.ignoresRest);
    line.addCount("--chroma-offset", raw.chromaOffset);
    line.add("--frames", raw.frames, [](size_t count) { return count == kAllFrames ? "all" : std::to_string(count); });
}

void addFileOptions(OptionWords& line, const ReadOptions& reading, const Selection& selection)
{
    const SliceChoice& slice = reading.slice;
    if (!reading.entry.empty())
        line.add("--entry", reading.entry);
    if (!slice.axes.empty())
        line.add("--axes", slice.axes);
    if (!slice.index.empty())
        line.add("--index", fmt::format("{}", fmt::join(slice.index, ",")));
    if (!slice.channels.empty())
        line.add("--pick-channels", join(slice.channels, ","));
    if (slice.part != ComplexPart::Both)
        line.add("--part", kComplexPartNames.at(static_cast<size_t>(slice.part)));
    line.addCount("--page", reading.tiffPage);
    if (reading.raw)
        addRawOptions(line, *reading.raw);
    line.add("--crop", selection.crop, [](const Selection::Crop& crop) {
        return fmt::format("{}x{}+{}+{}", crop.width, crop.height, crop.x, crop.y);
    });
    line.add("--slices", selection.slices, [](const Selection::Range& range) {
        return fmt::format("{}:{}", range.first, range.end == kOverflowedSize ? "" : std::to_string(range.end));
    });
    line.addDimensions("--step", selection.step);
}

void addDescriptorOptions(OptionWords& line, const ImportRequest& request)
{
    line.add("--shape", request.shape, shapeName);
    line.addDimensions("--size", request.size);
    line.addCount("--layers", request.layers);
    // Beside a format, a request's channel count does nothing, whereas the option would change the format.
    if (request.format && request.formatNamesSrgb)
        line.add("--format", std::string("R8G8B8A8", 2 * request.format->channels()) + "_SRGB");
    else if (request.format)
        line.add("--format", request.format->name());
    else
        line.addCount("--channels", request.channels);
    line.add("--flags", request.flags, flagsText);
    line.add("--mips", request.mipLevels,
             [](size_t count) { return count == kFullMipChain ? "full" : std::to_string(count); });
    line.addCount("--pitch", request.pitch);
}

void addTagOptions(OptionWords& line, const ImportRequest& request)
{
    line.add("--content", request.content, contentName);
    line.add("--color-space", request.colorSpace, transferName);
    line.add("--alpha", request.alpha, alphaName);
    line.add("--spacing", request.spacing, [](const auto& step) { return fmt::format("{}", fmt::join(step, ", ")); });
    if (request.unit)
        line.add("--unit", *request.unit);
    line.add("--yuv-matrix", request.yuvMatrix, yuvMatrixName);
    line.add("--yuv-range", request.yuvRange, yuvRangeName);
    line.addSwitch("--normalize", request.normalize);
    line.addSwitch("--keep-values", request.keepValues);
}

Result<std::vector<std::string>> requestArguments(const ImportRequest& request)
{
    if (request.plainNames)
        return fail(ErrorKind::BadArgument,
                    "The command line cannot put files in the order of an earlier Texelbench. Open them again.");
    if (request.takesNewest)
        return fail(ErrorKind::BadArgument, "The command line does not watch folders. Open the file itself.");
    if (request.reading.shape && request.reading.shape != request.shape)
        return fail(ErrorKind::BadArgument, "The command line cannot give the files another shape than the array.");
    OptionWords line;
    for (const Path& input : request.inputs)
        line.words.push_back(pathWord(input));
    addFileOptions(line, request.reading, request.selection);
    addArrangementOptions(line, request);
    addDescriptorOptions(line, request);
    addTagOptions(line, request);
    return std::move(line.words);
}

/// The request without inputs that makes this array. It names the tags that the format does not imply.
Result<ImportRequest> requestForZeroed(const Descriptor& descriptor, const Tags& tags)
{
    ImportRequest request;
    const Extent size = descriptor.size();
    request.shape = descriptor.shape();
    request.size = {size.width, size.height, size.depth};
    request.size.resize(axisCount(descriptor.shape()));
    request.format = descriptor.format;
    request.flags = descriptor.flags & ~flag::kShape;
    if (isLayered(descriptor.shape()))
        request.layers = descriptor.layers();
    if (descriptor.isMipmapped())
        request.mipLevels = descriptor.mipLevels;
    if (descriptor.pitch != 0)
        request.pitch = descriptor.pitch;

    const Tags guessed = guessedTags(descriptor.format);
    const auto givesTags = [&] { return requestedTags(guessed, descriptor.format, request) == tags; };
    if (tags.yuvMatrix != guessed.yuvMatrix || tags.yuvRange != guessed.yuvRange)
        std::tie(request.yuvMatrix, request.yuvRange) = std::tie(tags.yuvMatrix, tags.yuvRange);
    if (tags.spacing)
        std::tie(request.spacing, request.unit) = std::tie(tags.spacing->step, tags.spacing->unit);
    if (!givesTags())
        request.colorSpace = tags.transfer;
    if (!givesTags())
        request.content = tags.content;
    if (!givesTags())
        request.alpha = tags.alpha;
    if (!givesTags())
        return fail(ErrorKind::BadArgument, "The command line cannot give a new array these tags.");
    return request;
}

} // namespace

Result<std::vector<std::string>> sourceArguments(const ArraySource& source)
{
    if (const auto* request = std::get_if<ImportRequest>(&source))
        return requestArguments(*request);
    if (const auto* zeroed = std::get_if<ArrayDescription>(&source))
        return requestForZeroed(zeroed->descriptor, zeroed->tags).and_then(requestArguments);
    return fail(ErrorKind::BadArgument,
                "The command line cannot make the built-in samples. Save the array, and open that file.");
}

} // namespace tb::ui
