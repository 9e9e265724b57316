#include "ui/inspect/TexelTable.h"

#include "ui/inspect/TexelTableModel.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Theme.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace tb::ui {

TexelTable::TexelTable(Session& session, const Navigator& navigator)
    : m_session(session), m_model(new TexelTableModel(session, this))
{
    named(this, "texelTable", tr("Texels"));
    setModel(m_model);
    setFont(numberFont());
    setWordWrap(false);
    setSelectionMode(QAbstractItemView::SingleSelection);
    setTabKeyNavigation(false);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    for (QHeaderView* header : {horizontalHeader(), verticalHeader()}) {
        header->setHighlightSections(false);
        header->setSectionsClickable(false);
    }
    connect(selectionModel(), &QItemSelectionModel::currentChanged, this, [this, &navigator](const QModelIndex& index) {
        if (!m_updating && index.isValid())
            navigator.reveal(m_model->texelAt(index));
    });
    connect(&session, &Session::currentChanged, this, [this] {
        if (const OpenArray* array = m_session.current()) {
            const Format plain = array->descriptor().format.decoded();
            const int digits =
                plain.plane(0).bytes * 2 / plain.channels() + (texel::isInteger(plain.encoding()) ? 4 : 5);
            horizontalHeader()->setDefaultSectionSize(
                fontMetrics().horizontalAdvance('0') * std::max(digits * plain.channels(), 7) + 10);
        }
        scrollToCurrent();
    });
    connect(&session, &Session::stateChanged, this, &TexelTable::followPin);
}

void TexelTable::followPin()
{
    const Pane* pane = m_session.pane();
    const QModelIndex pinned = pane != nullptr && pane->pin() ? m_model->indexOf(*pane->pin()) : QModelIndex();
    if (pinned.isValid() && pinned != currentIndex()) {
        const QScopedValueRollback updating(m_updating, true);
        setCurrentIndex(pinned);
        scrollToCurrent();
    }
}

void TexelTable::scrollToCurrent()
{
    // Qt keeps the scroll bars' ranges until it next lays the table out, and the offset in pixels even when the columns
    // get another width.
    doItemsLayout();
    horizontalHeader()->setOffsetToSectionPosition(horizontalScrollBar()->value());
    scrollTo(currentIndex());
}

/// The start of a number begins editing, where it would otherwise be one of the window's single-key commands.
bool TexelTable::event(QEvent* event)
{
    if (event->type() == QEvent::FocusIn)
        m_session.player().setPlaying(false);
    if (event->type() == QEvent::ShortcutOverride) {
        const QString text = static_cast<QKeyEvent*>(event)->text();
        if (text.size() == 1 && QStringLiteral("0123456789-+.ni").contains(text)) {
            event->accept();
            return true;
        }
    }
    if (event->type() == QEvent::Show)
        scrollToCurrent();
    return QTableView::event(event);
}

} // namespace tb::ui
