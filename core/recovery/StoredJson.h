#pragma once

// What journals and workspaces both store.

#include "base/Fields.h"
#include "import/ArraySource.h"
#include "io/OutputSet.h"

namespace tb {

void listFields(Fields& field, ArraySource& source);
void listFields(Fields& field, Slicing& slicing);
void listFields(Fields& field, SliceInfo& slice);
/// A description with the source in its tags, which files for other programs leave out.
void listWithProvenance(Fields& field, ArrayDescription& description);

template <class T>
Result<T> readStoredJson(const Path& path)
{
    return attempting(fmt::format("read {}", path.string()), readTextFile(path, 64 * kMiB).and_then(fieldsFromJson<T>));
}

template <class T>
Result<void> writeStoredJson(const Path& path, const T& value)
{
    return writeTextFile(path, fieldsToJson(value).dump(1) + "\n", IfExists::Replace);
}

} // namespace tb
