#include "base/Checked.h"
#include "model/rules/MemcpyRules.h"

namespace tb::rules {
namespace {

/// A size that equals the array's in the wrong unit, and so covers only a part of it.
void warnOfSmallerUnit(MemcpyJudge& judge, size_t end, size_t axis)
{
    const Memcpy bytes = judge.bytes();
    const MemcpyGrid grid = memcpyGrid(bytes.ends[end]);
    const MemcpyField size = MemcpyField::size(axis);
    const size_t given = judge.copy()[size];
    const size_t room = sizeToEnd(judge.copy())[axis];
    const size_t elements = grid.length[axis] / (axis == 0 ? grid.elementBytes : 1);
    const bool isInTexels = !judge.countsTexels() && given == grid.texels[axis];
    const bool isInBlocks = grid.blockSide > 1 && given == elements;
    if ((!isInTexels && !isInBlocks) || bytes.ends[end].position[axis] > 0 || given >= room ||
        bytes[size] == grid.length[axis])
        return;
    judge.warn(
        {"copy-part",
         fmt::format("{}, the {} of {} in {}. It counts {}s, so only {} of the {} {} are copied.", judge.stated(size),
                     axis == 0 ? "width" : "height", judge.endName(end), isInTexels ? "texels" : "blocks",
                     judge.unit(size), bytes[size], grid.length[axis], axis == 0 ? "bytes of each row" : "block rows"),
         judge.countsTexels()
             ? "cudaMemcpy3D counts texels, also for a block format."
             : fmt::format("A {} has {} bytes.", grid.blockSide > 1 ? "block" : "texel", grid.elementBytes)},
        {{size, room}});
}

void warnOfCutTexels(MemcpyJudge& judge, size_t end)
{
    const MemcpyGrid grid = memcpyGrid(judge.copy().ends[end]);
    const size_t texel = grid.elementBytes;
    const MemcpyField x = MemcpyField::position(end, 0);
    const MemcpyField width = MemcpyField::size(0);
    const bool hasOtherArray = judge.copy().ends[1 - end].isArray();
    for (const MemcpyField field : {x, width}) {
        const size_t given = judge.copy()[field];
        if (judge.countsTexels() || given % texel == 0)
            continue;
        const size_t other = judge.copy()[field.isSize() ? x : width];
        const bool fitsAsTexels = given * texel + other <= grid.length[0];
        const size_t rounded = std::max(given / texel, field.isSize() ? size_t{1} : 0) * texel;
        // Another array's texels may call for another width.
        const MemcpyChanges changes = field.isSize() && hasOtherArray
                                          ? MemcpyChanges()
                                          : MemcpyChanges{{field, fitsAsTexels ? given * texel : rounded}};
        judge.warn({"copy-alignment",
                    fmt::format("{}, which cuts through a texel of {}. CUDA copies those bytes all the same.",
                                judge.stated(field), judge.endName(end)),
                    fmt::format("It counts bytes, {} for each texel.", texel)},
                   changes);
    }
}

void warnOfCutBlocks(MemcpyJudge& judge, size_t end, size_t axis)
{
    const size_t side = memcpyGrid(judge.copy().ends[end]).blockSide;
    if (!judge.countsTexels() || side == 1)
        return;
    const MemcpyField position = MemcpyField::position(end, axis);
    if (const size_t given = judge.copy()[position]; given % side != 0)
        judge.warn({"copy-alignment",
                    fmt::format("{}, within a block of 4x4 texels. The copy starts at that block's edge.",
                                judge.stated(position)),
                    "It counts texels, not blocks."},
                   {{position, given / side * side}});
    const MemcpyField size = MemcpyField::size(axis);
    const size_t given = judge.copy()[size];
    const size_t room = sizeToEnd(judge.copy())[axis];
    if (&judge.copy().countingArray() == &judge.copy().ends[end] && given % side != 0 && given < room)
        judge.warn(
            {"copy-alignment",
             fmt::format("{}, which ends within a block of 4x4 texels. The whole block is copied.", judge.stated(size)),
             "It counts texels, not blocks."},
            {{size, std::min(roundUp(given, side), room)}});
}

void warnOfCubesForFaces(MemcpyJudge& judge, size_t end)
{
    const Memcpy& copy = judge.copy();
    const Descriptor& array = copy.ends[end].array;
    const MemcpyField depth = MemcpyField::size(2);
    const MemcpyField z = MemcpyField::position(end, 2);
    if (!isCube(array.shape()) || !copy.takes(depth))
        return;
    // A single face is an ordinary thing to copy, unless the buffer is made for all six.
    const MemcpyEnd& other = copy.ends[1 - end];
    const bool isMeantWhole =
        array.layers() > 1 || (!other.isArray() && other.bufferBytes == kFaces * copiedBytes(copy));
    if (copy[z] == 0 && copy[depth] == array.layers() && copy[depth] % kFaces != 0 && isMeantWhole &&
        sizeToEnd(copy)[2] == array.depth)
        judge.warn({"copy-cubes",
                    fmt::format("{}, the number of cubes. It counts faces, so the copy has {} of the {}.",
                                judge.stated(depth), copy[depth], array.depth),
                    "A cube has 6 faces."},
                   {{depth, array.depth}});
    else if (copy[depth] % kFaces == 0 && copy[z] % kFaces != 0 && copy[z] * kFaces + copy[depth] <= array.depth)
        judge.warn({"copy-cubes",
                    fmt::format("{}. It counts faces, so the copy starts in the middle of a cube.", judge.stated(z)),
                    fmt::format("Cube {} starts at face {}.", copy[z], copy[z] * kFaces)},
                   {{z, copy[z] * kFaces}});
}

void warnOfLinearPositions(MemcpyJudge& judge, size_t end)
{
    const Memcpy bytes = judge.bytes();
    const MemcpyField x = MemcpyField::position(end, 0);
    if (judge.countsTexels() && bytes[x] != judge.copy()[x])
        judge.warn({"copy-position", fmt::format("{}, which skips {} bytes of each row.", judge.stated(x), bytes[x]),
                    fmt::format("With an array at the other end it counts {}s, although the documentation says bytes.",
                                judge.unit(x))});
    const MemcpyField rows{MemcpyNumber::Rows, end};
    if (touchedSpan(bytes, end).last != describedSpan(bytes, end).last)
        judge.warn({"copy-layer-stride",
                    fmt::format("Between device memory and a 1D layered array, driver 580 takes the layers to be one "
                                "row apart, whatever {} says.",
                                judge.name(rows)),
                    "Give each layer one row, and put any padding into the pitch."});
}

void warnOfUnreachedPart(MemcpyJudge& judge, size_t end)
{
    const MemcpyEnd& array = judge.copy().ends[end];
    const MemcpyGrid grid = memcpyGrid(array);
    const size_t axes = memcpyAxes(judge.copy().api);
    const bool missesRows = axes == 1 && grid.length[1] > 1;
    if (!missesRows && (axes == 3 || grid.length[2] == 1))
        return;
    judge.warn({"copy-reach",
                fmt::format("{} reaches only the first {} of {}.", memcpyCallName(judge.copy()),
                            missesRows ? "row" : memcpyImageNoun(array.array), judge.endName(end)),
                fmt::format("Use {} for the others.",
                            judge.copy().api == MemcpyApi::Runtime2D ? "cudaMemcpy3D" : "cuMemcpy3D")});
}

void warnOfYuv(MemcpyJudge& judge, size_t end)
{
    const Format format = judge.copy().ends[end].array.format;
    if (!format.isYuv())
        return;
    if (judge.copy().ends[1 - end].memory != MemcpyMemory::Host)
        judge.warn({"copy-yuv", "Driver 580 misplaces bytes between a YUV array and device memory or another array.",
                    "Go through host memory."});
    if (format.row().name == "yuy2")
        judge.warn({"copy-yuv", "Driver 580 overruns a YUY2 array when it copies one.",
                    "Keep the texels in a u8x4 array of half the width."});
    else if (format.planeCount() == 1)
        judge.warn(
            {"copy-yuv",
             fmt::format("The rules were not recorded for {}, so it is judged as a plain format.", format.name()),
             "Read the array back to be sure."});
}

} // namespace

void warnOfEmptyMemcpy(MemcpyJudge& judge)
{
    const Memcpy& copy = judge.copy();
    std::vector<std::string> zeros;
    MemcpyChanges changes;
    for (size_t axis = 0; axis < memcpyAxes(copy.api); ++axis) {
        if (copy.size[axis] > 0)
            continue;
        zeros.push_back(judge.stated(MemcpyField::size(axis)));
        changes.push_back({MemcpyField::size(axis), std::max<size_t>(sizeToEnd(copy)[axis], 1)});
    }
    if (!zeros.empty())
        judge.warn({"copy-empty", joinAsSentence(zeros) + ", so the call succeeds and copies nothing.",
                    copy.size[0] > 0 ? "Unlike a descriptor, a copy needs at least 1 on every axis." : ""},
                   changes);
}

void warnOfMemcpyNumbers(MemcpyJudge& judge)
{
    for (const size_t end : {kMemcpySource, kMemcpyTarget}) {
        if (!judge.copy().ends[end].isArray())
            continue;
        for (size_t axis = 0; axis < std::min<size_t>(memcpyAxes(judge.copy().api), 2); ++axis) {
            warnOfSmallerUnit(judge, end, axis);
            warnOfCutBlocks(judge, end, axis);
        }
        warnOfCutTexels(judge, end);
        warnOfCubesForFaces(judge, end);
    }
}

void warnOfMemcpyEnds(MemcpyJudge& judge)
{
    for (const size_t end : {kMemcpySource, kMemcpyTarget}) {
        if (judge.copy().ends[end].isArray()) {
            warnOfUnreachedPart(judge, end);
            warnOfYuv(judge, end);
        } else {
            warnOfLinearPositions(judge, end);
        }
    }
    const auto& [source, target] = judge.copy().ends;
    if (source.isArray() && target.isArray() && memcpyGrid(source).elementBytes != memcpyGrid(target).elementBytes)
        judge.warn({"copy-elements",
                    fmt::format("The source is {} and the destination {}, and a copy converts nothing.",
                                source.array.format.name(), target.array.format.name()),
                    "Convert in a kernel, unless the bytes are meant to be read anew."});
}

} // namespace tb::rules
