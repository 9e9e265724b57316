#include "app/agent/Reach.h"

#include <cstring>

namespace tb::agent {
namespace {

std::string hexadecimal(std::span<const std::byte> bytes)
{
    std::string text;
    for (const std::byte each : bytes)
        text +=
            {"0123456789abcdef"[std::to_integer<int>(each) >> 4], "0123456789abcdef"[std::to_integer<int>(each) & 15]};
    return text;
}

} // namespace

Reach::Reach(Recorder& recorder, LaunchPtr launch) : m_recorder(recorder), m_launch(std::move(launch))
{
    for (size_t call = 0; call < m_launch->calls.size(); ++call) {
        for (size_t parameter = 0; parameter < m_launch->calls[call].kernel->parameters.size(); ++parameter)
            findIn(call, parameter);
    }
    addUnnamed();
    partSpans();
}

void Reach::findIn(size_t call, size_t parameter)
{
    const KernelCall& made = m_launch->calls[call];
    const Kernel::Parameter& declared = made.kernel->parameters[parameter];
    const bool isNumber = !declared.type.empty() && !declared.isPointer && declared.value;
    // An address may travel as an unsigned long, or within a structure.
    if (isNumber && declared.value != ValueType{ElementType::U64} && declared.value != ValueType{ElementType::I64})
        return;
    BufferTable& table = m_recorder.buffers().table();
    for (size_t at = 0; at + 8 <= declared.bytes; at += 8) {
        unsigned long long value = 0;
        std::memcpy(&value, &made.arguments[declared.offset + at], sizeof value);
        // What a graph allocates is gone when it ends, and a structure's padding may hold any old address.
        const bool isSure = !m_launch->isGraph && declared.bytes == 8;
        Buffer* buffer = isSure ? table.reachedBy(value) : table.holding(value);
        if (buffer != nullptr && (isSure || buffer->kind != Buffer::Found)) {
            addPointer({call, parameter, at, buffer, value - buffer->address});
        } else if (!declared.isPointer && (!isNumber || declared.type == "unsigned long long")) {
            if (const auto [array, isSurface] = m_recorder.objectNamed(value); array != nullptr)
                addObject({call, parameter, at, nullptr, 0, array, isSurface});
        }
    }
}

void Reach::addPointer(const Reference& reference)
{
    Kernel& kernel = *m_launch->calls[reference.call].kernel;
    const Kernel::Parameter& declared = kernel.parameters[reference.parameter];
    const std::optional<CupyArray> passed =
        reference.buffer->isPool && reference.at == 0
            ? cupyArrayIn(std::span(m_launch->calls[reference.call].arguments).subspan(declared.offset, declared.bytes))
            : std::nullopt;
    Span span = spanOf(*reference.buffer, reference.offset, passed && passed->elementBytes == 0);
    m_references.emplace_back(reference).start = span.begin;
    const bool isDeclared = declared.value && (declared.isPointer || declared.type.empty()) && reference.at == 0;
    if (isDeclared || reference.offset != 0)
        span.type = isDeclared ? std::optional(declared.value->element) : std::nullopt;
    if (isDeclared && reference.offset == 0 && span.type != ElementType::U8)
        reference.buffer->declaredType = span.type;
    span.guessedType = &kernel.guessedTypes[declared.offset + reference.at];
    if (!span.isInPool()) {
        Span& part = m_pointedAt.try_emplace({span.buffer, reference.offset / kGranuleBytes * kGranuleBytes}, span)
                         .first->second;
        part.type = isDeclared ? span.type : part.type;
    }
    add(span);
}

void Reach::addObject(const Reference& reference)
{
    // Handles are small numbers, and so one within a structure is too likely a coincidence to be listed.
    if (m_launch->calls[reference.call].kernel->parameters[reference.parameter].bytes == 8)
        m_references.push_back(reference);
    const Span texels = spanOf(*reference.array);
    if (Buffer* under = m_recorder.buffers().table().holding(reference.array->address);
        under != nullptr && under->kind != Buffer::Found) {
        Span span = spanOf(*under, reference.array->address - under->address);
        span.type = texels.type;
        add(span);
    } else if (m_recorder.settings().untilNan || reference.array->kernelsCanWrite()) {
        add(texels);
    }
}

/// What a launch can write without naming it. Handles may lie in constant memory, for example.
void Reach::addUnnamed()
{
    BufferTable& table = m_recorder.buffers().table();
    const auto addUnnamedSpan = [this](Span span) {
        span.isArgument = false;
        add(span);
    };
    for (const ByteBox& box : m_launch->writtenMemory) {
        if (Buffer* buffer = table.holding(box.offset); buffer != nullptr && buffer->kind != Buffer::Found)
            addUnnamedSpan(spanOf(*buffer, box.offset - buffer->address));
    }
    for (Buffer* buffer : m_launch->mayWriteAnything ? table.all() : std::vector<Buffer*>()) {
        if (!buffer->isPool && buffer->kind != Buffer::Found)
            add(spanOf(*buffer));
    }
    for (CUarray handle : m_launch->writtenArrays) {
        if (TrackedArray* array = m_recorder.arrayNamed(handle))
            addUnnamedSpan(spanOf(*array));
    }
    for (TrackedArray& array : m_recorder.arrays()) {
        // The search for NaNs looks at the buffer under a texture, and not at the same bytes again.
        if (array.hasSurface || (array.address != 0 && !m_recorder.settings().untilNan) ||
            (m_launch->isGraph && m_launch->mayWriteAnything))
            addUnnamedSpan(spanOf(array));
    }
}

void Reach::add(const Span& span)
{
    if (span.buffer != nullptr ? bindToCurrentContext(*span.buffer) : span.array->context == currentContext())
        m_spans.push_back(span);
    else if (span.isArgument && !m_launch->mayWriteAnything)
        m_recorder.log().noteUnrecorded(
            "A kernel was given the memory of another GPU or context. What it changes there shows "
            "at that buffer's next snapshot.");
}

void Reach::partSpans()
{
    std::ranges::stable_sort(m_spans, {}, [](const Span& span) {
        return std::tuple(span.buffer != nullptr, span.watched().id, span.begin);
    });
    std::vector<Span> parted;
    for (const Span& span : m_spans) {
        Span* last = parted.empty() || &parted.back().watched() != &span.watched() ? nullptr : &parted.back();
        if (last != nullptr && last->begin / kGranuleBytes == span.begin / kGranuleBytes) {
            last->type = last->type ? last->type : span.type;
            continue;
        }
        if (last != nullptr)
            last->end = std::min(last->end, span.begin);
        parted.push_back(span);
    }
    m_spans = std::move(parted);
}

std::vector<Span> Reach::typedParts() const
{
    std::vector<Span> parts;
    for (const Span& span : m_spans) {
        const size_t first = parts.size();
        for (auto next = m_pointedAt.lower_bound({span.buffer, 0});
             next != m_pointedAt.end() && next->first.first == span.buffer; ++next) {
            Span part = next->second;
            if (parts.size() > first)
                part.begin = parts.back().end = next->first.second;
            parts.push_back(part);
        }
        if (parts.size() == first)
            parts.push_back(span);
    }
    return parts;
}

std::vector<std::pair<Span, Error>> Reach::keepIf(const std::function<Result<void>(const Span&)>& check)
{
    std::vector<std::pair<Span, Error>> failed;
    std::erase_if(m_spans, [&](const Span& span) {
        const Result<void> outcome = check(span);
        if (!outcome)
            failed.emplace_back(span, outcome.error());
        return !outcome;
    });
    return failed;
}

void Reach::listBuffers() const
{
    for (const Span& span : m_spans) {
        if (span.buffer != nullptr)
            m_recorder.buffers().logOnce(*span.buffer);
    }
}

CaptureRecord Reach::recordOf(size_t call) const
{
    const KernelCall& made = m_launch->calls[call];
    CaptureRecord arguments = CaptureRecord::array();
    for (const Kernel::Parameter& parameter : made.kernel->parameters)
        arguments.push_back(hexadecimal(std::span(made.arguments).subspan(parameter.offset, parameter.bytes)));
    CaptureRecord pointers = CaptureRecord::array();
    CaptureRecord objects = CaptureRecord::array();
    for (const Reference& each : std::ranges::equal_range(m_references, call, {}, &Reference::call)) {
        if (each.buffer != nullptr)
            pointers.push_back(
                {each.parameter, each.at, m_recorder.buffers().logOnce(*each.buffer), each.offset, each.start});
        else
            objects.push_back({each.parameter, each.array->id, each.isSurface});
    }
    CaptureRecord record{{"name", made.kernel->name}, {"grid", made.grid}, {"block", made.block}};
    record["arguments"] = std::move(arguments);
    record["pointers"] = std::move(pointers);
    record["objects"] = std::move(objects);
    return record;
}

size_t Reach::log(std::optional<size_t> number, CaptureRecord fields) const
{
    listBuffers();
    CaptureRecord record = m_launch->isGraph ? CaptureRecord{{"name", m_launch->kernel->name}} : recordOf(0);
    record["number"] = number ? CaptureRecord(*number) : CaptureRecord();
    record.update(fields);
    if (m_launch->event)
        record["nodes_as"] = *m_launch->event;
    for (size_t call = 0; m_launch->isGraph && !m_launch->event && call < m_launch->calls.size(); ++call)
        record["nodes"].push_back(recordOf(call));
    const size_t event = m_recorder.log().add("launch", std::move(record));
    m_launch->event = m_launch->event.value_or(event);
    m_launch->kernel->hasBeenListed = true;
    return event;
}

} // namespace tb::agent
