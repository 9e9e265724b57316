#pragma once

#include <atomic>

namespace tb {

/// A member of whatever would be left behind if the program ended without running its destructor.
class PendingCleanup {
public:
    PendingCleanup() noexcept { ++count(); }
    PendingCleanup(const PendingCleanup& /*other*/) noexcept : PendingCleanup() {}
    PendingCleanup& operator=(const PendingCleanup&) = default;
    ~PendingCleanup() { --count(); }

    static bool exists() { return count() > 0; }

private:
    static std::atomic<int>& count()
    {
        static std::atomic<int> alive = 0;
        return alive;
    }
};

} // namespace tb
