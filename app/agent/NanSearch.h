#pragma once

#include "app/agent/Reach.h"

namespace tb::agent {

/// Checks each launch for a NaN or an infinity that its inputs did not have. Until one does, the shadows hold the state
/// before the launch, and nothing crosses the bus.
class NanSearch {
public:
    explicit NanSearch(Recorder& recorder) : m_recorder(recorder), m_watcher(recorder.watcher()) {}

    struct Culprit {
        Span span;
        ElementType type;
        bool isNan;
        size_t offset; ///< Of the first, in bytes.
        size_t count;
    };

    /// Adds to the stream what brings the shadows up to date. The spans are prepared.
    Result<void> beforeLaunch(const Reach& reach, CUstream stream);
    /// Waits for the launch. Where it has made none, the shadows follow it.
    Result<std::optional<Culprit>> afterLaunch(const Reach& reach, CUstream stream);
    /// Logs the launch, with what it reached before and after.
    void report(const Reach& reach, const Culprit& culprit, std::optional<size_t> number);

private:
    struct Kinds {
        bool nans = false;
        bool infinities = false;
    };

    /// Each has a type, which is guessed from what the launch has written where need be.
    Result<std::vector<Span>> typedPartsOf(const Reach& reach, CUstream stream);
    Result<Kinds> kindsAmongInputs(const Reach& reach, const std::vector<Span>& parts,
                                   const std::vector<Finding>& made);
    Result<std::optional<Culprit>> judge(const Reach& reach, const std::vector<Span>& parts);
    Result<void> follow(const Reach& reach);

    Recorder& m_recorder;
    Watcher& m_watcher;
    bool m_hasToldOfInputs = false;
};

} // namespace tb::agent
