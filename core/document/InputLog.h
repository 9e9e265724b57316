#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace tb {

/// Files as they were when something read them.
struct InputStamp {
    std::string names; ///< For sentences.
    std::uint64_t fingerprint = 0;
    std::function<std::uint64_t()> fingerprintNow;

    bool isCurrent() const { return fingerprintNow() == fingerprint; }
};

/// While it lives, it lists the files that its thread plans to import. So the history learns what an edit has read,
/// and no edit has to declare that.
class InputLog {
public:
    InputLog() : m_outer(std::exchange(innermost(), this)) {}
    ~InputLog() { innermost() = m_outer; }
    InputLog(const InputLog&) = delete;
    InputLog& operator=(const InputLog&) = delete;

    /// Null where this thread keeps none.
    static InputLog* current() { return innermost(); }

    void add(InputStamp stamp) { m_stamps.push_back(std::move(stamp)); }
    const std::vector<InputStamp>& stamps() const { return m_stamps; }

private:
    static InputLog*& innermost()
    {
        thread_local InputLog* log = nullptr;
        return log;
    }

    InputLog* m_outer;
    std::vector<InputStamp> m_stamps;
};

} // namespace tb
