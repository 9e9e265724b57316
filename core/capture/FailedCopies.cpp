#include "capture/FailedCopies.h"

#include "model/MemcpyText.h"
#include "model/MemcpyValidation.h"

namespace tb {
namespace {

/// In cuMemcpy3D's numbers, as the agent logs them. Empty for an end that cannot be judged.
std::optional<MemcpyEnd> endOfRecord(const CaptureRecord& side, const ResourceLookup& lookUp)
{
    MemcpyEnd end{
        .memory = side.at("kind") == "device" ? MemcpyMemory::Device : MemcpyMemory::Host,
        .position = {side.at("x_bytes").get<size_t>(), side.at("y").get<size_t>(), side.at("z").get<size_t>()},
        .pitch = side.at("pitch").get<size_t>(),
        .rows = side.at("rows").get<size_t>()};
    if (side["kind"] == "invalid" || side["kind"] == "memset")
        return std::nullopt;
    if (side["kind"] != "array")
        return end;
    const CapturedResource* resource = lookUp(side);
    if (resource == nullptr)
        return std::nullopt;
    end.memory = MemcpyMemory::Array;
    end.array = resource->descriptor.value();
    end.level = side.at("level");
    end.plane = side.at("plane");
    return end;
}

/// Where cudaMemcpy3D refuses before it calls the driver, the agent logs its numbers as they are, except that it
/// multiplies the width and an array's x by the bytes of an element.
Memcpy asGivenToRuntime(Memcpy logged)
{
    const size_t element = memcpyGrid(logged.countingArray()).elementBytes;
    logged.api = MemcpyApi::Runtime3D;
    logged.size[0] /= element;
    for (MemcpyEnd& end : logged.ends)
        end.position[0] /= end.isArray() ? element : 1;
    return logged;
}

} // namespace

std::vector<Problem> copyProblems(const CaptureRecord& failure, const ResourceLookup& lookUp)
{
    std::vector<Problem> problems;
    Memcpy copy{.api = MemcpyApi::Driver3D,
                .size = {failure.at("width_bytes").get<size_t>(), failure.at("height").get<size_t>(),
                         failure.at("depth").get<size_t>()}};
    for (const size_t index : {kMemcpySource, kMemcpyTarget}) {
        const char* name = index == kMemcpySource ? "source" : "target";
        if (const std::optional<MemcpyEnd> end = endOfRecord(failure.at(name), lookUp))
            copy.ends[index] = *end;
        else
            problems.push_back(
                {"copy-end",
                 fmt::format("The {} is no array that the program still has, or its memory type is not set.", name)});
    }
    const bool hasWrongDirection = failure.at("error") == "cudaErrorInvalidMemcpyDirection";
    if (problems.empty() && checkMemcpyEnds(copy)) {
        const Result<MemcpyCall> call = parseMemcpyCall(failure.at("call").get<std::string>());
        const MemcpyApi api = call ? call->api : MemcpyApi::Driver3D;
        const bool isRuntimesOwn = hasWrongDirection || failure["error"] == "cudaErrorInvalidPitchValue";
        problems =
            validateMemcpy(api == MemcpyApi::Runtime3D && isRuntimesOwn ? asGivenToRuntime(copy) : inApi(copy, api))
                .problems;
    }
    if (hasWrongDirection)
        problems.push_back({"copy-direction", "The kind of copy does not suit its ends: an array is on the device.",
                            "Use cudaMemcpyDefault."});
    return problems;
}

} // namespace tb
