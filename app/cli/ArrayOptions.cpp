#include "app/cli/ArrayOptions.h"

#include "app/cli/FaceOptions.h"
#include "app/cli/Outputs.h"
#include "app/cli/TensorOptions.h"
#include "base/NumberText.h"
#include "edits/EditParameter.h"
#include "model/DescriptorText.h"
#include "model/FormatNames.h"
#include "model/Validation.h"

#include <algorithm>

namespace tb::cli {
namespace {

Result<int> parseChannelCount(std::string_view text)
{
    const size_t count = TB_TRY(parseCount(text));
    if (count > static_cast<size_t>(std::numeric_limits<int>::max()))
        return fail(ErrorKind::BadArgument, "{} is too large to be a channel count.", text);
    return static_cast<int>(count);
}

/// The layouts of cubes, "grid", or columns by rows.
Result<void> readOutputLayout(std::string_view text, ExportRequest& request)
{
    const Result<CubeLayout> layout = parseLayout(text);
    if (layout)
        request.layout = *layout;
    else if (toLower(text) == "grid")
        request.grid = kAnyGrid;
    else if (!text.empty() && text.front() >= '0' && text.front() <= '9')
        request.grid = TB_TRY(parseSliceGrid(text));
    else
        return fail(ErrorKind::BadArgument, "{} Slices and layers take the two strips, grid and COLUMNSxROWS.",
                    layout.error().cause);
    return {};
}

Options fileOptions()
{
    return {{"--crop", "X,Y,W,H", "Load only this rectangle of each image"},
            {"--slices", "A:B", "Load only the slices or layers from A up to but without B"},
            {"--step", "N|X,Y,Z", "Load every Nth slice or, of a lone image, every Nth row and column"},
            {"--page", "N", "One page of a TIFF file, counted from 0"},
            {"--raw-format", "FORMAT", "Read headerless data of this format; rgb8, bgra8, f64x1 and yuv420p work too"},
            {"--raw-size", "W[xH[xD]]", "Its size; D counts slices, layers or faces"},
            {"--raw-offset", "BYTES", "What to skip at its start"},
            {"--raw-pitch", "BYTES", "From one row to the next"},
            {"--raw-big-endian", "", "Its values have their highest byte first"},
            {"--raw-ignore-rest", "", "Allow bytes after it"},
            {"--chroma-offset", "BYTES", "From the start of a YUV frame to its chroma"},
            {"--frames", "N|all", "The frames of raw video to load, as layers"},
            {"--yuv-matrix", "MATRIX", "601, 709 (the default) or 2020"},
            {"--yuv-range", "RANGE", "limited (the default) or full"}};
}

Result<void> readRawOptions(const Arguments& arguments, ReadOptions& reading)
{
    const std::vector<std::string> names{"--raw-format",     "--raw-size",      "--raw-offset", "--raw-pitch",
                                         "--raw-big-endian", "--chroma-offset", "--frames",     "--raw-ignore-rest"};
    if (std::ranges::none_of(names, [&](const std::string& name) { return arguments.has(name); }))
        return {};
    RawLayout& raw = reading.raw.emplace();
    raw.format = arguments.text("--raw-format");
    raw.bigEndian = arguments.has("--raw-big-endian");
    raw.ignoresRest = arguments.has("--raw-ignore-rest");
    TB_TRY(arguments.read("--raw-size", raw.size, parseDimensions));
    TB_TRY(arguments.read("--raw-offset", raw.offset, parseCount));
    TB_TRY(arguments.read("--raw-pitch", raw.pitch, parseCount));
    TB_TRY(arguments.read("--chroma-offset", raw.chromaOffset, parseCount));
    return arguments.read("--frames", raw.frames,
                          [](std::string_view text) { return toLower(text) == "all" ? kAllFrames : parseCount(text); });
}

Result<void> readFileOptions(const Arguments& arguments, ImportRequest& request)
{
    TB_TRY(arguments.read("--crop", request.selection.crop, parseCrop));
    TB_TRY(arguments.read("--slices", request.selection.slices, parseSliceRange));
    TB_TRY(arguments.read("--step", request.selection.step, parseDimensions));
    TB_TRY(arguments.read("--page", request.reading.tiffPage, parseCount));
    TB_TRY(arguments.read("--yuv-matrix", request.yuvMatrix, parseYuvMatrix));
    TB_TRY(arguments.read("--yuv-range", request.yuvRange, parseYuvRange));
    TB_TRY(readTensorOptions(arguments, request.reading));
    return readRawOptions(arguments, request.reading);
}

} // namespace

Result<double> parseFinite(std::string_view text)
{
    if (const auto number = parseReal(text); number && std::isfinite(*number))
        return *number;
    return fail(ErrorKind::BadArgument, "\"{}\" is not a finite number.", text);
}

Result<std::vector<double>> parseFinites(std::string_view text, size_t least, size_t most)
{
    std::vector<double> numbers;
    const std::vector<std::string> words = TB_TRY(splitNumbers(text, most));
    numbers.reserve(words.size());
    for (const std::string& word : words)
        numbers.push_back(TB_TRY(parseFinite(word)));
    if (numbers.size() < least || numbers.size() > most)
        return fail(ErrorKind::BadArgument, "\"{}\" should be {}{} numbers, separated by commas.", text,
                    least < most ? fmt::format("{} to ", least) : "", most);
    return numbers;
}

Result<size_t> parseMipCount(std::string_view text)
{
    return toLower(text) == "full" ? kFullMipChain : parseCount(text);
}

Options descriptorOptions()
{
    return {{"--shape", "SHAPE", "1d, 2d, 3d, 1d-layered, 2d-layered, cubemap, cubemap-layered, linear or pitch2d"},
            {"--size", "W[xH[xD]]", "Size in texels; a cube's side"},
            {"--layers", "N", "Layers, or cubes"},
            {"--format", "FORMAT", "u8x4, f16x2, unorm16x1, uchar4, rgba16f, CU_AD_FORMAT_HALF, ..."},
            {"--channels", "N", "Override the format's channel count"},
            {"--flags", "FLAGS", "A number, or names such as surface,gather"},
            {"--mips", "N|full", "Mip levels; even 1 makes a mipmapped array"},
            {"--pitch", "BYTES", "Of pitch2d; by default that of cudaMallocPitch"}};
}

Result<void> readDescriptorOptions(const Arguments& arguments, ImportRequest& request)
{
    TB_TRY(arguments.read("--shape", request.shape, parseShape));
    TB_TRY(arguments.read("--size", request.size, parseDimensions));
    TB_TRY(arguments.read("--layers", request.layers, parseCount));
    TB_TRY(arguments.read("--channels", request.channels, parseChannelCount));
    TB_TRY(arguments.read("--format", request.format, [&](std::string_view text) -> Result<Format> {
        const Result<NamedFormat> named = parseArrayFormat(text, request.channels);
        request.formatNamesSrgb = named && named->srgb;
        return named.map([](const NamedFormat& found) { return found.format; });
    }));
    TB_TRY(arguments.read("--pitch", request.pitch, parseCount));
    TB_TRY(arguments.read("--flags", request.flags, parseFlags));
    return arguments.read("--mips", request.mipLevels, parseMipCount);
}

Options inputOptions()
{
    return Options{{"IN", "PATH", "A file, several files or a folder", true}} + descriptorOptions() +
           Options{
               {"--layout", "LAYOUT",
                "How the input holds a cube: faces, h-cross, v-cross, h-strip, v-strip, 3x2, equirect, octahedral"},
               {"--face-file", "[CUBE:]FACE=FILE", "Assign a file to a face, as in +y=sky.png or 2:+y=sky.png", true},
               {"--face-from", "[CUBE:]FACE=SOURCE",
                "Take a face from another, in each cube or in one, with transpose, flip-x or flip-y: +x=-x,flip-y",
                true},
               {"--grid", "COLSxROWS[:N]", "Cut each picture into slices or layers, N of them; 1x1 keeps it whole"},
               {"--level-files", "yes|no", "Whether the files are mip levels; by default their names and sizes tell"},
               {"--yaw", "DEGREES", "Turn a panorama, so that +Z looks this far to the right of its center"},
               {"--mirror", "", "Flip X, which gives the right-handed axes of OpenEXR and USD"},
               {"--content", "KIND", "What the values are: color, data, normal, labels or flow"},
               {"--color-space", "SPACE",
                "The curve of color, whatever the file says: srgb, linear, pq, gamma1.8, ..."},
               {"--alpha", "KIND", "Likewise its alpha: straight, premultiplied, or none for another fourth channel"},
               {"--spacing", "X,Y,Z", "Likewise the distance between texels"},
               {"--unit", "UNIT", "And its unit"},
               {"--normalize", "",
                "An integer type's maximum stands for 1, and data that a file would clamp is scaled to fit"},
               {"--keep-values", "",
                "Take values as plain numbers: convert no curve, alpha or scale, and clamp what does not fit"}} +
           tensorOptions() + fileOptions() + deviceOption();
}

static Result<void> readTagOptions(const Arguments& arguments, ImportRequest& request)
{
    TB_TRY(arguments.read("--content", request.content, parseContent));
    TB_TRY(arguments.read("--color-space", request.colorSpace, parseTransfer));
    TB_TRY(arguments.read("--alpha", request.alpha, parseAlpha));
    TB_TRY(arguments.read("--spacing", request.spacing, parseSpacing));
    if (arguments.has("--unit"))
        request.unit = arguments.text("--unit");
    return {};
}

Result<ImportRequest> readInputOptions(const Arguments& arguments)
{
    ImportRequest request;
    for (const std::string& input : arguments.all("IN"))
        request.inputs.emplace_back(input);
    TB_TRY(readDescriptorOptions(arguments, request));
    TB_TRY(arguments.read("--layout", request.layout, parseLayout));
    TB_TRY(readFaceOptions(arguments, request));
    TB_TRY(arguments.read("--grid", request.grid, parseSliceGrid));
    TB_TRY(arguments.read("--level-files", request.levelFiles, parseSwitch));
    TB_TRY(arguments.read("--yaw", request.yawDegrees, parseFinite));
    TB_TRY(readTagOptions(arguments, request));
    request.keepValues = arguments.has("--keep-values");
    request.output = outputNamesOf(arguments);
    request.mirror = arguments.has("--mirror");
    request.normalize = arguments.has("--normalize");
    TB_TRY(readFileOptions(arguments, request));
    return request;
}

bool namesInput(const Arguments& arguments)
{
    return arguments.has("IN") || arguments.has("--face-file");
}

Options partOptions()
{
    return {{"--level", "N", "This mip level only"},
            {"--layer", "N", "This layer, cube or slice only"},
            {"--face", "FACE", "This face only: +x -x +y -y +z -z"}};
}

Result<void> readPartOptions(const Arguments& arguments, ArrayPart& part)
{
    TB_TRY(arguments.read("--level", part.level, parseCount));
    TB_TRY(arguments.read("--layer", part.layer, parseCount));
    return arguments.read("--face", part.face, parseFace);
}

Result<Region> withRectangle(const Descriptor& descriptor, Region images, std::string_view text)
{
    const auto rectangle = TB_TRY(parseCrop(text));
    const Region narrowed{
        images.level, rectangle.x, rectangle.y, images.z, {rectangle.width, rectangle.height, images.size.depth}};
    TB_TRY(checkTexels(descriptor, narrowed));
    return narrowed;
}

Result<Region> withTexel(const Descriptor& descriptor, const Region& images, std::string_view text)
{
    const std::vector<std::string> words = TB_TRY(splitNumbers(text, 3));
    std::array<size_t, 3> place{};
    for (size_t axis = 0; axis < std::max<size_t>(words.size(), 1); ++axis) {
        const auto number = axis < std::min(words.size(), place.size()) ? parseUnsigned(words[axis]) : std::nullopt;
        if (!number)
            return fail(ErrorKind::BadArgument, "\"{}\" is not a texel. Give X, X,Y or X,Y,Z.", text);
        place[axis] = *number;
    }
    const Region texel{images.level, place[0], place[1], checkedAdd(images.z, place[2]), {}};
    TB_TRY(checkTexels(descriptor, texel));
    return texel;
}

Options outputOptions()
{
    return Options{{"-o,--output", "OUT", "The file to write; its ending chooses the kind"},
                   {"--out-layout", "LAYOUT",
                    "A cube as --layout has it; slices or layers as h-strip, v-strip, grid or COLSxROWS"},
                   {"--each-level", "", "Write each mip level to files of its own: NAME_mip0, NAME_mip1, ..."},
                   {"--series", "", "Write each image to a numbered file of its own"}} +
           partOptions() + forceOption();
}

Result<ExportRequest> readOutputOptions(const Arguments& arguments)
{
    ExportRequest request{arguments.text("--output")};
    if (request.path.empty())
        return fail(ErrorKind::BadArgument, "No output was given. Name one with -o.");
    if (arguments.has("--out-layout"))
        TB_TRY(attempting("use --out-layout", readOutputLayout(arguments.text("--out-layout"), request)));
    request.eachLevel = arguments.has("--each-level");
    TB_TRY(readPartOptions(arguments, request.part));
    request.series = arguments.has("--series");
    request.keepValues = arguments.has("--keep-values");
    request.normalize = arguments.has("--normalize");
    request.replace = arguments.has("--force");
    return request;
}

} // namespace tb::cli
