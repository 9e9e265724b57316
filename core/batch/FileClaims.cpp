#include "batch/FileClaims.h"

#include "io/Folders.h"

namespace tb {

void FileClaims::addReader(const Path& file, const Path& input)
{
    m_readers[resolveDestination(file).value_or(file)].push_back(input);
}

Result<void> FileClaims::addWriter(const Path& file, const Path& input)
{
    const Path resolved = resolveDestination(file).value_or(file);
    if (const auto readers = m_readers.find(resolved); readers != m_readers.end()) {
        for (const Path& reader : readers->second) {
            if (reader == input)
                continue;
            return fail(ErrorKind::BadArgument,
                        "The output of {} would replace {}, which {}. Choose another folder or name for the outputs, "
                        "or fewer inputs.",
                        input.string(), file.string(),
                        isSameFile(reader, file) ? "is another input" : "the steps read for " + reader.string());
        }
    }
    if (const Path& writer = m_writers.try_emplace(resolved, input).first->second; writer != input)
        return fail(ErrorKind::BadArgument, "{} and {} would both be saved as {}. Rename one, or leave it out.",
                    writer.string(), input.string(), file.string());
    return {};
}

} // namespace tb
