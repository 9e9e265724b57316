// Finds the tensors in a pickle of PyTorch's. The tables here are all the names that mean anything to Texelbench.

#include "io/codecs/Torch.h"

#include <algorithm>
#include <set>

namespace tb {
namespace {

using TorchKind = PickleValue::Kind;
using TorchTypeNames = std::array<std::string_view, kElementTypeNames.size()>;

// In the order of ElementType, after "torch.". The newer types have no class of storage.
constexpr TorchTypeNames kTorchStorages{"BoolStorage",
                                        "ByteStorage",
                                        "",
                                        "",
                                        "",
                                        "CharStorage",
                                        "ShortStorage",
                                        "IntStorage",
                                        "LongStorage",
                                        "",
                                        "",
                                        "HalfStorage",
                                        "BFloat16Storage",
                                        "FloatStorage",
                                        "DoubleStorage",
                                        "ComplexFloatStorage",
                                        "ComplexDoubleStorage"};
constexpr TorchTypeNames kTorchTypes{"bool",     "uint8",   "uint16",  "uint32",        "uint64",      "int8",
                                     "int16",    "int32",   "int64",   "float8_e4m3fn", "float8_e5m2", "float16",
                                     "bfloat16", "float32", "float64", "complex64",     "complex128"};

std::optional<ElementType> torchType(const TorchTypeNames& names, const PickleValue& value)
{
    const std::string_view name = std::string_view(value.text).substr(value.text.rfind('.') + 1);
    const auto* found = std::ranges::find(names, name);
    if (value.kind != TorchKind::Name || !value.text.starts_with("torch.") || name.empty() || found == names.end())
        return std::nullopt;
    return static_cast<ElementType>(found - names.begin());
}

/// "storage", its class, its key, its device and its length. Null for another value.
const std::vector<size_t>* storageFields(const Pickle& pickle, const PickleValue& value)
{
    if (value.kind != TorchKind::Reference)
        return nullptr;
    const std::vector<size_t>& fields = pickle[value.items.front()].items;
    return fields.size() >= 5 && pickle[fields[0]].text == "storage" ? &fields : nullptr;
}

/// A tensor as a view of a storage. The offset and the strides count elements.
struct TorchView {
    TensorInfo info;
    size_t offset = 0;
    Index strides;
    // PyTorch applies these two only as it reads.
    bool isConjugate = false;
    bool isNegative = false;
};

Tensor withSignsApplied(const Tensor& tensor, const TorchView& view)
{
    const size_t size = elementBytes(scalarOf(view.info.type));
    return {tensor.info(), [=](size_t offset, MutableBytes bytes) -> Result<void> {
                TB_TRY(tensor.read(offset, bytes));
                for (size_t index = 0; index < bytes.size() / size; ++index) {
                    if (view.isNegative != (view.isConjugate && index % 2 == 1))
                        bytes[(index + 1) * size - 1] ^= std::byte{0x80};
                }
                return {};
            }};
}

Result<Tensor> openTorchView(const TorchView& view, const TorchStorage& storage, Progress& progress)
{
    const size_t size = elementBytes(view.info.type);
    Index strides = view.strides;
    size_t span = view.info.count() > 0 ? size : 0;
    for (size_t axis = 0; axis < strides.size() && span > 0; ++axis) {
        strides[axis] = view.info.shape[axis] > 1 ? strides[axis] * size : view.info.strides()[axis];
        span += (view.info.shape[axis] - 1) * strides[axis];
    }
    const Tensor whole = TB_TRY(storage.open(progress));
    Tensor reached = stridedTensor({ElementType::U8, {span}}, whole, view.offset * size, {1});
    if (strides != view.info.strides())
        reached = TB_TRY(reached.inMemory(progress));
    const Tensor tensor = stridedTensor(view.info, reached, 0, strides);
    return view.isConjugate || view.isNegative ? withSignsApplied(tensor, view) : tensor;
}

class TorchLister {
public:
    TorchLister(const Pickle& pickle, const TorchStorages& storages)
        : m_pickle(pickle), m_storages(storages), m_workLeft(kMiB + 512 * pickle.values.size())
    {
    }

    Result<TensorFile> list() &&
    {
        TB_TRY(visit(m_pickle.root, {}, 0));
        return std::move(m_file);
    }

private:
    Result<void> visit(size_t index, const std::string& name, size_t depth)
    {
        if (depth > kDeepestNesting)
            return fail(ErrorKind::UnsupportedFile, "Its lists and dictionaries are nested more than {} deep.",
                        kDeepestNesting);
        // A list that is shared is visited each time, which a few bytes could make endless.
        if (m_workLeft < name.size() + kVisitWork)
            return fail(ErrorKind::UnsupportedFile,
                        "Its lists and dictionaries repeat each other far more than its size allows.");
        m_workLeft -= name.size() + kVisitWork;

        const PickleValue& value = m_pickle[index];
        const std::string prefix = name.empty() ? "" : name + '.';
        if (value.kind == TorchKind::Call)
            return visitCall(value, name, depth);
        if (value.kind == TorchKind::Dictionary) {
            for (size_t item = 0; item < value.items.size(); item += 2) {
                const PickleValue& key = m_pickle[value.items[item]];
                const std::string text = key.kind == TorchKind::Integer ? std::to_string(key.number) : key.text;
                TB_TRY(visit(value.items[item + 1], prefix + text, depth + 1));
            }
            return {};
        }
        const auto isPlain = [&](size_t item) { return m_pickle[item].kind <= TorchKind::Text; };
        if (value.kind != TorchKind::List || std::ranges::all_of(value.items, isPlain)) {
            m_workLeft -= std::min(m_workLeft, value.items.size());
            return add(skippedEntry(name, describe(value), value.kind == TorchKind::Reference));
        }
        for (size_t item = 0; item < value.items.size(); ++item)
            TB_TRY(visit(value.items[item], prefix + std::to_string(item), depth + 1));
        return {};
    }

    static std::string describe(const PickleValue& value)
    {
        switch (value.kind) {
        case TorchKind::Integer: return "a number";
        case TorchKind::Text: return "text";
        case TorchKind::List: return "a list of " + counted(value.items.size(), "plain value");
        case TorchKind::Reference: return "a bare storage";
        case TorchKind::Name: return "the name " + value.text;
        case TorchKind::Call: return "an object of " + value.text;
        default: return value.text;
        }
    }

    Result<void> visitCall(const PickleValue& call, const std::string& name, size_t depth)
    {
        const std::vector<size_t>& arguments = call.items;
        const bool wraps =
            call.text == "torch._utils._rebuild_parameter" || call.text == "torch._utils._rebuild_parameter_with_state";
        if (wraps && !arguments.empty())
            return visit(arguments[0], name, depth + 1);
        // A subclass of Tensor: the function that makes the tensor, the class, and that function's arguments.
        if (call.text == "torch._tensor._rebuild_from_type_v2" && arguments.size() >= 3)
            return addTensor(m_pickle[arguments[0]].text, m_pickle[arguments[2]].items, name);
        return addTensor(call.text, arguments, name);
    }

    Result<Index> numbers(std::span<const size_t> items, const std::string& name) const
    {
        Index all;
        for (const size_t item : items) {
            if (m_pickle[item].kind != TorchKind::Integer || m_pickle[item].number < 0 || all.size() == kMostAxes)
                return fail(ErrorKind::DamagedFile,
                            "The shape, strides or offset of \"{}\" are not up to {} numbers of 0 or more.", name,
                            kMostAxes);
            all.push_back(static_cast<size_t>(m_pickle[item].number));
        }
        return all;
    }

    /// The arguments are a storage, an offset, a shape and strides; then whether it needs a gradient, and hooks; then
    /// in version 3 a type; and then perhaps a dictionary of flags.
    Result<void> addTensor(const std::string& maker, const std::vector<size_t>& arguments, const std::string& name)
    {
        const bool namesType = maker == "torch._utils._rebuild_tensor_v3";
        const bool isTensor =
            namesType || maker == "torch._utils._rebuild_tensor_v2" || maker == "torch._utils._rebuild_tensor";
        const std::vector<size_t>* fields = isTensor && arguments.size() >= (namesType ? 7 : 4)
                                                ? storageFields(m_pickle, m_pickle[arguments[0]])
                                                : nullptr;
        if (fields == nullptr)
            return add(skippedEntry(name, "an object of " + maker.substr(0, 200)));
        const PickleValue& typeName = m_pickle[namesType ? arguments[6] : (*fields)[1]];
        const std::optional<ElementType> type = torchType(namesType ? kTorchTypes : kTorchStorages, typeName);
        if (!type)
            return add(skippedEntry(name, "a tensor of " + typeName.text.substr(0, 200)));

        TorchView view{{*type}};
        view.offset = TB_TRY(numbers({&arguments[1], 1}, name)).front();
        view.info.shape = TB_TRY(numbers(m_pickle[arguments[2]].items, name));
        view.strides = TB_TRY(numbers(m_pickle[arguments[3]].items, name));
        if (arguments.size() > (namesType ? 7 : 6))
            readFlags(m_pickle[arguments.back()], view);
        const auto storage = m_storages.find(m_pickle[(*fields)[2]].text);
        if (storage == m_storages.end())
            return fail(ErrorKind::DamagedFile, "It lacks the storage of \"{}\".", name);
        TB_TRY(checkView(view, storage->second.bytes, name));
        return add({{name, view.info},
                    [view, own = storage->second](Progress& progress) { return openTorchView(view, own, progress); }});
    }

    void readFlags(const PickleValue& flags, TorchView& view) const
    {
        for (size_t item = 0; flags.kind == TorchKind::Dictionary && item < std::min<size_t>(flags.items.size(), 16);
             item += 2) {
            const std::string& flag = m_pickle[flags.items[item]].text;
            const bool isSet = m_pickle[flags.items[item + 1]].number != 0;
            view.isConjugate |= isSet && flag == "conj" && isComplex(view.info.type);
            view.isNegative |= isSet && flag == "neg" && isFloating(view.info.type);
        }
    }

    static Result<void> checkView(const TorchView& view, size_t storageBytes, const std::string& name)
    {
        if (view.strides.size() != view.info.shape.size())
            return fail(ErrorKind::DamagedFile, "\"{}\" has {} for the shape {}.", name,
                        counted(view.strides.size(), "stride"), shapeText(view.info.shape));
        size_t end = checkedAdd(view.offset, 1);
        for (size_t axis = 0; axis < view.strides.size(); ++axis)
            end = checkedAdd(end, checkedProduct(view.info.shape[axis] - 1, view.strides[axis]));
        end = checkedProduct(end, elementBytes(view.info.type));
        if (view.info.count() > 0 && end > storageBytes)
            return fail(ErrorKind::DamagedFile, "\"{}\" is {}, and reaches beyond the {} of its storage.", name,
                        summary(view.info), formatBytes(storageBytes));
        // Strides of 0 repeat elements, as expand() does.
        if (view.info.bytes() > checkedAdd(kGiB, checkedProduct(storageBytes, 64)))
            return fail(ErrorKind::UnsupportedFile, "\"{}\" is {}, far more than the {} of its storage.", name,
                        summary(view.info), formatBytes(storageBytes));
        return {};
    }

    /// Keys with dots in them can lead to one name in two ways.
    Result<void> add(TensorEntry entry)
    {
        for (const std::string name = entry.info.name; !m_names.insert(entry.info.name).second;)
            entry.info.name = fmt::format("{}#{}", name, ++m_repeats[name] + 1);
        m_file.entries.push_back(std::move(entry));
        return {};
    }

    static constexpr size_t kVisitWork = 256;

    const Pickle& m_pickle;
    const TorchStorages& m_storages;
    size_t m_workLeft;
    TensorFile m_file{.kind = "PyTorch"};
    std::set<std::string> m_names;
    std::map<std::string, size_t> m_repeats;
};

} // namespace

Result<TensorFile> listTorchEntries(const Pickle& pickle, const TorchStorages& storages)
{
    return TorchLister(pickle, storages).list();
}

std::map<std::string, size_t> torchElementBytes(const Pickle& pickle)
{
    std::map<std::string, size_t> sizes;
    for (const PickleValue& value : pickle.values) {
        if (const std::vector<size_t>* fields = storageFields(pickle, value)) {
            const PickleValue& kind = pickle[(*fields)[1]];
            const std::optional<ElementType> type = torchType(kTorchStorages, kind);
            sizes[pickle[(*fields)[2]].text] = type                                    ? elementBytes(*type)
                                               : kind.text.ends_with("UntypedStorage") ? 1
                                                                                       : 0;
        }
    }
    return sizes;
}

} // namespace tb
