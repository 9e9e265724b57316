#include "import/ReadAhead.h"

#include "base/SystemMemory.h"
#include "import/ParallelDecode.h"
#include "model/Profile.h"

#include <algorithm>
#include <chrono>

namespace tb {

ReadAhead::ReadAhead(ImportRequest request) : m_request(std::move(request))
{
    m_decode = std::async(std::launch::async, [this, ready = m_ready.get_future()] {
        std::unique_ptr<ParallelDecode> decode;
        if (ready.wait_for(std::chrono::milliseconds(10)) == std::future_status::ready)
            return decode;
        // Limits seldom change what is read from the files, and takeFor() finds out where they do.
        if (const Result<ImportPlan> plan = planImport(m_request, h100Profile()); plan && plan->isDecoded())
            decode = std::make_unique<ParallelDecode>(*plan, std::min(512 * kMiB, availableHostMemory() / 8));
        return decode;
    });
}

ReadAhead::~ReadAhead()
{
    noteDeviceReady();
}

void ReadAhead::noteDeviceReady()
{
    std::call_once(m_isReady, [this] { m_ready.set_value(); });
}

std::unique_ptr<ParallelDecode> ReadAhead::takeFor(const ImportPlan& plan)
{
    noteDeviceReady();
    std::unique_ptr<ParallelDecode> decode = m_decode.valid() ? m_decode.get() : nullptr;
    return decode && decode->serves(plan) ? std::move(decode) : nullptr;
}

} // namespace tb
