#include "capture/LaunchRecords.h"

#include <charconv>
#include <cstring>

namespace tb {
namespace {

/// Above this, a word is more likely a float than a count.
constexpr std::int64_t kLargestCount = 1 << 28;

std::vector<std::byte> bytesOfHex(const std::string& text)
{
    std::vector<std::byte> bytes(text.size() / 2);
    for (size_t index = 0; index < bytes.size(); ++index) {
        std::uint8_t value = 0;
        std::from_chars(&text[2 * index], &text[2 * index + 2], value, 16);
        bytes[index] = std::byte{value};
    }
    return bytes;
}

/// Bytes beyond the end count as 0.
template <class T>
T valueAt(Bytes bytes, size_t at)
{
    T value{};
    std::memcpy(&value, bytes.data() + at, std::min(sizeof value, bytes.size() - at));
    return value;
}

void noteInteger(Number value, std::vector<size_t>& integers)
{
    constexpr size_t kMostIntegers = 12;
    if (value > 1 && value < 0x1p40L && integers.size() < kMostIntegers)
        integers.push_back(static_cast<size_t>(value));
}

/// A word of unknown type, as what it most likely is.
std::string wordText(Bytes bytes, size_t at, std::vector<size_t>& integers)
{
    const auto whole = valueAt<std::int32_t>(bytes, at);
    const auto real = valueAt<float>(bytes, at);
    if (std::abs(std::int64_t{whole}) >= kLargestCount)
        return std::abs(real) < 1e12F || numberText(ElementType::F32, real).size() < 9
                   ? numberText(ElementType::F32, real)
                   : fmt::format("{:#x}", valueAt<std::uint32_t>(bytes, at));
    noteInteger(whole, integers);
    return std::to_string(whole);
}

/// The same for eight bytes.
std::string longText(Bytes bytes, std::vector<size_t>& integers)
{
    const auto whole = valueAt<std::int64_t>(bytes, 0);
    const double real = std::abs(valueAt<double>(bytes, 0));
    if (whole > -(1LL << 40) && whole < 1LL << 40) {
        noteInteger(whole, integers);
        return std::to_string(whole);
    }
    return real > 1e-30 && real < 1e30 ? numberText(ElementType::F64, valueAt<double>(bytes, 0))
                                       : fmt::format("{:#x}", valueAt<std::uint64_t>(bytes, 0));
}

} // namespace

void LaunchRecords::resolvePointers(const CaptureRecord& call, const std::string& kernel,
                                    std::vector<Argument>& arguments)
{
    for (const CaptureRecord& found : call.at("pointers")) {
        Argument& argument = arguments.at(found.at(0));
        const size_t at = found.at(1);
        const KernelParameter& declared = argument.parameter;
        std::optional<CupyArray> passed = at == 0 ? cupyArrayIn(argument.bytes) : std::nullopt;
        // Every other element of a row looks like a dense row of a wider type.
        if (passed && (passed->elementBytes == 0 ||
                       (declared.value && elementBytes(declared.value->element) != passed->elementBytes)))
            passed.reset();
        const bool isTyped = at == 0 && (declared.isPointer || declared.type.empty());
        BufferLog::Hint hint{isTyped ? declared.value : std::nullopt};
        if (passed)
            hint.bytes = TensorInfo{ElementType::U8, passed->shape}.count() * passed->elementBytes;
        const BufferLog::Pointer pointer = argument.pointers[at] =
            m_buffers.pointer(found.at(2), found.at(3), found.at(4), hint);
        if (hint.type)
            m_buffers.noteType(pointer.resource, *hint.type,
                               (declared.isPointer ? "a parameter of " : "the name of ") + kernel);
        if (pointer.offset > 0)
            m_buffers.noteRun(pointer, std::nullopt);
        if (BufferEvidence& evidence = m_buffers.evidenceOf(pointer.resource); passed && pointer.offset == 0) {
            evidence.elementBytes = passed->elementBytes;
            if (!evidence.shape || evidence.shape->first.size() < passed->shape.size())
                evidence.shape = {passed->shape, kernel};
        }
    }
}

std::string LaunchRecords::textOf(const Argument& argument, bool isCupys, std::vector<size_t>& integers) const
{
    const Bytes bytes = argument.bytes;
    const KernelParameter& declared = argument.parameter;
    if (argument.pointers.contains(0) && (bytes.size() == 8 || isCupys || cupyArrayIn(bytes)))
        return m_buffers.nameOf(argument.pointers.at(0));
    if (declared.isPointer) {
        const auto address = valueAt<std::uint64_t>(bytes, 0);
        return address == 0 ? "null" : fmt::format("{:#x} in no buffer", address);
    }
    std::vector<std::string> parts;
    const ElementType type = scalarOf(declared.value.value_or(ValueType()).element);
    const bool isNumbers = declared.value && argument.pointers.empty() &&
                           bytes.size() == elementBytes(declared.value->element) * declared.value->channels;
    for (size_t at = 0; isNumbers && at < bytes.size(); at += elementBytes(type)) {
        parts.push_back(numberText(type, loadNumber(type, &bytes[at])));
        if (!isFloating(type))
            noteInteger(loadNumber(type, &bytes[at]), integers);
    }
    // CuPy's indexers begin with their count, and the rest is of no interest.
    if (!isNumbers && isCupys && bytes.size() > 16)
        return fmt::format("{{{}, ...}}", valueAt<std::int64_t>(bytes, 0));
    if (!isNumbers && declared.type.empty() && bytes.size() == 8)
        return longText(bytes, integers);
    // The fields of a structure are not known. These two are all size_t.
    constexpr size_t kMostFields = 12;
    const bool isWide = declared.type == "cudaExtent" || declared.type == "cudaPitchedPtr";
    for (size_t at = 0; !isNumbers && at < bytes.size(); at += isWide || argument.pointers.contains(at) ? 8 : 4) {
        if (argument.pointers.contains(at))
            parts.push_back(m_buffers.nameOf(argument.pointers.at(at)));
        else if (parts.size() < kMostFields)
            parts.push_back(wordText(bytes, at, integers));
        else if (parts.back() != "...")
            parts.emplace_back("...");
    }
    return parts.size() == 1 && (isNumbers || declared.type.empty()) ? parts.front() : "{" + join(parts, ", ") + "}";
}

std::vector<CapturedArgument> LaunchRecords::readCall(const CaptureRecord& call, std::vector<size_t>& reached)
{
    const auto& name = call.at("name").get_ref<const std::string&>();
    const CaptureRecord& recorded = call.at("arguments");
    std::vector<KernelParameter>& signature = m_signatures[name];
    if (signature.size() != recorded.size())
        signature = parametersOf(name, recorded.size());
    std::vector<Argument> arguments;
    arguments.reserve(recorded.size());
    for (size_t index = 0; index < recorded.size(); ++index)
        arguments.push_back({signature[index], bytesOfHex(recorded.at(index).get_ref<const std::string&>())});
    BufferEvidence::Launch launch{printable(shortKernelName(name)), {}, call.at("grid"), call.at("block")};
    resolvePointers(call, launch.kernel, arguments);

    std::vector<CapturedArgument> read(arguments.size());
    std::vector<size_t> resources;
    for (const CaptureRecord& object : call.at("objects")) {
        const auto [resource, title] = m_arrayNamed(object.at(1));
        CapturedArgument& argument = read.at(object.at(0));
        argument.value = fmt::format("{} of {}", object.at(2).get<bool>() ? "surface" : "texture", title);
        argument.targets.push_back({resource});
    }
    for (size_t index = 0; index < read.size(); ++index) {
        read[index].type = printable(signature[index].type);
        if (read[index].value.empty())
            read[index].value = textOf(arguments[index], name.starts_with("cupy_"), launch.integers);
        for (const auto& [at, pointer] : arguments[index].pointers)
            read[index].targets.push_back({pointer.resource, pointer.offset});
        for (const CapturedArgument::Target& target : read[index].targets)
            resources.push_back(target.resource);
    }
    for (size_t index = 0; index < read.size(); ++index) {
        for (const auto& [at, pointer] : arguments[index].pointers)
            m_buffers.noteLaunch(pointer.resource, launch, index);
    }
    m_buffers.noteCompanions(resources);
    reached.insert(reached.end(), resources.begin(), resources.end());
    return read;
}

void LaunchRecords::describe(const CaptureRecord& record, CaptureEvent& event)
{
    event.title = printable(record.at("name").get_ref<const std::string&>());
    if (!record.at("number").is_null())
        event.launch = record["number"].get<size_t>();
    event.details = event.launch ? fmt::format("launch {}", *event.launch) : "a launch that does not match";
    if (record.contains("grid"))
        event.details += fmt::format(", grid {}, block {}", record["grid"].dump(), record.at("block").dump());
    if (record.contains("arguments"))
        event.arguments = readCall(record, event.reached);
    event.isLeftOut = record.value("left_out", false);

    if (record.contains("nodes"))
        m_graphs[record.at("id")] = record["nodes"];
    const auto graph = m_graphs.find(record.contains("nodes_as") ? record["nodes_as"] : record.at("id"));
    if (graph == m_graphs.end())
        return;
    // Each node stands for one argument of the graph.
    for (const CaptureRecord& node : graph->second) {
        CapturedArgument whole{printable(node.at("name").get_ref<const std::string&>())};
        const std::vector<CapturedArgument> arguments = readCall(node, event.reached);
        whole.value = fmt::format("{}({})", shortKernelName(whole.type), argumentsText(arguments));
        for (const CapturedArgument& argument : arguments)
            whole.targets.insert(whole.targets.end(), argument.targets.begin(), argument.targets.end());
        event.arguments.push_back(std::move(whole));
    }
}

} // namespace tb
