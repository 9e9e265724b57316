// A length, a JSON header, and the elements of each tensor. A sharded checkpoint has an index of several such files.

#include "base/Json.h"
#include "base/JsonReader.h"
#include "io/TensorEncoding.h"
#include "io/TensorFile.h"
#include "io/codecs/Codecs.h"

#include <algorithm>
#include <set>

namespace tb {
namespace {

/// In the order of ElementType. The format has no complex doubles.
constexpr std::array<std::string_view, kElementTypeNames.size()> kSafetensorsTypes{
    "BOOL",    "U8",      "U16", "U32",  "U64", "I8",  "I16", "I32", "I64",
    "F8_E4M3", "F8_E5M2", "F16", "BF16", "F32", "F64", "C64", ""};
constexpr std::string_view kSafetensorsMetadata = "__metadata__";
/// The format's own limit.
constexpr size_t kLargestSafetensorsHeader = 100'000'000;

struct PlacedEntry {
    size_t begin;
    size_t end;
    EntryInfo info;
};

PlacedEntry readPlacedEntry(const std::string& name, const JsonField& field)
{
    const JsonField offsets = field.at("data_offsets");
    PlacedEntry entry{offsets.at(0).get<size_t>(), offsets.at(1).get<size_t>(), {name}};
    TensorInfo& tensor = entry.info.tensor;
    for (const JsonField& length : field.at("shape").items())
        tensor.shape.push_back(length.get<size_t>());
    if (tensor.shape.size() > kMostAxes)
        field.refuse(fmt::format("It has more than {} axes.", kMostAxes));
    const auto type = field.at("dtype").get<std::string>();
    const auto* known = std::ranges::find(kSafetensorsTypes, type);
    if (type.empty() || known == kSafetensorsTypes.end())
        entry.info = {name, tensor, "a tensor of the type " + type, true};
    else
        tensor.type = static_cast<ElementType>(known - kSafetensorsTypes.begin());
    if (entry.end < entry.begin || (entry.info.skipped.empty() && entry.end - entry.begin != tensor.bytes()))
        field.refuse(fmt::format("Its offsets are {} and {}, and {} takes {}.", entry.begin, entry.end, summary(tensor),
                                 formatBytes(tensor.bytes())));
    return entry;
}

Result<std::optional<TensorFile>> listSafetensors(const InputFile& input)
{
    const auto length = TB_TRY(input.readValue<std::uint64_t>(0));
    TB_TRY(input.require(sizeof length, length));
    if (length > kLargestSafetensorsHeader)
        return fail(ErrorKind::DamagedFile, "Its header claims {}, and the format allows 100 MB.", formatBytes(length));
    const size_t start = sizeof length + length;
    const std::string header = TB_TRY(input.head(start));

    TensorFile file;
    std::vector<PlacedEntry> placed;
    TB_TRY(visitJson(std::string_view(header).substr(sizeof length), [&](const JsonField& root) {
        for (const std::string& name : root.keys()) {
            if (name != kSafetensorsMetadata)
                placed.push_back(readPlacedEntry(name, root.at(name)));
            for (const std::string& key : name == kSafetensorsMetadata && root.contains(name)
                                              ? root.at(name).keys()
                                              : std::vector<std::string>())
                file.metadata.push_back({key, root.at(name).at(key).get<std::string>()});
        }
    }));
    std::ranges::stable_sort(placed, {}, [](const PlacedEntry& entry) { return std::pair(entry.begin, entry.end); });

    const std::shared_ptr<const InputFile> shared = TB_TRY(input.share());
    for (auto entry = placed.begin(); entry != placed.end(); ++entry) {
        if (entry != placed.begin() && entry->begin < entry[-1].end)
            return fail(ErrorKind::DamagedFile, "The entries \"{}\" and \"{}\" overlap.", entry[-1].info.name,
                        entry->info.name);
        TB_TRY(input.require(start, entry->end));
        file.entries.push_back({entry->info, [shared, offset = start + entry->begin, info = entry->info.tensor](
                                                 Progress&) { return tensorInFile(shared, offset, info); }});
    }
    return file;
}

/// The entries of one shard that the index puts there.
Result<void> addShard(const Path& path, std::set<std::string> names, TensorFile& all)
{
    const InputFile input = TB_TRY(InputFile::open(path));
    TensorFile shard = *TB_TRY(listSafetensors(input));
    for (TensorEntry& entry : shard.entries) {
        if (names.erase(entry.info.name) > 0)
            all.entries.push_back(std::move(entry));
    }
    if (!names.empty())
        return fail(ErrorKind::DamagedFile, "It lacks \"{}\", which the index puts there.", *names.begin());
    all.metadata = shard.metadata;
    return {};
}

Result<std::optional<TensorFile>> listShards(const InputFile& index)
{
    std::map<std::string, std::set<std::string>> shards;
    const std::string text = TB_TRY(readTextFile(index.path(), kLargestSafetensorsHeader));
    TB_TRY(visitJson(text, [&](const JsonField& root) {
        const JsonField places = root.at("weight_map");
        for (const std::string& name : places.keys()) {
            const auto shard = places.at(name).get<std::string>();
            if (shard.find_first_of(std::string_view("/\0", 2)) != std::string::npos || shard.starts_with('.'))
                places.at(name).refuse("A shard must be a file beside the index.");
            shards[shard].insert(name);
        }
    }));
    TensorFile all{.kind = "safetensors"};
    for (auto& [shard, names] : shards) {
        if (const Result<void> added = addShard(index.path().parent_path() / shard, std::move(names), all); !added)
            return fail(added.error().kind, "Its shard {} cannot be read. {}", shard, added.error().cause);
    }
    return all;
}

Result<ElementType> safetensorsTypeFor(ElementType type)
{
    if (type == ElementType::C128)
        return fail(ErrorKind::UnsupportedFile, "safetensors has no type for complex doubles. Save them as NumPy.");
    return type;
}

std::string safetensorsHeader(const std::vector<const TensorEntry*>& entries,
                              const std::vector<MetadataEntry>& metadata)
{
    // Joined as text, since Json looks through an object's keys for each new one.
    std::vector<std::string> fields;
    const auto add = [](std::vector<std::string>& object, std::string_view key, const std::string& value) {
        object.push_back(Json(key).dump() + ':' + value);
    };
    std::vector<std::string> texts;
    for (const MetadataEntry& entry : metadata)
        add(texts, entry.name, Json(entry.bytes).dump());
    if (!texts.empty())
        add(fields, kSafetensorsMetadata, '{' + join(texts, ",") + '}');
    size_t offset = 0;
    for (const TensorEntry* entry : entries) {
        const TensorInfo& info = entry->info.tensor;
        add(fields, entry->info.name.empty() ? "tensor" : entry->info.name,
            fmt::format(R"({{"dtype":"{}","shape":[{}],"data_offsets":[{},{}]}})",
                        kSafetensorsTypes[static_cast<size_t>(info.type)], fmt::join(info.shape, ","), offset,
                        offset + info.bytes()));
        offset += info.bytes();
    }
    std::string header = '{' + join(fields, ",") + '}';
    header.resize(roundUp(header.size(), 8), ' ');
    return header;
}

Result<void> encodeSafetensors(OutputFile& file, const TensorFile& tensors, Progress& progress)
{
    // The widest types come first, so that each tensor is aligned for a program that maps the file.
    std::vector<const TensorEntry*> entries = tensors.tensors();
    std::ranges::stable_sort(entries, std::greater(),
                             [](const TensorEntry* entry) { return elementBytes(entry->info.tensor.type); });
    if (std::ranges::any_of(entries, [](const TensorEntry* entry) { return entry->info.name == kSafetensorsMetadata; }))
        return fail(ErrorKind::UnsupportedFile, "safetensors keeps the name {} for itself.", kSafetensorsMetadata);
    const std::string header = safetensorsHeader(entries, tensors.metadata);
    TB_TRY(file.writeValue(std::uint64_t{header.size()}));
    TB_TRY(file.write(header));
    for (const TensorEntry* entry : entries) {
        const Tensor tensor = TB_TRY(entry->open(progress));
        TB_TRY(writeElements(tensor, [&](Bytes bytes) { return file.write(bytes); }, progress));
    }
    return {};
}

} // namespace

Reader safetensorsReader()
{
    const auto recognizes = [](std::string_view head) {
        return head.size() > 9 && head.substr(5, 4) == std::string_view("\0\0\0{", 4) &&
               std::string_view("\"} \n\t\r").find(head[9]) != std::string_view::npos;
    };
    return {"safetensors", {".safetensors"}, recognizes, nullptr, listSafetensors};
}

Reader shardIndexReader()
{
    const auto recognizes = [](std::string_view head) {
        return trimmed(head).starts_with('{') && head.find("\"weight_map\"") != std::string_view::npos;
    };
    return {"safetensors index", {".index.json"}, recognizes, nullptr, listShards};
}

Encoder safetensorsEncoder()
{
    Encoder encoder{
        "safetensors",
        {".safetensors"},
        Encoder::Holds::OneLevel,
        {.rowsAsStored = true},
        storeAsTensor,
        [](OutputFile& file, const TexelSource& source) { return encodeAsTensor(file, source, encodeSafetensors); }};
    encoder.tensors = {safetensorsTypeFor, encodeSafetensors, true};
    return encoder;
}

} // namespace tb
