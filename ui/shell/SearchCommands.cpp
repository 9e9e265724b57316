#include "ui/shell/SearchCommands.h"

#include "engine/jobs/ViewJobs.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {
namespace {

using Goal = MarkedSearch::Goal;

/// "NaN or infinite".
QString markTitles(unsigned marks)
{
    QStringList kinds;
    for (const MarkName& mark : kMarkNames) {
        if ((marks & mark.bit) != 0)
            kinds << toQt(mark.title);
    }
    return kinds.join(Commands::tr(" or "));
}

QString nothingFoundText(const MarkedSearch& search, bool isOfTensor)
{
    const QString values = search.inHiddenChannels ? Commands::tr("No value") : Commands::tr("No shown value");
    if (isOfTensor)
        return Commands::tr("No value of this tensor is %1.").arg(markTitles(search.marks));
    return (search.goal == Goal::First ? Commands::tr("%1 of this mip level is %2.")
                                       : Commands::tr("%1 of this array is %2."))
        .arg(values, markTitles(search.marks));
}

QString foundText(const Descriptor& descriptor, const MarkedSearch& search, const FoundMark& found)
{
    const QString kind = search.marks == texel::mark::kNan ? Commands::tr("NaN") : Commands::tr("Marked value");
    QString place = Commands::tr("%1 at %2.")
                        .arg(kind, toQt(found.index ? indexText(*found.index)
                                                    : placeText(descriptor, found.texel.level, found.texel.place)));
    if (found.index ? found.index == search.fromIndex : found.texel == search.from)
        return Commands::tr("%1 No other texel has one.").arg(place);
    if (!found.hasWrapped)
        return place;
    return (search.goal == Goal::Next ? Commands::tr("%1 The search wrapped around to the start.")
                                      : Commands::tr("%1 The search wrapped around to the end."))
        .arg(place);
}

void goToMarked(const MenuContext& c, MarkedSearch search)
{
    Pane& pane = c.pane();
    search.from = pane.pin();
    search.fromIndex = pane.pinnedElement();
    c.session.run(
        pane.array().target(), FindMarked{pane.valueView(), search}, Commands::tr("Searching"), &pane,
        [c, search, &pane, searched = pane.array().state().replacements](const std::optional<FoundMark>& found) {
            if (c.session.pane() != &pane || pane.array().state().replacements != searched)
                return;
            pane.changeView([&](ViewSettings& view) { view.marks |= search.marks; });
            if (!found)
                return c.session.tell(
                    {Severity::Success, nothingFoundText(search, search.inHiddenChannels && pane.array().slice() &&
                                                                     !pane.array().slice()->isWhole())});
            if (found->index)
                c.canvases.navigator().goToElement(*found->index);
            else
                c.canvases.navigator().goTo(found->texel);
            if (search.goal != Goal::First || found->index)
                c.session.tell({Severity::Note, foundText(pane.descriptor(), search, *found)});
        });
}

} // namespace

void addSearchCommands(QMenu* menu, const MenuContext& c)
{
    Commands& commands = c.commands;
    const Commands::WhyNot needsMarks = commands.needsArray([](const Pane& pane) { return pane.view().marks != 0; },
                                                            Commands::tr("Mark some values first (O)."));
    const auto toMarked = [&c](Goal goal) { return [c, goal] { goToMarked(c, {goal, c.pane().view().marks}); }; };
    commands.add(menu,
                 {"firstMarked", Commands::tr("&Jump to First Marked"), Qt::Key_J, needsMarks, toMarked(Goal::First)});
    commands.add(
        menu, {"nextMarked", Commands::tr("Next Mar&ked"), Commands::tr("Ctrl+J"), needsMarks, toMarked(Goal::Next)});
    commands.add(menu, {"previousMarked", Commands::tr("Prev&ious Marked"), Commands::tr("Ctrl+Shift+J"), needsMarks,
                        toMarked(Goal::Previous)});
    menu->addSeparator();

    const Commands::WhyNot needsFloats = commands.needsArray(
        [](const Pane& pane) { return texel::isFloat(pane.descriptor().format.decoded().encoding()); },
        Commands::tr("Only floating-point formats hold NaN."));
    const auto toAny = [&c](Goal goal, unsigned marks) {
        return [c, goal, marks] { goToMarked(c, {.goal = goal, .marks = marks, .inHiddenChannels = true}); };
    };
    commands.add(menu, {"firstNotFinite", Commands::tr("Jump to First &NaN or Infinite"), Commands::tr("Shift+J"),
                        commands.needsArray(), toAny(Goal::First, texel::mark::kNan | texel::mark::kInfinite)});
    commands.add(menu,
                 {"nextNan", Commands::tr("Ne&xt NaN"), Qt::Key_F3, needsFloats, toAny(Goal::Next, texel::mark::kNan)});
    commands.add(menu, {"previousNan", Commands::tr("Pre&vious NaN"), Commands::tr("Shift+F3"), needsFloats,
                        toAny(Goal::Previous, texel::mark::kNan)});
}

} // namespace tb::ui
