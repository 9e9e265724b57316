#include "ui/state/ShownContents.h"

#include "model/DescriptorText.h"
#include "ui/state/OverlaySource.h"
#include "ui/state/Session.h"
#include "ui/state/Titles.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {
namespace {

/// The image, the level and the mode, as far as they set the pane apart from the others.
QString placeTitle(const PaneLayout& layout, const Pane& pane)
{
    const ViewSettings& view = pane.view();
    const auto differs = [&](const auto& valueOf) {
        return std::ranges::any_of(layout.all(), [&](const Pane* other) { return valueOf(*other) != valueOf(pane); });
    };
    QString title;
    if (viewModeRow(view.mode).subject == ViewSubject::OneImage && pane.descriptor().levelExtent(0).depth > 1 &&
        differs([](const Pane& each) { return std::pair(each.view().layer, each.view().face); }))
        title += ", " + toQt(imageName(pane.descriptor(), pane.shownRegion().z));
    if (pane.descriptor().isMipmapped() && differs([](const Pane& each) { return each.view().level; }))
        title += Pane::tr(", mip %1").arg(view.level);
    if (std::ranges::any_of(layout.all(), [&](const Pane* other) {
            return &other->array() == &pane.array() && other->view().mode != view.mode;
        })) {
        const ViewModeRow& row = viewModeRow(view.mode);
        title +=
            ", " + Pane::tr(row.titleFor != nullptr ? row.titleFor(pane.descriptor().shape()) : row.title).toLower();
    }
    return title;
}

void addComparison(const Pane& pane, ShownContents& shown)
{
    const Comparer& comparer = *pane.comparer();
    const OpenArray& second = *comparer.second();
    const std::optional<JobTarget> both = comparer.jobTarget();
    PaneContents& contents = shown.contents;
    const auto together = [&](const std::variant<Wipe, Errors>& shownAs) {
        shown.sources = *both;
        contents.second = {second.descriptor(), second.tags(), shownAs, comparer.absentImages()};
    };
    if (pane.shows() == PaneShows::Reference) {
        contents.view = viewOfCompared(pane.view(), pane.descriptor(), second.descriptor());
        contents.descriptor = second.descriptor();
        contents.tags = second.tags();
        contents.absentImages = comparer.absentImages();
        shown.sources = both ? JobTarget{{both->arrays.back()}} : second.target();
    } else if (pane.shows() == PaneShows::Wipe && both) {
        together(Wipe{pane.wipe()});
    } else if (pane.shows() == PaneShows::Errors && pane.errorMapArray() != nullptr) {
        const ArrayState& map = *pane.errorMapArray();
        contents.descriptor = map.descriptor;
        contents.tags = map.tags;
        contents.view = viewOfErrorMap(map.descriptor, contents.view);
        contents.absentImages = comparer.absentImages();
        shown.sources = {{map.id}};
    } else if (pane.shows() == PaneShows::Errors && !pane.errorMap() && both) {
        together(pane.errors());
    }
}

} // namespace

QString paneTitle(const PaneLayout& layout, const Pane& pane)
{
    const QString own = pane.array().name() + placeTitle(layout, pane);
    switch (pane.shows()) {
    case PaneShows::Values: break;
    case PaneShows::Reference: return pane.comparer()->secondName() + placeTitle(layout, pane);
    case PaneShows::Wipe: return QStringLiteral("%1 | %2").arg(own, pane.comparer()->secondName());
    case PaneShows::Errors: return QStringLiteral("%1: %2").arg(own, errorViewTitle(pane.errorView()));
    }
    return pane.overlay() ? Pane::tr("%1 with %2").arg(own, pane.overlay()->array->name()) : own;
}

ShownContents contentsOf(Session& session, const Pane& pane)
{
    ShownContents shown{{pane.descriptor(), pane.tags(), pane.view()},
                        pane.array().target(),
                        pane.array().device().info.computesOnHost()};
    shown.contents.title = paneTitle(session.panes(), pane).toStdString();
    if (pane.shows() != PaneShows::Values)
        addComparison(pane, shown);
    const std::optional<ArrayId> overlaid = pane.overlay() ? pane.overlaySource()->id() : std::nullopt;
    // Until its copy is there, a second array on another device is drawn on that.
    if (overlaid && (pane.shows() != PaneShows::Reference || pane.comparer()->jobTarget())) {
        const OpenArray* array = pane.overlay()->array;
        shown.contents.overlay = {array->descriptor(), array->tags(), pane.overlay()->look,
                                  session.arrays().paneOf(array)->valueView()};
        shown.sources.arrays.push_back(*overlaid);
    }
    return shown;
}

} // namespace tb::ui
