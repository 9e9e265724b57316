#include "ui/edit/InputPreparer.h"

#include "ui/widgets/QtText.h"

namespace tb::ui {

InputPreparer::InputPreparer(Session& session, const Pane& pane)
    : m_session(session), m_device(pane.array().state().device), m_tags(pane.tags()), m_view(pane.valueView())
{
}

template <class Request, class Done>
void InputPreparer::ask(const JobTarget& target, Request request, Done done)
{
    m_job.run(target, std::move(request), [this, done](const auto& reply) {
        done(reply);
        Q_EMIT progressed();
    });
}

void InputPreparer::forget()
{
    m_job.cancel();
    m_slot.reset();
    m_plan.reset();
    m_preview.reset();
    m_source = {};
}

void InputPreparer::choose(ChosenInput input)
{
    forget();
    m_input = std::move(input);
}

void InputPreparer::prepare(const InputSlot& slot, InputReading reading, const Viewport& viewport)
{
    reading.scales = false;
    if (m_slot == slot && m_reading == reading)
        return;
    forget();
    m_slot = slot;
    m_reading = reading;
    m_viewport = viewport;
    if (const auto* paths = std::get_if<std::vector<Path>>(&m_input)) {
        planFiles(*paths);
    } else if (const auto* id = std::get_if<ArrayId>(&m_input)) {
        copyFrom(*id);
    } else if (const auto* clip = std::get_if<Snapshot>(&m_input)) {
        m_plan = planInput(clip->descriptor, slot, reading);
        if (*m_plan)
            startPreview(*clip, **m_plan, reading);
    } else {
        m_plan = Failure(std::get<Error>(m_input));
    }
}

void InputPreparer::planFiles(const std::vector<Path>& paths)
{
    ask({.device = m_device}, PlanInputFiles{paths, *m_slot, m_reading},
        [this, paths](const Result<PlannedInput>& planned) {
            m_plan = planned.map([](const PlannedInput& each) { return each.plan; });
            if (!planned)
                return;
            m_fingerprint = planned->fingerprint;
            startPreview(paths, planned->plan, m_reading);
        });
}

/// Only what is taken leaves the other array's device, and stays in the history.
void InputPreparer::copyFrom(ArrayId id)
{
    const OpenArray* other = m_session.arrays().find(id);
    if (other == nullptr) {
        m_plan = failWith(ErrorKind::BadArgument, tr("That array has been closed."));
        return;
    }
    m_plan = planInput(other->descriptor(), *m_slot, m_reading);
    if (!*m_plan)
        return;
    Region images = wholeLevel(other->descriptor());
    if (m_reading.from) {
        images.size.depth /= (*m_plan)->layers;
        images.z = *m_reading.from * images.size.depth;
    }
    ask(other->target(), CopyImages{images}, [this](const Result<Snapshot>& copied) {
        InputReading reading = m_reading;
        reading.from.reset();
        const Result<InputPlan> ofCopy =
            copied.and_then([&](const Snapshot& each) { return planInput(each.descriptor, *m_slot, reading); });
        if (ofCopy)
            startPreview(*copied, *ofCopy, reading);
        else
            m_preview = Failure(ofCopy.error());
    });
}

void InputPreparer::startPreview(LayerSource source, const InputPlan& plan, const InputReading& reading)
{
    m_source = std::move(source);
    m_sourceReading = reading;
    m_sourceReading.scales = plan.needsScaling;
    if (const Result<size_t> fits = checkInputFits(plan, *m_slot, m_sourceReading); !fits) {
        m_preview = Failure(fits.error());
        return;
    }
    if (plan.layers == 1)
        m_sourceReading.from.reset();
    ask({.device = m_device}, PreviewInput{m_source, plan, *m_slot, m_sourceReading, m_tags, m_view, m_viewport},
        [this](const Result<InputPreview>& drawn) { m_preview = drawn; });
}

Edit InputPreparer::edit(const LayerPlace& place) const
{
    return loadingEdit(m_source, m_sourceReading, place, m_fingerprint);
}

} // namespace tb::ui
