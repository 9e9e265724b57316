#include "ui/common/NewArrayVerdict.h"

#include "limits/Profiles.h"
#include "model/DescriptorText.h"
#include "model/Layout.h"
#include "model/Validation.h"
#include "ui/state/Titles.h"

#include <QCoreApplication>

namespace tb::ui {
namespace {

struct VerdictText {
    Q_DECLARE_TR_FUNCTIONS(NewArrayVerdict)
};

QString joinedSentences(QStringList all)
{
    all.removeAll(QString());
    return all.join(' ');
}

/// The size of the offer, and whatever else differs from what was asked for.
QString offerChangesText(const Descriptor& asked, Shape shape, const Descriptor& offer)
{
    QStringList parts{extentTitle(offer)};
    if (offer.shape() != shape)
        parts.prepend(shapeTitle(offer.shape()));
    if (offer.format != asked.format)
        parts << toQt(offer.format.name());
    if (offer.mipLevels != asked.mipLevels)
        parts << (offer.isMipmapped() ? toQt(counted(offer.mipLevels, "mip level")) : VerdictText::tr("no mips"));
    if (offer.pitch != asked.pitch)
        parts << VerdictText::tr("pitch %1").arg(rowPitch(offer));
    if (const Flags dropped = asked.flags & ~offer.flags & ~flag::kShape)
        parts << VerdictText::tr("without %1").arg(toQt(flagsText(dropped)));
    if (const Flags added = offer.flags & ~asked.flags & ~flag::kShape)
        parts << VerdictText::tr("with %1").arg(toQt(flagsText(added)));
    return parts.join(", ");
}

QString neededMemoryText(const Descriptor& asked, size_t taken, const Room& room, bool isProfile)
{
    const QString bytes = toQt(formatBytes(allocatedBytes(asked)));
    if (!room.knowsMemory())
        return VerdictText::tr("Needs %1; memory size not known").arg(bytes);
    const QString needs =
        (isProfile ? VerdictText::tr("Needs %1 of the profile's %2") : VerdictText::tr("Needs %1 of %2 free"))
            .arg(bytes, toQt(formatBytes(room.memory())));
    const QString padded = toQt(formatBytes(taken));
    return taken > allocatedBytes(asked) && padded != bytes
               ? VerdictText::tr("%1, and %2 with the driver's padding").arg(needs, padded)
               : needs;
}

/// Of a legal descriptor. `there` is the verdict of `judging`, which is a profile or else the device.
QString legalFeedback(const Descriptor& asked, const Validation& validation, const Room& judging,
                      const CreationVerdict& there, const Room& device, const CreationVerdict& here)
{
    const bool isProfile = &judging != &device;
    const QString legal =
        (validation.notKnown.empty() ? VerdictText::tr("Legal on %1") : VerdictText::tr("Breaks no known rule on %1"))
            .arg(toQt(profileTitle(judging.limits())));
    QString notes = toQt(notesText(validation.notes));
    if (!checkCreatable(asked, judging.limits()))
        return notes;
    if (!there.isPossible)
        return isProfile ? VerdictText::tr("%1, but the array does not fit in its memory.").arg(legal)
                         : VerdictText::tr("The descriptor is legal, but the array does not fit in %1.")
                               .arg(toQt(device.memoryText()));
    if (const Result<void> creatable = checkCreatable(asked, device.limits()); !creatable)
        return VerdictText::tr("%1, but the current device refuses it. %2").arg(legal, toQt(creatable.error().cause));
    if (!here.isPossible)
        return VerdictText::tr("%1. To create it here, the current device would need more than %2.")
            .arg(judging.knowsMemory() ? VerdictText::tr("%1, and it fits there").arg(legal) : legal,
                 toQt(device.memoryText()));
    return joinedSentences({legal + '.', notes, memoryLayoutText(asked, judging.limits())});
}

} // namespace

NewArrayVerdict judgeNewArray(const Descriptor& asked, Shape shape, const Room& device, const CreationVerdict& here,
                              const Limits* profile)
{
    const std::optional<Room> ofProfile =
        profile != nullptr ? std::optional(*Room::of(*profile, nullptr)) : std::nullopt;
    const Room& judging = ofProfile ? *ofProfile : device;
    const CreationVerdict there = ofProfile ? judgeCreation(asked, shape, judging) : here;
    const Validation validation = validate(asked, judging.limits(), shape);
    const CreationVerdict& refusing = there.isPossible ? here : there;

    NewArrayVerdict verdict{.canCreate = refusing.isPossible,
                            .memory = neededMemoryText(asked, there.bytes, judging, ofProfile.has_value()),
                            .lacksMemory = std::max(there.bytes, allocatedBytes(asked)) > judging.memory(),
                            .fix = refusing.offer,
                            .fixText = VerdictText::tr("Use the Nearest Legal Descriptor")};
    if (validation.reshaped && judgeCreation(*validation.reshaped, std::nullopt, judging).isPossible)
        verdict.reshaped = validation.reshaped;

    QStringList lines;
    for (const Problem& problem : validation.problems)
        lines << toQt("• " + problem.message + " " + problem.fix);
    lines << joinedSentences(
        {validation.isValid() ? legalFeedback(asked, validation, judging, there, device, here) : QString(),
         toQt(notKnownText(validation))});
    if (verdict.fix) {
        const QString where = !ofProfile         ? QString()
                              : there.isPossible ? VerdictText::tr(" on the current device")
                                                 : VerdictText::tr(" on %1").arg(toQt(profile->name));
        lines << (refusing.isOfferShrunk ? VerdictText::tr("Largest that fits%1: %2.")
                                         : VerdictText::tr("Nearest legal%1: %2."))
                     .arg(where, toQt(summary(*verdict.fix)));
        if (refusing.isOfferShrunk)
            verdict.fixText = ofProfile && there.isPossible ? VerdictText::tr("Use the Largest That Fits Here")
                                                            : VerdictText::tr("Use the Largest That Fits");
        verdict.fixText += '\n' + offerChangesText(asked, shape, *verdict.fix);
    }
    lines.removeAll(QString());
    verdict.feedback = lines.join('\n');
    return verdict;
}

} // namespace tb::ui
