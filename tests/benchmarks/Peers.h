#pragma once

#include <array>
#include <cstdio>
#include <stdexcept>
#include <string>

namespace tb::test {

/// Runs a job of peers.py. Throws, which fails the test, if it does not answer.
inline double peerMilliseconds(const std::string& job)
{
    std::array<char, 64> line{};
    FILE* peer = popen(("python3 tests/benchmarks/peers.py " + job).c_str(), "r");
    const bool hasAnswer = peer != nullptr && std::fgets(line.data(), line.size(), peer) != nullptr;
    if (peer == nullptr || pclose(peer) != 0 || !hasAnswer)
        throw std::runtime_error("peers.py did not run " + job + ". It needs PyTorch and CuPy.");
    return std::stod(line.data());
}

} // namespace tb::test
