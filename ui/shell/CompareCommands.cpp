#include "ui/shell/CompareCommands.h"

#include "ui/canvas/CompareBar.h"
#include "ui/canvas/ComparisonText.h"
#include "ui/shell/EditCommands.h"
#include "ui/state/Titles.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {
namespace {

/// A menu of the other open arrays, which is filled as it opens.
void addMenuOfOthers(QMenu* others, const MenuContext& c, Result<void> (*check)(const Descriptor&, const Descriptor&),
                     const std::function<void(OpenArray&)>& choose)
{
    others->setToolTipsVisible(true);
    QObject::connect(others, &QMenu::aboutToShow, others, [=] {
        others->clear();
        for (int row = 0; OpenArray* other = c.session.arrays().at(row); ++row) {
            if (other == c.session.current() || c.session.current() == nullptr)
                continue;
            QAction* action = others->addAction(asMenuText(other->name()), [c, choose, other = QPointer(other)] {
                if (other && c.session.current() != nullptr)
                    choose(*other);
            });
            const Result<void> suits = check(c.array().descriptor(), other->descriptor());
            enableUnless(action, suits ? QString() : toQt(suits.error().message()));
        }
        if (others->isEmpty())
            others->addAction(Commands::tr("Open a Second Array First"))->setEnabled(false);
    });
}

bool isComparedWithSaved(const Pane& pane)
{
    return pane.comparer() != nullptr && pane.comparer()->isWithSaved();
}

/// Stays enabled where nothing is saved, so that it can say so.
void toggleComparisonWithSaved(const MenuContext& c)
{
    const QString whyNot = SavedReference::whyNoneFor(c.array());
    if (isComparedWithSaved(c.pane()))
        c.session.comparisons().stop(c.array());
    else if (whyNot.isEmpty())
        c.session.compare(c.array(), nullptr);
    else
        c.session.tell({Severity::Note, whyNot, Commands::tr("Save…"), [c] { c.commands["save"]->trigger(); }});
}

bool isCompared(const Pane& pane)
{
    return pane.comparer() != nullptr && pane.comparer()->isComparable();
}

void addShowCommands(QMenu* menu, const MenuContext& c)
{
    Commands& commands = c.commands;
    const Commands::WhyNot compared =
        commands.needsArray(isCompared, Commands::tr("Compare the array with another first."));
    const auto flipping = [c](PaneShows shows) {
        return [c, shows] { c.pane().show(c.pane().chosen() == shows ? PaneShows::Values : shows); };
    };
    commands.add(menu, {"compareFlip", Commands::tr("&Flip Between A and B"), Qt::Key_X, compared,
                        flipping(PaneShows::Reference)});
    commands.add(menu, {"compareErrors", Commands::tr("Flip Between A and the &Difference"), Qt::Key_D, compared,
                        flipping(PaneShows::Errors)});
    menu->addSeparator();
    for (size_t index = 0; index < kErrorViewNames.size(); ++index) {
        const auto error = static_cast<ErrorView>(index);
        commands.addToggle(
            menu,
            {qPrintable(QStringLiteral("error-") + kErrorViewNames[index]),
             errorViewChoice(error),
             {},
             compared,
             [c, error] { c.pane().show(PaneShows::Errors, error); }},
            [c, error] { return c.pane().shows() == PaneShows::Errors && c.pane().errorView() == error; });
    }
    menu->addSeparator();
    const auto hasParts = [](const Pane& pane) { return isCompared(pane) && !pane.comparer()->parts().empty(); };
    commands.add(menu, {"compareNext", Commands::tr("Go to &Next Difference"), Commands::tr("Shift+X"),
                        commands.needsArray(
                            hasParts, Commands::tr("No comparison has found a cube, face or layer that differs.")),
                        [c] { showNextPart(c.pane(), c.pane().comparer()->parts()); }});
    const auto worst = [c] {
        const Result<Comparison>* figures = shownFigures(c.session.comparisons(), *c.pane().comparer());
        return figures != nullptr && *figures ? (*figures)->worst : std::nullopt;
    };
    commands.add(menu, {"goToWorst", Commands::tr("Go to the &Worst Texel"), Commands::tr("Shift+W"),
                        commands.needsArray([worst](const Pane& pane) { return isCompared(pane) && worst(); },
                                            Commands::tr("No difference has been found.")),
                        [c, worst] { c.canvases.navigator().goToWorst(*worst()); }});
}

} // namespace

void addCompareCommands(QMenu* menu, const MenuContext& c)
{
    Commands& commands = c.commands;
    commands.addToggle(menu,
                       {"compareWithSaved", Commands::tr("Compare with S&aved"), Commands::tr("Ctrl+Shift+D"),
                        commands.needsArray(), [c] { toggleComparisonWithSaved(c); }},
                       [c] { return isComparedWithSaved(c.pane()); });
    addMenuOfOthers(named(menu->addMenu(Commands::tr("Compare &With")), "compareWith"), c, checkComparable,
                    [c](OpenArray& other) { c.session.compare(c.array(), &other); });
    const auto isReference = [c] { return c.session.comparisons().reference() == &c.array(); };
    commands.addToggle(
        menu,
        {"useAsReference", Commands::tr("&Use as Reference"), Qt::Key_U, commands.needsArray(),
         [c, isReference] { c.session.comparisons().setReference(isReference() ? nullptr : &c.array()); }},
        isReference);
    QMenu* comparison = menu->addMenu(Commands::tr("Comparison"));
    addShowCommands(comparison, c);
    completeMnemonics(comparison);
    addMenuOfOthers(named(menu->addMenu(Commands::tr("Overla&y")), "overlayWith"), c, checkOverlay,
                    [c](OpenArray& other) {
                        c.pane().setOverlay(PaneOverlay{&other, defaultOverlayLook(other.descriptor(), other.tags())});
                    });
}

} // namespace tb::ui
