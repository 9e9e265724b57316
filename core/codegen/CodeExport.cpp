#include "codegen/CodeExport.h"

#include "codegen/ProgramPlan.h"
#include "sampler/SamplerRules.h"

#include <cmath>

namespace tb {

Result<std::string> generateProgram(CodeApi api, const Descriptor& descriptor, const Sampling& sampling,
                                    const FetchPoint& point)
{
    TB_TRY(checkSampling(descriptor, sampling));
    if (descriptor.has(flag::kSparse | flag::kDeferredMapping))
        return fail(ErrorKind::BadArgument,
                    "A sparse or deferred-mapping array has no memory to upload to. Drop that flag.");
    if (!std::isfinite(dot(point.at, {1, 1, 1}) + dot(point.dx + point.dy, {1, 1, 1}) + point.lod))
        return fail(ErrorKind::BadArgument, "A program needs a finite coordinate to fetch at.");
    constexpr std::array kWriters{runtimeProgram, driverProgram, cupyProgram};
    return kWriters[static_cast<size_t>(api)](planProgram(descriptor, sampling, point));
}

} // namespace tb
