#include "ui/shell/CommandPalette.h"

#include "ui/widgets/Controls.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QMenuBar>
#include <QRegularExpression>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace tb::ui {
namespace {

/// Without the marks for the keys.
QString plainTitle(QString text)
{
    static const QRegularExpression mark("&(.)");
    return text.replace(mark, "\\1");
}

/// Patterns for what has been typed, from the closest kind of match to the loosest: the start of the text, the starts
/// of its words, a part of it, and scattered letters.
std::vector<QRegularExpression> patternsFor(const QString& query)
{
    QStringList letters;
    for (const QChar letter : query) {
        if (!letter.isSpace() && letter != '-')
            letters << QRegularExpression::escape(QString(letter));
    }
    std::vector<QRegularExpression> patterns;
    for (const QString& pattern : {'^' + letters.join("\\W*"), "\\b" + letters.join("\\W*"),
                                   "\\b" + letters.join("(?:.*\\b)?"), letters.join("\\W*"), letters.join(".*?")})
        patterns.emplace_back(pattern, QRegularExpression::CaseInsensitiveOption);
    return patterns;
}

} // namespace

CommandPalette::CommandPalette(QWidget* window, const QMenuBar& menus, QAction* first)
    : QDialog(window), m_query(named(new QLineEdit, "paletteQuery", tr("Command"))),
      m_matches(named(new QTreeWidget, "paletteMatches", tr("Matching commands"))),
      m_hint(new ElidedLabel("paletteHint"))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Find a Command"));
    for (const QAction* top : menus.actions())
        collect(*top->menu(), plainTitle(top->text()));
    if (const auto found = std::ranges::find(m_entries, QPointer(first), &Entry::action);
        found != m_entries.end() && first->isEnabled())
        std::rotate(m_entries.begin(), found, found + 1);

    m_query->setPlaceholderText(tr("Type a few letters of a command or an edit"));
    m_matches->setColumnCount(3);
    m_matches->setHeaderHidden(true);
    m_matches->setRootIsDecorated(false);
    m_matches->setFocusPolicy(Qt::NoFocus);
    m_matches->header()->setStretchLastSection(false);
    m_matches->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_matches->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_hint->setForegroundRole(QPalette::PlaceholderText);
    auto* layout = new QVBoxLayout(this);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_query, m_matches, m_hint})
        layout->addWidget(widget);
    resize(fontMetrics().horizontalAdvance('0') * 84, fontMetrics().height() * 24);

    connect(m_query, &QLineEdit::textChanged, this, &CommandPalette::showMatches);
    connect(m_matches, &QTreeWidget::itemClicked, this, &CommandPalette::runChosen);
    connect(m_matches, &QTreeWidget::currentItemChanged, this, [this] {
        const QAction* action = chosen();
        if (action == nullptr)
            m_hint->setText(tr("No command has these letters."));
        else
            m_hint->setText(action->isEnabled() ? tr("Enter runs it.") : action->toolTip());
    });
    showMatches();
}

void CommandPalette::collect(QMenu& menu, const QString& place)
{
    // Some menus fill themselves, or name their steps, only as they open.
    Q_EMIT menu.aboutToShow();
    for (QAction* action : menu.actions()) {
        if (action->isSeparator() || !action->isVisible() ||
            std::ranges::count(m_entries, QPointer(action), &Entry::action) > 0)
            continue;
        if (action->menu() != nullptr && action->isEnabled())
            collect(*action->menu(), place + " > " + plainTitle(action->text()));
        else
            m_entries.push_back({action, plainTitle(action->text()), place});
    }
}

void CommandPalette::showMatches()
{
    const std::vector<QRegularExpression> patterns = patternsFor(m_query->text());
    const auto closeness = [&](const QString& text) {
        return static_cast<size_t>(
            std::ranges::find_if(patterns, [&](const auto& each) { return text.contains(each); }) - patterns.begin());
    };
    std::vector<std::tuple<size_t, bool, size_t>> ranked;
    for (size_t index = 0; index < m_entries.size(); ++index) {
        const Entry& entry = m_entries[index];
        // The menu's name counts only where the letters are not scattered.
        const size_t withPlace = closeness(entry.place + ' ' + entry.title);
        const size_t rank = std::min(2 * closeness(entry.title), withPlace < 3 ? 7 : 2 * patterns.size());
        if (entry.action && rank < 2 * patterns.size())
            ranked.emplace_back(rank, !entry.action->isEnabled(), index);
    }
    std::ranges::sort(ranked);

    m_matches->clear();
    for (const auto& [rank, isDisabled, index] : ranked) {
        const Entry& entry = m_entries[index];
        auto* item = new QTreeWidgetItem(
            m_matches, {entry.title, entry.place, entry.action->shortcut().toString(QKeySequence::NativeText)});
        item->setData(0, Qt::UserRole, static_cast<int>(index));
        for (int column = 0; column < item->columnCount(); ++column) {
            if (isDisabled || column == 1)
                item->setForeground(column, palette().placeholderText());
        }
    }
    m_matches->setCurrentItem(m_matches->topLevelItem(0));
}

QAction* CommandPalette::chosen() const
{
    const QTreeWidgetItem* item = m_matches->currentItem();
    return item != nullptr ? m_entries[item->data(0, Qt::UserRole).toInt()].action.data() : nullptr;
}

void CommandPalette::runChosen()
{
    if (QAction* action = chosen(); action != nullptr && action->isEnabled()) {
        accept();
        action->trigger();
    }
}

void CommandPalette::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    if (key == Qt::Key_Return || key == Qt::Key_Enter)
        return runChosen();
    const int page = (key == Qt::Key_PageDown ? 10 : 0) - (key == Qt::Key_PageUp ? 10 : 0);
    const int step = page + (key == Qt::Key_Down ? 1 : 0) - (key == Qt::Key_Up ? 1 : 0);
    if (step == 0 || m_matches->topLevelItemCount() == 0)
        return QDialog::keyPressEvent(event);
    const int row = m_matches->indexOfTopLevelItem(m_matches->currentItem()) + step;
    m_matches->setCurrentItem(m_matches->topLevelItem(std::clamp(row, 0, m_matches->topLevelItemCount() - 1)));
}

} // namespace tb::ui
