#pragma once

#include "base/Stopwatch.h"
#include "document/Document.h"
#include "edits/Steps.h"
#include "support/Must.h"
#include "support/TestDevices.h"

#include <algorithm>

namespace tb::test {

/// The median wall-clock milliseconds of a job, after one run to warm up. It is printed too.
inline double medianMilliseconds(std::string_view title, size_t repeats, const std::function<void()>& job)
{
    job();
    std::vector<double> times(repeats);
    for (double& time : times) {
        const Stopwatch watch;
        job();
        time = watch.seconds() * 1000;
    }
    std::ranges::sort(times);
    fmt::print("{:<64} {:9.3f} ms\n", title, times[repeats / 2]);
    return times[repeats / 2];
}

class SpeedTest : public DeviceTest {
protected:
    Texture noise(Shape shape, Extent size, Format format, size_t mipLevels = 0)
    {
        const Descriptor descriptor =
            Descriptor::of(shape, size, 1, format, format.isPlain() ? flag::kSurface : 0, mipLevels);
        Document document({must(device().create(descriptor)), {}}, nullptr);
        must(document.apply(must(parseStep("pattern noise")), device(), m_progress));
        return document.texture();
    }

    Progress m_progress;
};

} // namespace tb::test
