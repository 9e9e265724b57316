#include "ui/common/PlotExport.h"

#include "ui/common/Saving.h"
#include "ui/state/Session.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/PlotPainter.h"
#include "ui/widgets/QtText.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>

namespace tb::ui {

QToolButton* plotExportButton(const char* objectName, const QString& kind, Session& session,
                              const std::function<PlotData()>& plot)
{
    auto* button = named(new QToolButton, objectName, Session::tr("Export the %1").arg(kind));
    const auto save = [=, &session](const QString& ending, const QString& filter, const std::string& contents) {
        const QString array = session.current() != nullptr ? fromPath(fileNameFor(*session.current()).stem()) : "";
        saveAs(button->window(), button->accessibleName(), array + '-' + kind + ending, filter, contents,
               std::bind_front(&Session::tellOfSaving, &session));
    };
    auto* menu = named(new QMenu(button), qPrintable(button->objectName() + "Menu"));
    const auto add = [&](const QString& text, const std::function<void(const PlotData&)>& use) {
        menu->addAction(text, [plot, use] {
            // What is plotted can go away while the menu is open.
            if (const PlotData data = plot(); !data.groups.empty())
                use(data);
        });
    };
    add(Session::tr("&Copy as CSV"),
        [](const PlotData& data) { QGuiApplication::clipboard()->setText(toQt(plotAsCsv(data))); });
    add(Session::tr("Copy as &Picture"),
        [](const PlotData& data) { QGuiApplication::clipboard()->setImage(plotAsPicture(data)); });
    menu->addSeparator();
    add(Session::tr("&Save as CSV…"),
        [save](const PlotData& data) { save(".csv", Session::tr("CSV files (*.csv)"), plotAsCsv(data)); });
    add(Session::tr("Save as P&NG…"),
        [save](const PlotData& data) { save(".png", Session::tr("PNG (*.png)"), asPng(plotAsPicture(data))); });
    button->setText(Session::tr("Export") + "  "); // The style draws its arrow over the last letter.
    button->setToolTip(Session::tr("Copy or save the %1, as CSV or as a picture").arg(kind));
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

} // namespace tb::ui
