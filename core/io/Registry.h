#pragma once

// The kinds of file that Texelbench reads and writes.

#include "io/Encoder.h"

namespace tb {

/// Reads the headers alone. It gives nothing for a file of its kind that is no tensor.
using ListTensors = Result<std::optional<TensorFile>> (*)(const InputFile&);

struct Reader {
    std::string_view name;
    std::vector<std::string_view> extensions; ///< Only for file dialogs and messages: contents decide.
    /// Takes the file's first bytes.
    bool (*recognizes)(std::string_view head);
    /// Reads the header alone. Null where all such files hold tensors.
    Result<Decoder> (*open)(const InputFile&, const ReadOptions&);
    ListTensors list = nullptr;
};

const std::vector<Reader>& readers();
const std::vector<Encoder>& encoders();

/// By the path's extension, in any letter case.
Result<const Encoder*> encoderFor(const Path& path);

/// A file whose header has been read. It is not held open, so a folder of thousands can be.
struct SourceFile {
    Path path;
    InputFile::Version version;
    Decoder decoder;
    std::string shownName; ///< Where it is one of several: what tells it from the others.

    std::string name() const { return shownName.empty() ? path.filename().string() : shownName; }
    /// Fails if the file has changed since its header was read.
    Result<void> decode(const TexelSink& sink) const;
};

bool hasDescriptionBeside(const Path& path);
/// A file with a description beside it is raw data, and naming that description opens it too.
Result<SourceFile> openSourceFile(const Path& path, const ReadOptions& options = {});

/// What a reader makes of a file that it has recognized.
Result<Decoder> openWith(const Reader& reader, const InputFile& file, const ReadOptions& options);

/// Empty for a folder, and for a file that is not read as tensors with these options.
Result<std::optional<TensorFile>> listTensors(const Path& path, const ReadOptions& options = {});

/// True for the error of a file that no reader recognizes, which may yet be read as raw data.
bool isUnrecognized(const Error& error);

/// The name of the reader that recognizes the file; empty if none does.
std::string_view kindOfFile(const Path& path);

/// True where the extension says that the file is an image, damaged or not, or else its header does.
bool looksLikeImage(const Path& path);

/// Lets Qt find the plugins that the tarball brings. Call it before Qt or a reader is first used.
void useBundledQtPlugins();

} // namespace tb
