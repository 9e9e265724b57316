#include "support/TestDevices.h"

#include "app/Backends.h"

#include <algorithm>

namespace tb::test {

Result<Device*> sharedDevice(const std::string& backend)
{
    static std::map<std::string, std::unique_ptr<Device>> opened;
    if (!opened.contains(backend)) {
        Notes notes;
        auto device = TB_TRY(openDevice(allBackends(), backend, notes));
        opened[backend] = std::move(device);
    }
    return opened[backend].get();
}

void DeviceTest::SetUp()
{
    const auto device = sharedDevice(GetParam());
    const char* required = std::getenv("TEXELBENCH_REQUIRE");
    if (!device && required != nullptr && std::ranges::count(split(required, ","), GetParam()) > 0)
        FAIL() << device.error().message();
    if (!device)
        GTEST_SKIP() << device.error().message();
    m_device = *device;
}

} // namespace tb::test
