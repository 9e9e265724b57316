#include "ui/canvas/ComparisonText.h"

#include "ui/widgets/QtText.h"

#include <cmath>

namespace tb::ui {

const Result<Comparison>* shownFigures(const Comparisons& comparisons, const Comparer& comparer)
{
    const auto& figures = comparisons.region() ? comparer.figures() : comparer.findings();
    return figures ? &*figures : nullptr;
}

QString similarityText(const Comparer& comparer)
{
    const auto& figures = comparer.figures();
    if (!figures || !*figures || !(*figures)->worst || !(*figures)->similarity)
        return {};
    const Similarity& similarity = *(*figures)->similarity;
    QStringList parts;
    if (similarity.ssim)
        parts << Comparer::tr("SSIM %1").arg(*similarity.ssim, 0, 'f', 4);
    parts << Comparer::tr("rel. MSE %1").arg(similarity.relativeMse, 0, 'g', 4);
    if (similarity.nonFinite > 0)
        parts << Comparer::tr("%1 not finite").arg(similarity.nonFinite);
    return " · " + parts.join(" · ");
}

QString findingsText(const Comparer& comparer, const Result<Comparison>* figures)
{
    if (figures == nullptr)
        return comparer.second() != nullptr ? Comparer::tr("Comparing…") : Comparer::tr("Reading B…");
    const Result<Comparison>& findings = *figures;
    if (!findings)
        return toQt(findings.error().message());
    const Comparison& c = *findings;
    if (!c.mismatches.empty() && !c.worst)
        return toQt(c.mismatches.front());
    if (!c.uncompared.empty() && !c.worst)
        return Comparer::tr("Equal as loaded, but %1").arg(toQt(c.uncompared.front().what));
    if (!c.worst && comparer.isWithSaved() && !comparer.structureText().isEmpty())
        return Comparer::tr("Equal in what can be compared");
    if (!c.worst)
        return c.coversEveryLevel ? Comparer::tr("Identical") : Comparer::tr("Equal in the mip levels that both have");
    if (std::isinf(c.maxAbs))
        return Comparer::tr("NaN or infinity on one side only");
    return Comparer::tr("Max %1 · RMSE %2 · PSNR %3 dB · peak %4")
        .arg(c.maxAbs, 0, 'g', 4)
        .arg(c.rmse, 0, 'g', 4)
        .arg(c.psnr(), 0, 'f', 2)
        .arg(c.peak, 0, 'g', 5);
}

QString findingsDetails(const Comparer& comparer, const Result<Comparison>* figures)
{
    QStringList lines{Comparer::tr("A: %1").arg(comparer.firstName()), Comparer::tr("B: %1").arg(comparer.secondName()),
                      findingsText(comparer, figures)};
    if (figures != nullptr && *figures) {
        const Comparison& c = **figures;
        lines << Comparer::tr("PSNR without alpha: %1 dB").arg(c.colorPsnr(), 0, 'f', 2)
              << toQt(join(c.mismatches, " ")) << toQt(notesText(c.notes));
    }
    return asPlainTooltip(lines.join('\n').trimmed());
}

QString noticeText(const Comparer& comparer)
{
    if (const Error* error = comparer.whyNoMap())
        return toQt(error->message());
    if (comparer.findings() && !*comparer.findings() && comparer.second() == nullptr)
        return {};
    if (comparer.reloadTime())
        return Comparer::tr("B reloaded at %1: its file changed").arg(comparer.reloadTime()->toString());
    const bool isOtherFile = comparer.isWithSaved() && comparer.first()->state().filesHaveChanged;
    return isOtherFile ? Comparer::tr("B has changed since A was read") : QString();
}

} // namespace tb::ui
