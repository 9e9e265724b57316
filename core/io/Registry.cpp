#include "io/Registry.h"

#include "io/codecs/Codecs.h"

#include <algorithm>

namespace tb {
namespace {

constexpr size_t kSignatureBytes = 64;

const Reader* readerByContents(std::string_view head)
{
    const auto found = std::ranges::find_if(readers(), [&](const Reader& reader) { return reader.recognizes(head); });
    return found == readers().end() ? nullptr : &*found;
}

template <class Codec>
const Codec* codecByExtension(const std::vector<Codec>& codecs, const Path& path)
{
    const std::string extension = toLower(path.extension().string());
    const auto found = std::ranges::find_if(
        codecs, [&](const Codec& codec) { return std::ranges::count(codec.extensions, extension) > 0; });
    return found == codecs.end() ? nullptr : &*found;
}

Failure unrecognizedFile(const InputFile& file)
{
    if (file.size() == 0)
        return fail(ErrorKind::DamagedFile, "The file is empty.");
    if (const Reader* named = codecByExtension(readers(), file.path()))
        return fail(ErrorKind::DamagedFile, "It is named as {0}, but does not begin as {0} does.", named->name);
    std::vector<std::string> names;
    for (const Reader& reader : readers())
        names.emplace_back(reader.name);
    return fail(ErrorKind::UnsupportedFile, "It is not a kind of file that Texelbench reads: {}.",
                joinAsSentence(names, names.size()));
}

Result<void> checkFileExtent(const Descriptor& descriptor)
{
    if (descriptor.width == 0)
        return fail(ErrorKind::DamagedFile, "The header gives a size of 0.");
    if (std::max({descriptor.width, descriptor.height, descriptor.depth}) > kLargestFileExtent ||
        arrayBytes(descriptor) > kLargestFileArrayBytes) {
        return fail(ErrorKind::UnsupportedFile,
                    "It claims {}x{}x{} texels ({}). Texelbench reads up to {} along an axis and {} in all.",
                    descriptor.width, std::max<size_t>(descriptor.height, 1), std::max<size_t>(descriptor.depth, 1),
                    formatBytes(arrayBytes(descriptor)), kLargestFileExtent, formatBytes(kLargestFileArrayBytes));
    }
    return {};
}

Result<SourceFile> readFileHeader(const Path& path, const ReadOptions& options)
{
    const InputFile file = TB_TRY(InputFile::open(path));
    const Reader* reader = readerByContents(TB_TRY(file.head(kSignatureBytes)));
    if (reader == nullptr)
        return unrecognizedFile(file);
    Decoder decoder = TB_TRY(reader->open(file, options));
    TB_TRY(checkFileExtent(decoder.descriptor));
    return SourceFile{path, file.version(), reader->name, std::move(decoder)};
}

} // namespace

const std::vector<Reader>& readers()
{
    static const std::vector<Reader> all{pngReader(), jpegReader(), radianceReader(), exrReader()};
    return all;
}

const std::vector<Encoder>& encoders()
{
    static const std::vector<Encoder> all{exrEncoder(), pngEncoder(), npyEncoder()};
    return all;
}

Result<const Encoder*> encoderFor(const Path& path)
{
    if (const Encoder* encoder = codecByExtension(encoders(), path))
        return encoder;
    std::vector<std::string> extensions;
    for (const Encoder& encoder : encoders())
        extensions.emplace_back(encoder.extensions.front());
    return fail(ErrorKind::UnsupportedFile, "The name's ending chooses the kind of file, and Texelbench writes {}.",
                joinAsSentence(extensions, extensions.size()));
}

Result<void> SourceFile::decode(const TexelSink& sink) const
{
    const auto run = [&]() -> Result<void> {
        const InputFile file = TB_TRY(InputFile::open(path));
        if (file.version() != version)
            return fail(ErrorKind::UnreadableFile, "The file changed while it was being opened. Open it again.");
        return decoder.decode(file, sink);
    };
    return attempting(fmt::format("read {}", path.string()), run());
}

Result<SourceFile> openSourceFile(const Path& path, const ReadOptions& options)
{
    return attempting(fmt::format("read {}", path.string()), readFileHeader(path, options));
}

bool looksLikeImage(const Path& path)
{
    if (codecByExtension(readers(), path) != nullptr)
        return true;
    const auto file = InputFile::open(path);
    return file && readerByContents(file->head(kSignatureBytes).value_or("")) != nullptr;
}

} // namespace tb
