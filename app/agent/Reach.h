#pragma once

#include "app/agent/Launch.h"
#include "app/agent/Recorder.h"

namespace tb::agent {

/// What a launch's arguments lead to. It holds only as long as no buffer or array ends.
class Reach {
public:
    Reach(Recorder& recorder, LaunchPtr launch);

    Launch& launch() const { return *m_launch; }
    /// What has to be checked in the current context. No two overlap.
    const std::vector<Span>& spans() const { return m_spans; }
    /// The same, with a buffer parted at each pointer into it, since those may lead to values of different types.
    std::vector<Span> typedParts() const;
    /// Leaves out those for which `check` fails, and returns them with the reasons.
    std::vector<std::pair<Span, Error>> keepIf(const std::function<Result<void>(const Span&)>& check);
    /// Tells the log of the buffers.
    void listBuffers() const;
    /// Logs the launch with its arguments, and returns its event.
    size_t log(std::optional<size_t> number, CaptureRecord fields = CaptureRecord::object()) const;

private:
    struct Reference {
        size_t call, parameter;
        size_t at; ///< In bytes from the start of the argument.
        Buffer* buffer = nullptr;
        size_t offset = 0;
        TrackedArray* array = nullptr;
        bool isSurface = false;
        size_t start = 0; ///< In a pool, of the tensor that the pointer lies in.
    };

    void findIn(size_t call, size_t parameter);
    void addPointer(const Reference& reference);
    void addObject(const Reference& reference);
    void addUnnamed();
    void add(const Span& span);
    void partSpans();
    CaptureRecord recordOf(size_t call) const;

    Recorder& m_recorder;
    LaunchPtr m_launch;
    std::vector<Reference> m_references;
    std::vector<Span> m_spans;
    std::map<std::pair<const Buffer*, size_t>, Span> m_pointedAt; ///< By the pointer, for buffers that are no pool.
};

} // namespace tb::agent
