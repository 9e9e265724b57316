#include "ui/state/OpenArray.h"

#include "engine/jobs/ViewJobs.h"
#include "ui/state/Session.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {
namespace {

QString whiteValueOf(Format format)
{
    return QString::number(typeRange(format).white, 'f', 0);
}

/// The same command with leave to end the history, where it is one that could have it.
std::optional<Command> withoutUndo(Command command)
{
    const auto discard = [](auto& kind) {
        if constexpr (requires { kind.undo; })
            return std::exchange(kind.undo, UndoPolicy::Discard) == UndoPolicy::Keep;
        else
            return false;
    };
    return std::visit(discard, command) ? std::optional(command) : std::nullopt;
}

} // namespace

const char* extensionToKeep(const ArrayState& array)
{
    if (!array.tensor ||
        (array.tensor->isSameAsArray() && isNative(array.tensor->tensor.type) && array.tensor->entry.empty()))
        return array.descriptor.format.isYuv() ? ".raw" : ".ktx2";
    const ElementType type = array.tensor->tensor.type;
    const bool isInNumPy = type != ElementType::BF16 && type != ElementType::F8E4M3 && type != ElementType::F8E5M2;
    return isInNumPy ? ".npy" : ".safetensors";
}

OpenArray::OpenArray(Session& session, ArrayState state, ViewSettings view)
    : m_session(session), m_state(std::move(state)), m_name(toQt(m_state.name)), m_thumbnailView(view),
      m_brushValue(whiteValueOf(descriptor().format))
{
    m_thumbnailDelay.setSingleShot(true);
    connect(&m_thumbnailDelay, &QTimer::timeout, this, &OpenArray::refreshThumbnail);
    refreshThumbnail();
}

void OpenArray::setName(const QString& name)
{
    if (std::exchange(m_name, name) != name)
        Q_EMIT summaryChanged();
}

const DeviceState& OpenArray::device() const
{
    return m_session.devices().open.at(m_state.device);
}

void OpenArray::adopt(const ArrayState& state)
{
    const ArrayState before = std::exchange(m_state, state);
    if (before.isIdle && !isIdle())
        Q_EMIT busy();
    if (before.replacements != m_state.replacements) {
        if (before.descriptor.format.decoded() != descriptor().format.decoded())
            m_brushValue = whiteValueOf(descriptor().format);
        Q_EMIT redefined(before.descriptor);
    }
    if (before.writes == m_state.writes) {
        Q_EMIT summaryChanged();
        return;
    }
    // Versions may follow each other quickly, and each drawing takes the GPU from the program that sends them.
    if (before.sourceSwitches != m_state.sourceSwitches && !m_thumbnailDelay.isActive())
        m_thumbnailDelay.start(std::chrono::milliseconds(500));
    Q_EMIT contentsChanged();
    settle();
}

void OpenArray::send(const Command& command, const std::function<void()>& done)
{
    const auto tell = [=, this](const Result<Notes>& reply) {
        if (reply) {
            if (const auto* applied = std::get_if<ApplyEdit>(&command);
                applied != nullptr && applied->edit.stroke() == 0)
                m_session.setLastEdit(applied->edit);
            m_session.tell(*reply);
            return done ? done() : void();
        }
        const std::optional<Command> retry = withoutUndo(command);
        if (reply.error().kind != ErrorKind::HistoryFull || !retry)
            return m_session.tell(reply.error());
        Q_EMIT m_session.askedToEditWithoutUndo(toQt(reply.error().cause), [=, array = QPointer(this)] {
            if (array)
                array->send(*retry, done);
        });
    };
    m_session.engine().send(id(), command, {this, tell});
}

std::optional<SliceInfo> OpenArray::wantedSlice() const
{
    std::optional<SliceInfo> wanted = slice();
    if (wanted && m_wanted && checkSlicing(wanted->tensor, *m_wanted))
        wanted->slicing = *m_wanted;
    return wanted;
}

void OpenArray::reslice(const Slicing& slicing, const std::function<void()>& done)
{
    if (!m_wanted && slice() && slice()->slicing == slicing)
        return done ? done() : void();
    m_whenResliced = done;
    if (!std::exchange(m_wanted, slicing))
        sendWantedSlicing();
}

void OpenArray::followSliders(const OpenArray& leader)
{
    const std::optional<SliceInfo> led = leader.wantedSlice();
    const std::optional<SliceInfo> own = wantedSlice();
    if (!led || !own)
        return;
    Slicing slicing = own->slicing;
    size_t from = led->slicing.axes.find(role::kSlider);
    size_t to = slicing.axes.find(role::kSlider);
    for (; from != std::string::npos && to != std::string::npos;
         from = led->slicing.axes.find(role::kSlider, from + 1), to = slicing.axes.find(role::kSlider, to + 1)) {
        if (led->tensor.shape[from] == own->tensor.shape[to])
            slicing.first[to] = led->slicing.first[from];
    }
    if (slicing != own->slicing)
        reslice(slicing);
}

void OpenArray::sendWantedSlicing()
{
    const auto goOn = [this, sent = *m_wanted](const Result<Notes>& reply) {
        if (m_wanted != sent)
            return sendWantedSlicing();
        m_wanted.reset();
        const std::function<void()> done = std::exchange(m_whenResliced, {});
        Q_EMIT summaryChanged();
        if (!reply) {
            m_session.player().setPlaying(false);
            m_session.tell(reply.error());
        } else if (done) {
            done();
        }
    };
    m_session.engine().send(id(), Reslice{*m_wanted}, {this, goOn});
}

void OpenArray::setBrushValue(const QString& value)
{
    m_brushValue = value;
    Q_EMIT summaryChanged();
}

void OpenArray::setStroking(bool stroking)
{
    if (std::exchange(m_stroking, stroking) && !stroking)
        settle();
}

void OpenArray::settle()
{
    if (m_stroking || !isIdle())
        return;
    ++m_revision;
    refreshThumbnail();
    Q_EMIT settled();
    Q_EMIT summaryChanged();
}

void OpenArray::setThumbnailRange(std::optional<ValueRange> range)
{
    m_thumbnailView.range = range;
    refreshThumbnail();
}

void OpenArray::refreshThumbnail()
{
    if (m_thumbnailDelay.isActive())
        return;
    ViewSettings view = defaultView(descriptor());
    view.mode = viewModeRow(view.mode).isPlot ? ViewMode::Image : view.mode;
    view = withSpacing(descriptor(), tags(), view);
    view.range = m_thumbnailView.range;
    view.channels = m_thumbnailView.channels;
    m_session.engine().peek(target(), DrawThumbnail{compose(descriptor(), tags(), view, {128, 96}).scene}, this,
                            [this](const Result<QImage>& drawn) {
                                m_thumbnail = drawn.value_or(QImage());
                                Q_EMIT thumbnailChanged();
                            });
}

} // namespace tb::ui
