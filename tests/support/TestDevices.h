#pragma once

#include "device/Device.h"
#include "support/Must.h"

#include <gmock/gmock.h>

namespace tb::test {

/// The first device of a back end, opened once for the whole program.
Result<Device*> sharedDevice(const std::string& backend);

/// A test that runs on the back end that its parameter names. Where that is missing the test is skipped, unless
/// TEXELBENCH_REQUIRE names it.
class DeviceTest : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override;
    Device& device() const { return *m_device; }

private:
    Device* m_device = nullptr;
};

} // namespace tb::test

#define TB_ON_BACKENDS(Suite, ...)                                                                                     \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(__VA_ARGS__), [](const auto& each) { return each.param; })
#define TB_ON_EVERY_BACKEND(Suite) TB_ON_BACKENDS(Suite, "cpu", "cuda", "opencl")
