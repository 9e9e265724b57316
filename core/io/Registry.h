#pragma once

// The kinds of file that Texelbench reads and writes.

#include "io/Encoder.h"

namespace tb {

/// No file may claim more than this along an axis, or in all.
constexpr size_t kLargestFileExtent = size_t{1} << 24;
constexpr size_t kLargestFileArrayBytes = 1024 * kGiB;

struct Reader {
    std::string_view name;
    std::vector<std::string_view> extensions; ///< Only for file dialogs and messages: contents decide.
    /// Takes the file's first bytes.
    bool (*recognizes)(std::string_view head);
    /// Reads the header alone.
    Result<Decoder> (*open)(const InputFile&, const ReadOptions&);
};

const std::vector<Reader>& readers();
const std::vector<Encoder>& encoders();

/// By the path's extension, in any letter case.
Result<const Encoder*> encoderFor(const Path& path);

/// A file whose header has been read. It is not held open, so a folder of thousands can be.
struct SourceFile {
    Path path;
    InputFile::Version version;
    std::string_view kind;
    Decoder decoder;

    std::string name() const { return path.filename().string(); }
    /// Fails if the file has changed since its header was read.
    Result<void> decode(const TexelSink& sink) const;
};

Result<SourceFile> openSourceFile(const Path& path, const ReadOptions& options = {});

/// True where the contents or the extension say that the file is meant to be an image, damaged or not.
bool looksLikeImage(const Path& path);

} // namespace tb
