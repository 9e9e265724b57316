#include "live/Connection.h"

namespace tb::live {
namespace {

constexpr const char* kNonsense = "It sent a message that is not Texelbench's.";
constexpr size_t kMostInBatch = 64;
/// As much as a client lets one name have waiting.
constexpr size_t kMostBytesInBatch = 512 * kMiB;

} // namespace

Connection::Connection(Peer peer, size_t id, ListenerState& listenerState)
    : m_socket(std::move(peer.socket)), m_listenerState(listenerState), m_program{id, peer.process}
{
}

Result<void> Connection::readMessages()
{
    // One call can free every slot, and then make one.
    constexpr size_t kMostForOneCall = 4 * kMostSlots;
    if (const std::uint32_t calls = m_board.size() > 0 ? board().calls.load() : 0;
        std::exchange(m_calls, calls) != calls) {
        m_messages = 0;
        m_sinceCall.emplace();
    }
    for (size_t count = 0; m_isOpen && count < kMostForOneCall / 2; ++count) {
        const std::optional<Message> message = receive(socket());
        if (!message)
            break;
        m_isOpen = !message->text.empty();
        if (++m_messages > kMostForOneCall)
            return fail(ErrorKind::BadArgument, "It sent a flood of messages.");
        if (m_isOpen)
            TB_TRY(take(*message));
    }
    return {};
}

Result<void> Connection::take(const Message& message)
{
    const std::vector<std::string_view> words = wordsOf(message.text, 6);
    const std::string_view verb = words.empty() ? "" : words[0];
    if (m_board.size() == 0)
        return greet(words, message.attached.get());
    if (verb == "ring") {
        ++board().heard;
    } else if (verb == "slot" && words.size() == 5) {
        return addSlot(words, message.attached.get());
    } else if (verb == "free" && words.size() == 2) {
        m_slots.erase(parseUnsigned(words[1]).value_or(kMostSlots));
    } else if (verb == "probe" && words.size() == 3) {
        if (Slot probe{.bytes = parseUnsigned(words[2]).value_or(0)}; import(words[1], message.attached.get(), probe))
            sendWords(socket(), {"shares", words[1]});
    } else {
        return fail(ErrorKind::BadArgument, kNonsense);
    }
    return {};
}

Result<void> Connection::greet(const std::vector<std::string_view>& words, int descriptor)
{
    if (words.size() != 6 || words[0] != "texelbench")
        return fail(ErrorKind::BadArgument, kNonsense);
    m_program.command = printable(words[3]);
    m_program.label = printable(words[4]);
    m_program.run = parseUnsigned(words[5]).value_or(0);
    if (parseUnsigned(words[1]) != kProtocolVersion)
        return fail(ErrorKind::BadArgument,
                    "The client has version {} and Texelbench has version {}, which do not work together. Install the "
                    "same version of both.",
                    printable(words[2]), TEXELBENCH_VERSION);
    m_board = TB_TRY(mapSealed(descriptor, sizeof(Board)));
    sendWords(socket(), {"welcome", TEXELBENCH_VERSION});
    m_listenerState.events.emplace_back(m_program);
    return {};
}

Result<void> Connection::import(std::string_view uuid, int descriptor, Slot& slot)
{
    const auto attempt = [&]() -> Result<void> {
        auto gpu = m_listenerState.gpus.find(uuid);
        if (gpu == m_listenerState.gpus.end()) {
            const auto backend = std::ranges::find_if(m_listenerState.backends,
                                                      [](const Backend& each) { return each.share != nullptr; });
            if (backend == m_listenerState.backends.end())
                return fail(ErrorKind::MissingDevice, "This Texelbench was built without CUDA.");
            std::unique_ptr<SharedGpu> opened = TB_TRY(backend->share(uuid));
            gpu = m_listenerState.gpus.emplace(uuid, std::move(opened)).first;
        }
        slot.gpu = gpu->second.get();
        slot.onGpu = TB_TRY(slot.gpu->import(descriptor, slot.bytes));
        return {};
    };
    Result<void> imported = attempt();
    if (!imported)
        sendWords(socket(), {"cannot", uuid, imported.error().cause});
    return imported;
}

Result<void> Connection::addSlot(const std::vector<std::string_view>& words, int descriptor)
{
    const size_t index = parseUnsigned(words[1]).value_or(kMostSlots);
    if (index >= kMostSlots)
        return fail(ErrorKind::BadArgument, kNonsense);
    Slot slot{parseUnsigned(words[2]).value_or(0), parseUnsigned(words[3]).value_or(0)};
    if (words[4].empty())
        slot.onHost = TB_TRY(mapSealed(descriptor, slot.bytes));
    else
        std::ignore = import(words[4], descriptor, slot);
    m_slots[index] = std::move(slot);
    return {};
}

void Connection::settle(size_t index, std::uint32_t call)
{
    board().frames[index].taken = call;
    ++board().settled;
}

void Connection::noteCounts(std::uint32_t calls, size_t pending, size_t filled)
{
    using namespace std::chrono;
    constexpr double kSecondsOfAttention = 2;
    constexpr milliseconds kPromised(20);
    const auto now = duration_cast<milliseconds>(steady_clock::now().time_since_epoch());
    const double idle = m_sinceCall ? m_sinceCall->seconds() : INFINITY;
    if (m_isOpen && idle < kSecondsOfAttention)
        board().attentiveUntil = static_cast<std::uint32_t>((now + kPromised).count());
    m_isAttentive =
        m_isOpen && (pending > filled || idle < kSecondsOfAttention + 2 * duration<double>(kPromised).count());

    const auto dropped = static_cast<std::int32_t>(calls - m_received - (m_isOpen ? pending : filled));
    if (dropped > 0 && static_cast<size_t>(dropped) > m_program.droppedFrames) {
        m_program.droppedFrames = dropped;
        m_listenerState.events.emplace_back(m_program);
    }
}

std::vector<std::pair<std::uint32_t, size_t>> Connection::filledFrames()
{
    const std::uint32_t calls = board().calls;
    std::vector<std::pair<std::uint32_t, size_t>> filled;
    size_t pending = 0;
    for (size_t index = 0; index < kMostFrames; ++index) {
        const FrameState& state = board().frames[index];
        const std::uint32_t call = state.claimed;
        if (call == 0 || call == state.taken ||
            std::ranges::any_of(m_breakpoints, [&](const auto& each) { return each.second.index == index; }))
            continue;
        ++pending;
        if (state.filled == call)
            filled.emplace_back(call, index);
    }
    noteCounts(calls, pending, filled.size());
    // The numbers of calls wrap around.
    std::ranges::sort(filled, {},
                      [this](const auto& each) { return static_cast<std::int32_t>(each.first - m_lastCall); });
    return filled;
}

Result<std::vector<Connection::Frame>> Connection::nextBatch()
{
    std::vector<Frame> batch;
    size_t bytes = 0;
    for (const auto& [call, index] : filledFrames()) {
        if (batch.size() == kMostInBatch || bytes > kMostBytesInBatch)
            break;
        const std::string text(board().descriptions[index].data(), kDescriptionBytes);
        std::atomic_thread_fence(std::memory_order_acquire);
        if (board().frames[index].claimed != call)
            continue;
        FrameDescription frame = TB_TRY(parseDescription(text));
        const auto slot = m_slots.find(frame.slot);
        const bool isKnown = slot != m_slots.end() && slot->second.serial == frame.slotSerial;
        if (board().started[frame.slot] != call || (!isKnown && !m_isOpen)) {
            settle(index, call);
            continue;
        }
        // The message that brings the slot is on its way. Later frames wait, to keep their order.
        if (!isKnown)
            break;
        if (frame.endOffset > slot->second.bytes || (frame.isBreakpoint && slot->second.onHost.size() == 0))
            return fail(ErrorKind::BadArgument,
                        "The shape and strides of {} reach beyond the memory that came with it.",
                        printable(frame.shown.name));
        bytes = checkedAdd(bytes, frame.info.bytes());
        batch.push_back({index, call, std::move(frame)});
    }
    return batch;
}

/// Each time that we take a busy GPU from the program costs it a quarter of a millisecond, however little we do. So
/// frames are left to gather, while the program still has a slot to spare.
bool Connection::mayWaitForMore(const std::vector<Frame>& batch) const
{
    constexpr double kLongestWait = 0.1;
    size_t bytes = 0;
    size_t largest = 0;
    for (const Frame& frame : batch) {
        if (frame.description.isAwaited)
            return false;
        const bool isCounted = takesKernel(frame.description, m_slots.at(frame.description.slot));
        bytes += isCounted ? frame.description.info.bytes() : 0;
        largest = std::max(largest, isCounted ? frame.description.info.bytes() : 0);
    }
    return m_isOpen && largest > 0 && bytes + 2 * largest <= kMostBytesInBatch && batch.size() < kMostInBatch / 2 &&
           m_sinceBatch.seconds() < kLongestWait && m_gauge.isContended();
}

Result<void> Connection::takeFrames()
{
    if (m_board.size() == 0)
        return {};
    endAbandonedBreakpoints();
    std::vector<Frame> batch = TB_TRY(nextBatch());
    m_hasFramesLeft = !batch.empty() && !mayWaitForMore(batch);
    if (!m_hasFramesLeft)
        return {};
    const SharedGpu::Packed* first = nullptr;
    for (Frame& frame : batch) {
        const Slot& slot = m_slots.at(frame.description.slot);
        if (!takesKernel(frame.description, slot))
            continue;
        // Where that fails, the frame goes to the host.
        if (Result<SharedGpu::Packed> begun = slot.gpu->pack(*slot.onGpu, frame.description.layout))
            frame.begun = std::move(*begun);
        first = first == nullptr && frame.begun ? &*frame.begun : first;
    }
    m_sinceBatch = {};
    if (first != nullptr && first->finish())
        m_gauge.note(m_sinceBatch.seconds());
    for (Frame& frame : batch)
        takeFrame(frame);
    if (m_names > m_listenerState.mostNames)
        return fail(ErrorKind::BadArgument,
                    "It has shown more than {} different names. A name stands for one array, "
                    "whose versions are told apart by their step.",
                    m_listenerState.mostNames);
    return {};
}

void Connection::takeFrame(Frame& frame)
{
    const FrameDescription& description = frame.description;
    const auto shown = std::make_shared<Shown>(description.shown);
    const Result<void> copied = catchingBadAlloc([&] {
        return copyFrame(description, m_slots.at(description.slot), std::exchange(frame.begun, std::nullopt), *shown);
    });
    m_lastCall = frame.call;
    // The program does not wait for us. If it has begun to reuse the slot, the copy is a mixture of two frames.
    std::atomic_thread_fence(std::memory_order_acquire);
    if (board().started[description.slot] != frame.call || board().frames[frame.index].claimed != frame.call) {
        settle(frame.index, frame.call);
        return;
    }
    if (!copied) {
        shown->elements.reset();
        shown->skipped = fmt::format("it could not be copied ({})", copied.error().cause);
    }
    m_names += m_listenerState.names.place(m_program, *shown) ? 1 : 0;
    board().received = ++m_received;
    if (description.isBreakpoint && shown->bytes() > 0) {
        shown->breakpoint = BreakpointId{++m_listenerState.lastBreakpoint};
        m_breakpoints[shown->breakpoint] = frame;
    } else {
        settle(frame.index, frame.call);
    }
    m_listenerState.events.emplace_back(shown);
}

void Connection::endAbandonedBreakpoints()
{
    std::erase_if(m_breakpoints, [this](const auto& each) {
        const bool hasEnded = board().frames[each.second.index].claimed != each.second.call;
        if (hasEnded)
            m_listenerState.events.emplace_back(BreakpointEnded{each.first, m_program.text() + " was interrupted."});
        return hasEnded;
    });
}

void Connection::answer(BreakpointId id, const std::optional<Tensor>& edited)
{
    if (!m_isOpen || !m_breakpoints.contains(id))
        return;
    endAbandonedBreakpoints();
    const auto waiting = m_breakpoints.extract(id);
    if (!waiting)
        return;
    const auto& [index, call, frame, begun] = waiting.mapped();
    const auto slot = m_slots.find(frame.slot);
    Result<void> written;
    if (edited && (slot == m_slots.end() || slot->second.onHost.size() < frame.endOffset))
        written = fail(ErrorKind::BadArgument, "The program has freed its memory.");
    else if (edited)
        written = writeBack(frame, *edited, slot->second);
    if (edited && written)
        board().frames[index].edited = call;
    settle(index, call);
    m_listenerState.events.emplace_back(BreakpointEnded{id, written ? "" : written.error().cause});
}

void Connection::end(const std::string& why)
{
    if (!why.empty())
        sendWords(socket(), {"refused", why});
    for (const auto& [id, waiting] : m_breakpoints)
        m_listenerState.events.emplace_back(BreakpointEnded{id, m_program.text() + " has ended."});
    m_program.isConnected = false;
    m_program.whyRefused = why;
    if (m_board.size() > 0 || !why.empty())
        m_listenerState.events.emplace_back(m_program);
}

} // namespace tb::live
