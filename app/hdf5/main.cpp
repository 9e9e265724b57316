// Reads HDF5 files for Texelbench. io/codecs/Hdf5Helper.h says how it is called.

#include "LzfFilter.h"
#include "base/ChildProcess.h"
#include "base/Json.h"
#include "io/TensorFile.h"
#include "io/codecs/Hdf5Helper.h"

#include <hdf5.h>
#include <sys/resource.h>

#include <algorithm>

namespace tb {
namespace {

/// With the innermost of the library's messages.
Failure libraryFailure()
{
    std::string reported = "an unknown error";
    const auto take = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
        if (depth == 0 && error->desc != nullptr)
            *static_cast<std::string*>(text) = error->desc;
        return 0;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, take, &reported);
    return fail(ErrorKind::DamagedFile, "The HDF5 library reports: {}.", reported);
}

/// Owns an identifier of any kind. It is negative after a failure.
class Handle {
public:
    explicit Handle(hid_t id) : m_id(id) {}
    ~Handle()
    {
        if (m_id >= 0)
            H5Idec_ref(m_id);
    }
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;

    operator hid_t() const { return m_id; }

private:
    hid_t m_id;
};

struct StoredType {
    ElementType type;
    bool isBigEndian;
};

std::optional<ElementType> floatTypeOf(hid_t type)
{
    size_t sign = 0;
    size_t exponent = 0;
    size_t exponentBits = 0;
    size_t fraction = 0;
    size_t fractionBits = 0;
    H5Tget_fields(type, &sign, &exponent, &exponentBits, &fraction, &fractionBits);
    for (const auto& [candidate, bits] : {std::pair(ElementType::F16, 5U), std::pair(ElementType::BF16, 8U),
                                          std::pair(ElementType::F32, 8U), std::pair(ElementType::F64, 11U)}) {
        const size_t size = elementBytes(candidate);
        if (H5Tget_size(type) == size && exponentBits == bits && fractionBits == 8 * size - bits - 1 && fraction == 0 &&
            H5Tget_ebias(type) == (1U << (bits - 1)) - 1)
            return candidate;
    }
    return std::nullopt;
}

/// h5py writes truth values as an enumeration, and complex ones as a pair of floats.
std::optional<StoredType> storedTypeOf(hid_t type)
{
    const H5T_class_t kind = H5Tget_class(type);
    const size_t size = H5Tget_size(type);
    const bool isBigEndian = H5Tget_order(type) == H5T_ORDER_BE;
    if (kind == H5T_INTEGER && std::has_single_bit(size) && size <= 8) {
        const ElementType first = H5Tget_sign(type) == H5T_SGN_NONE ? ElementType::U8 : ElementType::I8;
        return StoredType{static_cast<ElementType>(static_cast<int>(first) + std::countr_zero(size)), isBigEndian};
    }
    if (const std::optional<ElementType> real = kind == H5T_FLOAT ? floatTypeOf(type) : std::nullopt)
        return StoredType{*real, isBigEndian};
    if (kind == H5T_ENUM && size == 1 && H5Tget_nmembers(type) == 2 && H5Tget_member_index(type, "TRUE") >= 0)
        return StoredType{ElementType::Bool, false};
    if (kind == H5T_ENUM)
        return storedTypeOf(Handle(H5Tget_super(type)));
    const bool isPair = kind == H5T_COMPOUND && H5Tget_nmembers(type) == 2 &&
                        H5Tget_member_offset(type, 1) == size / 2 &&
                        (H5Tget_member_index(type, "r") == 0 || H5Tget_member_index(type, "real") == 0);
    if (!isPair || H5Tequal(Handle(H5Tget_member_type(type, 0)), Handle(H5Tget_member_type(type, 1))) <= 0)
        return std::nullopt;
    const std::optional<StoredType> part = storedTypeOf(Handle(H5Tget_member_type(type, 0)));
    if (!part || (part->type != ElementType::F32 && part->type != ElementType::F64) ||
        2 * elementBytes(part->type) != size)
        return std::nullopt;
    return StoredType{part->type == ElementType::F32 ? ElementType::C64 : ElementType::C128, part->isBigEndian};
}

/// Integers that do not fill their bytes are widened as they are read.
bool fillsItsBytes(hid_t type)
{
    return H5Tget_class(type) != H5T_INTEGER || H5Tget_precision(type) == 8 * H5Tget_size(type);
}

Index shapeOf(hid_t space)
{
    std::array<hsize_t, H5S_MAX_RANK> lengths{};
    const int rank = H5Sget_simple_extent_dims(space, lengths.data(), nullptr);
    return rank < 0 || H5Sget_simple_extent_type(space) == H5S_NULL ? Index{0}
                                                                    : Index(lengths.begin(), lengths.begin() + rank);
}

/// Those that h5py's `dims[i].label` sets.
std::vector<std::string> axisLabelsOf(hid_t dataset, size_t rank)
{
    const Handle attribute(H5Aopen(dataset, "DIMENSION_LABELS", H5P_DEFAULT));
    const Handle type(H5Aget_type(attribute));
    std::vector<char*> texts(rank);
    if (H5Tis_variable_str(type) <= 0 || shapeOf(Handle(H5Aget_space(attribute))) != Index{rank} ||
        H5Aread(attribute, type, static_cast<void*>(texts.data())) < 0)
        return {};
    std::vector<std::string> labels(rank);
    for (size_t axis = 0; axis < rank; ++axis) {
        labels[axis] = texts[axis] != nullptr && *texts[axis] != '\0' ? texts[axis] : fmt::format("axis {}", axis);
        H5free_memory(texts[axis]);
    }
    return labels;
}

/// Empty for a dataset that can be read.
std::string whyUnread(hid_t dataset, hid_t creation, const TensorInfo& info)
{
    if (H5Pget_layout(creation) == H5D_VIRTUAL || H5Pget_external_count(creation) > 0)
        return "a dataset whose values lie in other files";
    for (int index = 0; index < H5Pget_nfilters(creation); ++index) {
        std::array<char, 64> name{};
        const H5Z_filter_t filter =
            H5Pget_filter2(creation, index, nullptr, nullptr, nullptr, name.size() - 1, name.data(), nullptr);
        if (H5Zfilter_avail(filter) <= 0)
            return fmt::format("a dataset that needs the filter {} ({})", filter, name.data());
    }
    // Chunks that were never written read as the fill value, so a small file can claim any size.
    constexpr size_t kBestRatio = 1 << 16;
    if (info.bytes() > checkedAdd(kGiB, checkedProduct(H5Dget_storage_size(dataset), kBestRatio)))
        return fmt::format("a dataset that claims {} and stores {}", formatBytes(info.bytes()),
                           formatBytes(H5Dget_storage_size(dataset)));
    return {};
}

Json describeDataset(hid_t dataset)
{
    const Handle type(H5Dget_type(dataset));
    const std::optional<StoredType> stored = storedTypeOf(type);
    if (!stored)
        return {
            {"skipped", H5Tget_class(type) == H5T_STRING ? "text" : "a dataset of something other than plain numbers"}};
    const TensorInfo info{stored->type, shapeOf(Handle(H5Dget_space(dataset)))};
    const Handle creation(H5Dget_create_plist(dataset));
    if (const std::string why = whyUnread(dataset, creation, info); !why.empty())
        return {{"skipped", why}};
    Json entry{{"type", typeName(info.type)}, {"big_endian", stored->isBigEndian}};
    entry["shape"] = info.shape;
    entry["axes"] = axisLabelsOf(dataset, info.shape.size());
    if (const haddr_t offset = H5Dget_offset(dataset);
        offset != HADDR_UNDEF && H5Dget_storage_size(dataset) == info.bytes() && fillsItsBytes(type))
        entry["offset"] = offset;
    return entry;
}

Json describeLink(hid_t group, const char* name, const H5L_info_t& link)
{
    std::string value(std::min<size_t>(link.u.val_size, 64 * kKiB) + 1, '\0');
    const char* target = value.c_str();
    H5Lget_val(group, name, value.data(), value.size() - 1, H5P_DEFAULT);
    if (link.type == H5L_TYPE_EXTERNAL &&
        H5Lunpack_elink_val(value.data(), value.size() - 1, nullptr, &target, nullptr) >= 0)
        return {{"skipped", fmt::format("a link to the file {}", target)}};
    if (link.type != H5L_TYPE_SOFT)
        return {{"skipped", "a link to something else"}};
    // A path without a leading slash starts at the link's group.
    const std::string whole = (("/" / Path(name)).parent_path() / target).lexically_normal().relative_path();
    return {{"skipped", fmt::format("a link to /{}", whole)}, {"target", whole}};
}

struct Listing {
    Json entries = Json::array();
    Result<void> outcome;
};

herr_t listLink(hid_t group, const char* name, const H5L_info_t* link, void* state)
{
    auto& listing = *static_cast<Listing*>(state);
    if (static_cast<size_t>(std::ranges::count(std::string_view(name), '/')) > kDeepestNesting) {
        listing.outcome = fail(ErrorKind::UnsupportedFile, "Its groups are nested more than {} deep.", kDeepestNesting);
        return 1;
    }
    Json entry;
    if (link->type != H5L_TYPE_HARD) {
        entry = describeLink(group, name, *link);
    } else if (const Handle object(H5Oopen(group, name, H5P_DEFAULT)); object < 0) {
        listing.outcome = libraryFailure();
        return 1;
    } else if (H5Iget_type(object) == H5I_DATASET) {
        entry = describeDataset(object);
    }
    if (!entry.isNull())
        listing.entries.push_back(entry)["name"] = name;
    return 0;
}

Result<void> list(hid_t file, const MemoryFile& answer)
{
    // A damaged file can send the library round in circles.
    constexpr rlimit kSeconds{30, 30};
    setrlimit(RLIMIT_CPU, &kSeconds);
    Listing listing;
    if (H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, listLink, &listing) < 0)
        return libraryFailure();
    TB_TRY(listing.outcome);
    Json root;
    root["entries"] = listing.entries;
    return answer.setText(root.dump());
}

Result<void> read(hid_t file, const char* name, size_t first, size_t count, const MemoryFile& answer)
{
    const Handle dataset(H5Dopen2(file, name, H5P_DEFAULT));
    if (dataset < 0)
        return libraryFailure();
    const Handle space(H5Dget_space(dataset));
    const Handle type(H5Tcopy(dataset));
    if (!fillsItsBytes(type)) {
        H5Tset_offset(type, 0);
        H5Tset_precision(type, 8 * H5Tget_size(type));
    }
    const HostBuffer memory = TB_TRY(answer.map());
    const TensorInfo info{ElementType::U8, shapeOf(space)};
    if (checkedAdd(first, count) > info.count() || checkedProduct(count, H5Tget_size(type)) != memory.size())
        return fail(ErrorKind::DamagedFile, "The dataset {} is not as it was listed.", name);
    if (count == info.count())
        return H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, memory.data()) < 0 ? libraryFailure()
                                                                                        : Result<void>();
    for (size_t done = 0; done < count;) {
        const Block block = blockAt(info.shape, first + done, count - done);
        const std::vector<hsize_t> start(block.first.begin(), block.first.end());
        const std::vector<hsize_t> lengths(block.count.begin(), block.count.end());
        const Handle packed(H5Screate_simple(static_cast<int>(lengths.size()), lengths.data(), nullptr));
        if (H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, lengths.data(), nullptr) < 0 ||
            H5Dread(dataset, type, packed, space, H5P_DEFAULT, memory.data() + done * H5Tget_size(type)) < 0)
            return libraryFailure();
        done += block.elements;
    }
    return {};
}

Result<void> run(std::span<char*> arguments)
{
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    // A file names its filters, and must not cause any code to be loaded.
    H5PLset_loading_state(0);
    registerLzfFilter();
    const Handle file(H5Fopen(fmt::format("/proc/self/fd/{}", hdf5::kFile).c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
    if (file < 0)
        return libraryFailure();
    const MemoryFile answer(hdf5::kAnswer);
    if (arguments.size() == 5)
        return read(file, arguments[2], parseUnsigned(arguments[3]).value_or(0),
                    parseUnsigned(arguments[4]).value_or(0), answer);
    return list(file, answer);
}

} // namespace
} // namespace tb

int main(int count, char** arguments)
{
    const tb::Result<void> outcome =
        tb::catchingBadAlloc([&] { return tb::run({arguments, static_cast<size_t>(count)}); });
    if (!outcome)
        static_cast<void>(tb::MemoryFile(tb::hdf5::kMessage).setText(outcome.error().cause));
    // The library's own clean-up can loop after a damaged file.
    _exit(outcome ? 0 : 1);
}
