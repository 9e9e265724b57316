#include "io/codecs/NpyHeader.h"

#include <algorithm>

namespace tb {
namespace {

/// The text that follows a key and its colon in the header's Python dictionary.
std::string_view npyField(std::string_view header, std::string_view key)
{
    const size_t colon = header.find(':', header.find(key));
    return colon == std::string_view::npos ? "" : trimmed(header.substr(colon + 1));
}

Result<Scalars> npyScalar(std::string_view field)
{
    if (!field.starts_with('\'') && !field.starts_with('"'))
        return fail(ErrorKind::UnsupportedFile,
                    "It holds records, not numbers. Save one field of them, as with np.save(path, a[\"field\"]).");
    std::string_view type = field.substr(1, field.find(field[0], 1) - 1);
    const std::string_view whole = type;
    const bool bigEndian = type.starts_with('>');
    type.remove_prefix(std::min(type.find_first_not_of("<>|="), type.size()));
    const size_t bytes = type.empty() ? 0 : parseUnsigned(type.substr(1)).value_or(0);
    const size_t kind = type.empty() ? std::string_view::npos : std::string_view("uifb").find(type[0]);
    if (kind == std::string_view::npos || bytes == 0 || bytes > 8) {
        return fail(ErrorKind::UnsupportedFile,
                    "Its type, {}, is not bool, an integer or a float of up to 64 bits. Convert it with astype{}.",
                    whole.substr(0, 16), type.starts_with('c') ? ", or view complex numbers as two floats" : "");
    }
    constexpr std::array kKinds{ScalarKind::Unsigned, ScalarKind::Signed, ScalarKind::Float, ScalarKind::Unsigned};
    return Scalars{kKinds[kind], bytes, 1, bigEndian};
}

/// For a shape that the user named: our own files' axes, with or without channels. Empty where that does not fit.
std::string npyAxesForShape(const std::vector<size_t>& shape, Shape wanted)
{
    constexpr std::array kAxes{"w", "hw", "dhw", "nw", "nhw", "fhw", "nfhw", "w", "hw"};
    std::string axes = kAxes[static_cast<size_t>(wanted)];
    if (shape.size() == axes.size() + 1 && shape.back() <= 4)
        axes += 'c';
    const size_t faces = axes.find('f');
    const bool fits = shape.size() == axes.size() &&
                      (faces == std::string::npos || (shape[faces] == kFaces && shape[faces + 1] == shape[faces + 2]));
    // One color picture is more likely than many layers that are 3 texels wide.
    return fits && (axes != "nhw" || shape.back() > 4) ? axes : "";
}

std::string guessNpyAxes(const std::vector<size_t>& shape)
{
    const auto few = [&](size_t axis) { return shape[axis] <= 4; };
    switch (shape.size()) {
    case 1: return "w";
    case 2: return "hw";
    case 3: return few(2) ? "hwc" : few(0) ? "chw" : "dhw";
    case 4: return few(3) ? "dhwc" : few(1) ? "nchw" : "";
    case 5: return few(4) && shape[1] == kFaces ? "nfhwc" : shape[0] == 1 && few(1) ? "ncdhw" : "";
    default: return "";
    }
}

std::string npyShapeText(const std::vector<size_t>& shape)
{
    std::vector<std::string> lengths;
    std::ranges::transform(shape, std::back_inserter(lengths), [](size_t length) { return std::to_string(length); });
    return "(" + join(lengths, ", ") + ")";
}

} // namespace

Result<NpyHeader> readNpyHeader(const InputFile& file)
{
    const auto major = TB_TRY(file.readValue<std::uint8_t>(kNpyMagic.size()));
    size_t length = TB_TRY(file.readValue<std::uint32_t>(kNpyMagic.size() + 2));
    length &= major == 1 ? 0xffffU : ~0U;
    const size_t start = kNpyMagic.size() + (major == 1 ? 4 : 6);
    TB_TRY(file.require(start, length));
    const std::string text = TB_TRY(file.head(start + std::min(length, kMiB))).substr(start);

    const std::string_view shape = npyField(text, "shape");
    if (!shape.starts_with('(') || shape.find(')') == std::string_view::npos)
        return fail(ErrorKind::DamagedFile, "The header gives no shape.");
    NpyHeader header{{}, npyField(text, "fortran_order").starts_with("True"), {}, start + length};
    header.scalar = TB_TRY(npyScalar(npyField(text, "descr")));
    header.isBool = npyField(text, "descr").substr(0, 5).find("b1") != std::string_view::npos;
    size_t bytes = header.scalar.bytes;
    // Python 2 wrote long integers with an L.
    for (const std::string& piece : split(shape.substr(1, shape.find(')') - 1), ",L")) {
        if (piece.empty())
            continue;
        header.shape.push_back(parseUnsigned(piece).value_or(0));
        bytes = checkedProduct(bytes, header.shape.back());
    }
    if (bytes == 0)
        return fail(ErrorKind::UnsupportedFile, "The array is empty: its shape is {}.", npyShapeText(header.shape));
    if (header.shape.empty())
        header.shape = {1};
    TB_TRY(file.require(header.dataOffset, bytes));
    return header;
}

Result<std::string> chooseNpyAxes(const std::vector<size_t>& shape, const std::string& given,
                                  std::optional<Shape> wanted, Notes& notes)
{
    std::string axes = toLower(given);
    if (axes.empty()) {
        axes = wanted ? npyAxesForShape(shape, *wanted) : "";
        axes = axes.empty() ? guessNpyAxes(shape) : axes;
        if (axes.empty()) {
            return fail(
                ErrorKind::UnsupportedFile, Remedy{Setting::NpyAxes},
                "The shape {} has no obvious channel axis of at most 4. Name its axes, or save a part of the array.",
                npyShapeText(shape));
        }
        notes.emplace_back(fmt::format("The shape {} is read as {}.", npyShapeText(shape), axes),
                           Remedy{Setting::NpyAxes});
    }
    const auto length = [&](char axis) { return axes.find(axis) < shape.size() ? shape[axes.find(axis)] : 1; };
    const auto has = [&](char axis) { return axes.find(axis) != std::string::npos; };
    const bool distinct = std::ranges::all_of(axes, [&](char axis) { return std::ranges::count(axes, axis) == 1; });
    if (axes.size() != shape.size() || axes.find_first_not_of("nfdhwc") != std::string::npos || !distinct ||
        !has('w')) {
        return fail(ErrorKind::BadArgument,
                    "The axes \"{}\" do not name the shape {}: give one letter for each, out of n (layers), f (faces), "
                    "d, h, w and c, with w among them.",
                    axes, npyShapeText(shape));
    }
    if (length('c') > 4 || (has('f') && (length('f') != kFaces || has('d') || !has('h'))) ||
        (has('d') && length('n') > 1)) {
        return fail(ErrorKind::BadArgument,
                    "As {}, the shape {} is no CUDA array: those have at most 4 channels, 6 faces to a cube, and no "
                    "layers of volumes.",
                    axes, npyShapeText(shape));
    }
    return axes;
}

} // namespace tb
