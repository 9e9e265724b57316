#include "io/Registry.h"

#include "io/codecs/Codecs.h"
#include "io/codecs/GraphicsFormats.h"
#include "io/codecs/Raw.h"

#include <algorithm>

namespace tb {
namespace {

constexpr size_t kSignatureBytes = 64;
constexpr std::string_view kUnrecognized = "It is not a kind of file that Texelbench reads";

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

/// Its first 128 bytes are free, and may begin as TIFF does.
bool isDicom(const InputFile& file)
{
    const std::string head = file.head(132).value_or("");
    return head.size() == 132 && head.ends_with("DICM");
}

Failure unrecognizedFile(const InputFile& file)
{
    if (isDicom(file))
        return fail(
            ErrorKind::UnsupportedFile,
            "It is a DICOM file, which Texelbench does not read. Convert it to TIFF or NumPy first, as with pydicom.");
    if (file.size() == 0)
        return fail(ErrorKind::DamagedFile, "The file is empty.");
    const std::string head = file.head(4).value_or("");
    for (const auto& [signature, name] :
         {std::pair("\x13\xab\xa1\x5c", "ASTC"), {"PKM ", "ETC"}, {"sB\x13", "Basis Universal"}}) {
        if (head.starts_with(signature))
            return refuseCompression(name);
    }
    if (head.starts_with("PK\x03\x04"))
        return fail(ErrorKind::UnsupportedFile,
                    "It is a ZIP archive, such as .npz or .pt. Save one array with np.save.");
    if (const Reader* named = codecByExtension(readers(), file.path()))
        return fail(ErrorKind::DamagedFile, "It is named as {0}, but does not begin as {0} does.", named->name);
    std::vector<std::string> names;
    for (const Reader& reader : readers())
        names.emplace_back(reader.name);
    return fail(ErrorKind::UnsupportedFile, Remedy{Setting::RawLayout}, "{}: {}.", kUnrecognized,
                joinAsSentence(names, names.size()));
}

Result<Decoder> chooseAndOpen(const InputFile& file, const ReadOptions& options)
{
    if (options.raw)
        return openRaw(file, *options.raw, options.shape);
    if (hasDescriptionBeside(file.path()))
        return openDescribedRaw(file, TB_TRY(readTextFile(rawDescriptionPath(file.path()), kMiB)));
    const Reader* reader = readerByContents(TB_TRY(file.head(kSignatureBytes)));
    if (reader == nullptr)
        return unrecognizedFile(file);
    const std::array<std::tuple<bool, std::string_view, std::string_view>, 3> choices{
        {{!options.exrLayer.empty(), "EXR", "a layer"},
         {options.tiffPage.has_value(), "TIFF", "a page"},
         {!options.npyAxes.empty(), "NumPy", "axes"}}};
    for (const auto& [given, kind, what] : choices) {
        if (given && reader->name != kind)
            return fail(ErrorKind::BadArgument, "Only {} files have {} to choose, and this is {}.", kind, what,
                        reader->name);
    }
    Result<Decoder> decoder = reader->open(file, options);
    if (!decoder && isDicom(file))
        return unrecognizedFile(file);
    if (decoder)
        decoder->tags.source.kind = reader->name;
    return decoder;
}

Result<SourceFile> readFileHeader(const Path& path, const ReadOptions& options)
{
    const Path described = Path(path).replace_extension();
    const InputFile file =
        TB_TRY(InputFile::open(path.extension() == ".json" && hasDescriptionBeside(described) ? described : path));
    SourceFile source{file.path(), file.version(), {}};
    source.decoder = TB_TRY(chooseAndOpen(file, options));
    TB_TRY(checkContainerDescriptor(source.decoder.descriptor));
    std::error_code ignored;
    source.decoder.tags.source.path = absolute(file.path(), ignored);
    return source;
}

} // namespace

const std::vector<Reader>& readers()
{
    // TGA is last, because it has no signature.
    static const std::vector<Reader> all{ddsReader(), ktx1Reader(), ktx2Reader(),     exrReader(), tiffReader(),
                                         pngReader(), jpegReader(), radianceReader(), npyReader(), pfmReader(),
                                         pnmReader(), bmpReader(),  webpReader(),     tgaReader()};
    return all;
}

const std::vector<Encoder>& encoders()
{
    static const std::vector<Encoder> all{ktx2Encoder(), ddsEncoder(),      exrEncoder(), tiffEncoder(), pngEncoder(),
                                          jpegEncoder(), radianceEncoder(), npyEncoder(), rawEncoder()};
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

bool isUnrecognized(const Error& error)
{
    return error.cause.starts_with(kUnrecognized);
}

std::string_view kindOfFile(const Path& path)
{
    const auto file = InputFile::open(path);
    const Reader* reader = file ? readerByContents(file->head(kSignatureBytes).value_or("")) : nullptr;
    return reader != nullptr ? reader->name : "";
}

bool hasDescriptionBeside(const Path& path)
{
    const Result<std::string> text = readTextFile(rawDescriptionPath(path), kMiB);
    const auto has = [&](std::string_view key) { return text->find(key) != std::string::npos; };
    // One that is empty, or has lost its version, is a damaged description rather than another program's file.
    return text && (has("\"texelbench_array\"") ||
                    (kindOfFile(path).empty() && (trimmed(*text).empty() || has("\"gray_alpha\""))));
}

bool looksLikeImage(const Path& path)
{
    return codecByExtension(readers(), path) != nullptr || hasDescriptionBeside(path) ||
           (!kindOfFile(path).empty() && openSourceFile(path));
}

} // namespace tb
