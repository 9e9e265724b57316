#pragma once

#include "import/ImportRequest.h"

#include <future>
#include <memory>
#include <mutex>

namespace tb {

struct ImportPlan;
class ParallelDecode;

/// Opens and decodes the files of a request in the background, while the device that they are for is still starting.
/// It holds at most 512 MiB of texels, and an eighth of the free memory. It reports no errors: the import meets them.
class ReadAhead {
public:
    explicit ReadAhead(ImportRequest request);
    ~ReadAhead();
    ReadAhead(const ReadAhead&) = delete;
    ReadAhead& operator=(const ReadAhead&) = delete;

    const ImportRequest& request() const { return m_request; }
    /// Nothing is read for a device that is ready at once, so that its headers are not read twice.
    void noteDeviceReady();
    /// The decoding under way, for a plan of the same request. Null if it is of no use, or has been taken.
    std::unique_ptr<ParallelDecode> takeFor(const ImportPlan& plan);

private:
    ImportRequest m_request;
    std::promise<void> m_ready;
    std::once_flag m_isReady;
    std::future<std::unique_ptr<ParallelDecode>> m_decode;
};

} // namespace tb
