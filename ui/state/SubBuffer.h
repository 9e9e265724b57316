#pragma once

#include "ui/state/OpenArray.h"

namespace tb::ui {

/// As a child of an open array, tells that it was made as an OpenCL sub-buffer, and of what.
class SubBuffer : public QObject {
    Q_OBJECT

public:
    SubBuffer(OpenArray& array, const ArrayPtr& buffer, size_t offset);

    /// Whether writing these regions of `array`, which `writer` had then, has changed bytes of `other`.
    static bool writesThrough(const OpenArray& writer, const ArrayPtr& array, const Regions& written,
                              const OpenArray& other);

private:
    /// The buffer that holds an array's bytes, and where they start in it.
    static std::pair<const Array*, size_t> placeOf(const OpenArray& owner, const ArrayPtr& array);

    std::weak_ptr<Array> m_array; ///< An edit may give its owner another, which shares nothing.
    const Array* m_buffer;        ///< Lives as long as m_array does.
    size_t m_offset;
};

} // namespace tb::ui
