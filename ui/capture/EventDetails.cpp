#include "ui/capture/EventDetails.h"

#include "capture/KernelSignature.h"
#include "model/DescriptorText.h"
#include "ui/widgets/QtText.h"

#include <QCoreApplication>

namespace tb::ui {
namespace {

struct DetailsText {
    Q_DECLARE_TR_FUNCTIONS(EventDetails)
};

} // namespace

QString eventDetails(const Capture& capture, const CaptureEvent& event)
{
    QStringList lines{toQt(event.kind == CaptureEvent::Launch ? readableKernelName(event.title) : event.title)};
    if (event.kind == CaptureEvent::Launch && !event.arguments.empty())
        lines << "(" + toQt(argumentsText(event.arguments)) + ")";
    lines << toQt(event.details);
    if (event.seconds)
        lines << DetailsText::tr("%1 in %2, %3 GB/s")
                     .arg(toQt(formatBytes(event.bytes)), toQt(formatSeconds(*event.seconds)))
                     .arg(gigabytesPerSecond(event.bytes, *event.seconds), 0, 'f', 2);
    for (const Problem& problem : event.problems)
        lines << toQt(problem.message + " " + problem.fix);
    lines << toQt(capture.changesText(event));
    if (event.kind == CaptureEvent::Launch && event.snapshots.empty() && !event.isLeftOut && !capture.isUntilNan)
        lines << DetailsText::tr("No change was seen.");
    lines.removeAll(QString());
    return lines.join('\n');
}

QString resourceTitle(const CapturedResource& resource)
{
    if (!resource.buffer)
        return toQt(resource.name + (resource.descriptor ? ": " + summary(*resource.descriptor) : ""));
    const QString text = toQt(resource.name + ": " + summary(resource.buffer->layout().info()));
    return resource.buffer->chosen ? text : DetailsText::tr("%1, guessed").arg(text);
}

QString layoutOrigin(const CapturedResource& resource)
{
    return resource.buffer ? DetailsText::tr("%1 is %2, %3.")
                                 .arg(toQt(resource.name), toQt(layoutText(resource.buffer->layout())),
                                      toQt(resource.buffer->originText()))
                           : QString();
}

} // namespace tb::ui
