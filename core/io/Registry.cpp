#include "io/Registry.h"

#include "io/TensorDecoder.h"
#include "io/TensorFile.h"
#include "io/codecs/Codecs.h"
#include "io/codecs/GraphicsFormats.h"
#include "io/codecs/Raw.h"

#include <algorithm>

namespace tb {
namespace {

/// Enough to get past the comments that a text format may begin with.
constexpr size_t kSignatureBytes = 8 * kKiB;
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
    for (const auto& [signature, name] : {std::pair("PKM ", "ETC"), {"sB\x13", "Basis Universal"}}) {
        if (head.starts_with(signature))
            return refuseOutsideKtx(name);
    }
    if (const Reader* named = codecByExtension(readers(), file.path()))
        return fail(ErrorKind::DamagedFile, "It is named as {0}, but does not begin as {0} does.", named->name);
    std::vector<std::string> names;
    for (const Reader& reader : readers())
        names.emplace_back(reader.name);
    return fail(ErrorKind::UnsupportedFile, Remedy{Setting::RawLayout}, "{}: {}.", kUnrecognized,
                joinAsSentence(names, names.size()));
}

Result<void> checkOptionsSuit(std::string_view kind, bool hasTensors, const ReadOptions& options)
{
    const SliceChoice& slice = options.slice;
    const bool isExr = kind == "EXR";
    const std::array<std::tuple<bool, const char*, const char*>, 4> unsuited{
        {{options.tiffPage && kind != "TIFF", "TIFF files", "a page"},
         {!options.entry.empty() && !hasTensors && !isExr, "EXR files and files of tensors", "an entry"},
         {!slice.channels.empty() && !hasTensors && !isExr, "EXR files and tensors", "channels"},
         {(!slice.axes.empty() || !slice.index.empty() || slice.part != ComplexPart::Both) && !hasTensors, "tensors",
          "axes, an index or a part"}}};
    for (const auto& [isGiven, who, what] : unsuited) {
        if (isGiven)
            return fail(ErrorKind::BadArgument, "Only {} have {} to choose, and this is {}.", who, what, kind);
    }
    return {};
}

/// Fails too where the options do not suit what the file turns out to be.
Result<std::optional<TensorFile>> listWith(const Reader& reader, const InputFile& file, const ReadOptions& options)
{
    std::optional<TensorFile> tensors;
    if (reader.list != nullptr && (!options.tiffPage || reader.open == nullptr))
        tensors = TB_TRY(reader.list(file));
    TB_TRY(checkOptionsSuit(reader.name, tensors.has_value(), options));
    if (tensors && tensors->kind.empty())
        tensors->kind = reader.name;
    return tensors;
}

Result<Decoder> chooseAndOpen(const InputFile& file, const ReadOptions& options)
{
    if (options.raw)
        return openRaw(file, options);
    if (hasDescriptionBeside(file.path()))
        return openDescribedRaw(file, TB_TRY(readTextFile(rawDescriptionPath(file.path()), kMiB)));
    const Reader* reader = readerByContents(TB_TRY(file.head(kSignatureBytes)));
    if (reader == nullptr)
        return unrecognizedFile(file);
    Result<Decoder> decoder = openWith(*reader, file, options);
    return !decoder && isDicom(file) ? unrecognizedFile(file) : decoder;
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
    static const std::vector<Reader> all{
        ddsReader(),         ktx1Reader(),       ktx2Reader(),     astcReader(),      exrReader(),        tiffReader(),
        pngReader(),         jpegReader(),       radianceReader(), npyReader(),       torchReader(),      npzReader(),
        safetensorsReader(), shardIndexReader(), hdf5Reader(),     y4mReader(),       flowReader(),       pfmReader(),
        pnmReader(),         bmpReader(),        webpReader(),     cubeTableReader(), bufferViewReader(), tgaReader()};
    return all;
}

const std::vector<Encoder>& encoders()
{
    static const std::vector<Encoder> all{ktx2Encoder(), ddsEncoder(),         exrEncoder(),      tiffEncoder(),
                                          pngEncoder(),  jpegEncoder(),        radianceEncoder(), npyEncoder(),
                                          npzEncoder(),  safetensorsEncoder(), rawEncoder()};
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

Result<Decoder> openWith(const Reader& reader, const InputFile& file, const ReadOptions& options)
{
    const std::optional<TensorFile> tensors = TB_TRY(listWith(reader, file, options));
    if (tensors)
        return openTensorFile(*tensors, options, reader.list);
    Decoder decoder = TB_TRY(reader.open(file, options));
    decoder.tags.source.kind = reader.name;
    return decoder;
}

Result<std::optional<TensorFile>> listTensors(const Path& path, const ReadOptions& options)
{
    const Result<InputFile> file = InputFile::open(path);
    const bool isPlain = !file || options.raw || hasDescriptionBeside(path);
    const Reader* reader = isPlain ? nullptr : readerByContents(file->head(kSignatureBytes).value_or(""));
    if (reader == nullptr)
        return std::nullopt;
    return attempting(fmt::format("read {}", path.string()), listWith(*reader, *file, options));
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
