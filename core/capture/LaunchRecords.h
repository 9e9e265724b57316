#pragma once

#include "capture/BufferLog.h"

#include <functional>

namespace tb {

/// Gives meaning to the bytes of launches' arguments, and tells the buffers what those say about them. It throws where
/// a record lacks a field.
class LaunchRecords {
public:
    /// `arrayNamed` gives the capture's number and the name for a log's number of an array.
    using ArrayLookup = std::function<std::pair<size_t, std::string>(size_t)>;
    LaunchRecords(BufferLog& buffers, ArrayLookup arrayNamed) : m_buffers(buffers), m_arrayNamed(std::move(arrayNamed))
    {
    }

    /// For a line "launch".
    void describe(const CaptureRecord& record, CaptureEvent& event);

private:
    struct Argument {
        KernelParameter parameter;
        std::vector<std::byte> bytes;
        std::map<size_t, BufferLog::Pointer> pointers; ///< By their places within it.
    };

    std::vector<CapturedArgument> readCall(const CaptureRecord& call, std::vector<size_t>& reached);
    void resolvePointers(const CaptureRecord& call, const std::string& kernel, std::vector<Argument>& arguments);
    std::string textOf(const Argument& argument, bool isCupys, std::vector<size_t>& integers) const;

    BufferLog& m_buffers;
    ArrayLookup m_arrayNamed;
    std::map<std::string, std::vector<KernelParameter>> m_signatures;
    std::map<size_t, CaptureRecord> m_graphs; ///< Their nodes, by the line that has them.
};

} // namespace tb
