#include "cpu/KernelRow.h"

namespace tb::cpu {
namespace {

/// In two loops, so that the one with the arc tangents has no branches and is vectorized.
void findCorners(const texel::PanoramaToCube kernel, texel::Int3 first, int count, texel::GridPoint* corners)
{
    float x[kLongestRun + 1];
    float y[kLongestRun + 1];
    float z[kLongestRun + 1];
    for (int i = 0; i < count; ++i) {
        const texel::Float3 direction = kernel.towardsCorner({first.x + i, first.y, first.z});
        x[i] = direction.x;
        y[i] = direction.y;
        z[i] = direction.z;
    }
    for (int i = 0; i < count; ++i)
        corners[i] = kernel.onMap({x[i], y[i], z[i]});
}

/// Few texels are outlined, and inlining this into the loop would double the time that the file takes to compile.
template <class Read>
[[gnu::noinline]] texel::AreaSum sumOfOutlined(const texel::PanoramaToCube& kernel, texel::Int3 at, const Read& read)
{
    return kernel.sumOfOutlined(at, read);
}

/// The same goes for a reader of every format.
template <class Read>
struct OutOfLine {
    Read read;

    [[gnu::noinline]] texel::Float4 operator()(int column, int row) const { return read(column, row); }
};
template <class Read>
OutOfLine(Read) -> OutOfLine<Read>;

template <class Read>
[[gnu::flatten]] std::uint32_t runWith(const texel::PanoramaToCube& kernel, const Operands& operands,
                                       texel::OutputElement output, int end, const Read& read)
{
    const int first = output.x;
    texel::GridPoint above[kLongestRun + 1];
    texel::GridPoint below[kLongestRun + 1];
    findCorners(kernel, {first, output.y, output.z}, end - first + 1, above);
    findCorners(kernel, {first, output.y + 1, output.z}, end - first + 1, below);
    std::uint32_t clamped = 0;
    for (int i = 0; i < end - first; ++i) {
        const texel::Int3 at{first + i, output.y, output.z};
        const texel::AreaSum sum =
            kernel.isOutlined(at) ? sumOfOutlined(kernel, at, read)
                                  : kernel.sumWithin(quadOf(above[i], above[i + 1], below[i + 1], below[i]), at, read);
        operands.target.store(0, at.x, at.y, at.z, kernel.finish(sum, clamped));
    }
    return clamped;
}

} // namespace

std::uint32_t runRow(const texel::PanoramaToCube kernel, const Operands operands, texel::OutputElement output, int end)
{
    const texel::LinearPlane plane = operands.source.storage.planes[0];
    if (!kernel.readsAsStored(operands.source.format.encoding, plane.elementBytes))
        return runWith(kernel, operands, output, end, OutOfLine{kernel.reader(operands.source, output.z)});
    const auto stored = [plane](int column, int row) {
        texel::Float4 light;
        std::memcpy(&light, plane.corner + row * plane.rowPitch + column * sizeof light, sizeof light);
        return light;
    };
    return runWith(kernel, operands, output, end, kernel.plainReader(stored, output.z));
}

} // namespace tb::cpu
