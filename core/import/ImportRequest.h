#pragma once

#include "io/CubeLayout.h"
#include "io/Selection.h"
#include "io/Series.h"
#include "io/SliceGrid.h"
#include "model/FaceChoices.h"
#include "texel/Cube.h"

namespace tb {

/// As a mip count: down to one texel.
constexpr size_t kFullMipChain = kOverflowedSize;

/// What is asked for one cube of the input alone.
struct CubeChoices {
    size_t cube = 0;
    std::array<Path, kFaces> files;    ///< These replace the cube's faces as they were found, or fill its gaps.
    FaceChoices faces = kFacesAsFound; ///< Applied after that, instead of the request's own.
};

/// What the user asked to load. Whatever is not set follows from the files.
struct ImportRequest {
    std::vector<Path> inputs;           ///< Files and folders.
    std::array<Path, kFaces> faceFiles; ///< Files assigned to faces, whatever their names.
    ReadOptions reading;
    Selection selection;
    /// A lone tensor stays one, and the array shows a slice of it, unless the request asksForArray(). Otherwise all its
    /// slices become layers.
    bool keepsTensor = false;
    bool takesNewest = false; ///< Of a folder, the one file that was last written.
    /// Takes the files in natural order however they were given, and faces only as their axis or direction says. Stored
    /// requests that lack this field mean that.
    bool plainNames = false;

    std::optional<Shape> shape;
    std::optional<CubeLayout> layout;
    FaceChoices faces = kFacesAsFound; ///< For every cube that `cubes` lacks.
    std::vector<CubeChoices> cubes;
    /// How each picture is cut into slices or layers. Unset, a lone picture that is to become several images is cut as
    /// its proportions say.
    std::optional<SliceGrid> grid;
    std::optional<bool> levelFiles; ///< Whether the files are mip levels. Unset, their names and sizes tell.
    double yawDegrees = 0;          ///< For panoramas.
    bool mirror = false;

    std::vector<size_t> size; ///< Width, or more. Images of another size are scaled to it.
    std::optional<size_t> layers;
    std::optional<size_t> mipLevels; ///< 0 for a plain array.
    std::optional<Format> format;
    bool formatNamesSrgb = false; ///< As R8G8B8A8_SRGB does, which is unorm8x4 that holds sRGB color.
    std::optional<int> channels;
    std::optional<Flags> flags;
    std::optional<size_t> pitch;
    // These replace the tags of the files, and change no value by themselves.
    std::optional<Content> content;
    std::optional<texel::Transfer> colorSpace;
    std::optional<Alpha> alpha;
    std::optional<std::array<double, 3>> spacing;
    std::optional<std::string> unit;
    std::optional<YuvMatrix> yuvMatrix; ///< Of YUV that is read, and of YUV that is made.
    std::optional<YuvRange> yuvRange;
    bool normalize = false;
    bool keepValues = false; ///< Take the values as plain numbers: convert no curve, alpha, scale or swizzle.
    OutputNames output;      ///< Is not read from a folder.
};

/// True where a request changes the texels, or says what array they are to be in. A selection does neither.
bool asksForArray(const ImportRequest& request);

inline texel::Equirect equirectFor(double yawDegrees, bool mirror)
{
    return {static_cast<float>(std::remainder(yawDegrees / 360, 1.0)), mirror};
}

} // namespace tb
