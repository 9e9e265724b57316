// Conversion and halving between the usual formats of four channels. The general kernels spend more time on their
// choices than on memory; here the choices are constants, and fold away. The arithmetic is the same.

#include "cuda/KernelLaunch.cuh"

namespace tb::cuda {
namespace {

using texel::Encoding;

template <Encoding Of>
constexpr int kTexelBytes = Of == Encoding::U8 ? 4 : (Of == Encoding::F16 ? 8 : 16);

/// So many that a thread has enough bytes under way to keep the memory busy.
template <class Kernel, Encoding From>
constexpr int kRows = std::is_same_v<Kernel, texel::Halve> ? 16 / kTexelBytes<From> : 32 / kTexelBytes<From>;

template <class Kernel, Encoding From, Encoding To>
__global__ void __launch_bounds__(kBlockWidth* kBlockHeight)
    runUsual(Kernel kernel, texel::Source<DeviceStorage> source, DeviceStorage target, Elements elements,
             unsigned long long* clampedTotal)
{
    kernel.conversion.target = To;
    kernel.conversion.inFloats = true;
    kernel.conversion.keepsBits = false;
    if constexpr (std::is_same_v<Kernel, texel::Halve>) {
        kernel.light = {};
        kernel.conversion.divisor = 1;
    } else {
        kernel.orientation = {};
    }
    source.format.encoding = From;
    source.storage.linear.planes[0].elementBytes = kTexelBytes<From>;
    target.linear.planes[0].elementBytes = kTexelBytes<To>;

    const texel::OutputElement output = elements.own(kRows<Kernel, From>);
    std::uint32_t clamped = 0;
    if (output.x < elements.end.x && output.y < elements.end.y)
        runRows<kRows<Kernel, From>>(kernel, source, target, output, elements.end.y, clamped);
    countClamped(clamped, clampedTotal);
}

template <Encoding Of>
bool holds(const DeviceRegion& region)
{
    const Encoding encoding = region.format.encoding;
    return region.format.channels == 4 && (encoding == Encoding::Unorm8 ? Encoding::U8 : encoding) == Of;
}

template <Encoding From, Encoding To, class Kernel>
bool launchBetween(const Kernel& kernel, const KernelCall& call)
{
    if (!kernel.conversion.inFloats || !holds<From>(call.source) || !holds<To>(call.target))
        return false;
    const Elements elements(call);
    runUsual<Kernel, From, To><<<elements.grid(kRows<Kernel, From>), dim3(kBlockWidth, kBlockHeight)>>>(
        kernel, sourceOver(call.source), DeviceStorage(call.target), elements, call.clamped);
    return true;
}

} // namespace

bool launchForUsualFormats(const texel::Kernel& kernel, const KernelCall& call)
{
    using enum Encoding;
    if (const auto* halve = std::get_if<texel::Halve>(&kernel.alternatives())) {
        return halve->light.isIdentity() && halve->conversion.divisor == 1 &&
               (launchBetween<U8, U8>(*halve, call) || launchBetween<F16, F16>(*halve, call) ||
                launchBetween<F32, F32>(*halve, call));
    }
    const auto* remap = std::get_if<texel::Remap>(&kernel.alternatives());
    return remap != nullptr && remap->orientation == texel::Orientation{} && !remap->conversion.keepsBits &&
           (launchBetween<U8, F16>(*remap, call) || launchBetween<U8, F32>(*remap, call) ||
            launchBetween<F16, F32>(*remap, call) || launchBetween<F32, F16>(*remap, call));
}

} // namespace tb::cuda
