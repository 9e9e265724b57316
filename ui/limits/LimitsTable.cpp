#include "ui/limits/LimitsTable.h"

#include "limits/LimitSearch.h"
#include "limits/Profiles.h"
#include "ui/limits/LimitRows.h"
#include "ui/widgets/QtText.h"
#include "ui/widgets/TableText.h"

#include <QHeaderView>
#include <QPainter>
#include <QPushButton>
#include <QShortcut>
#include <QStyledItemDelegate>
#include <QVBoxLayout>

namespace tb::ui {
namespace {

constexpr int kDiffersRole = Qt::UserRole + 1;
constexpr int kAttributeRole = Qt::UserRole + 2;

/// A bar behind the text, as long as the share of the limit that is used.
class UseBarDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::paint(painter, option, index);
        const QVariant used = index.data(Qt::UserRole);
        if (!used.isValid())
            return;
        QColor color = severityColor(used.toDouble() > 0.9 ? Severity::Error : Severity::Note);
        QRectF bar = option.rect.adjusted(1, 1, -4, -1);
        color.setAlpha(30);
        painter->fillRect(bar, color);
        bar.setWidth(std::max(2.0, bar.width() * std::min(used.toDouble(), 1.0)));
        color.setAlpha(110);
        painter->fillRect(bar, color);
    }
};

/// All are empty for a group, and for a row that is no attribute.
AttributeNames namesOfItem(const QTreeWidgetItem& item)
{
    return namesOfAttribute(item.data(0, kAttributeRole).toString().toStdString());
}

QString namesText(const AttributeNames& names)
{
    const auto orNone = [](const std::string& name) { return name.empty() ? LimitsTable::tr("none") : toQt(name); };
    if (names.driver.starts_with("CL_"))
        return LimitsTable::tr("OpenCL: %1").arg(toQt(names.driver));
    return LimitsTable::tr("Driver: %1\ncudaDeviceAttr: %2\ncudaDeviceProp: %3")
        .arg(orNone(names.driver), orNone(names.runtime), orNone(names.property));
}

} // namespace

LimitsTable::LimitsTable(Session& session) : m_session(session)
{
    m_search->setPlaceholderText(tr("Search words or names, such as maxTexture3D"));
    m_search->setClearButtonEnabled(true);
    new QShortcut(QKeySequence::Find, this, this, [this] {
        m_search->setFocus();
        m_search->selectAll();
    });
    m_tree->setItemDelegate(new UseBarDelegate(m_tree));
    m_tree->setAlternatingRowColors(true);
    m_tree->setIndentation(12);
    m_tree->setTextElideMode(Qt::ElideMiddle);
    m_tree->header()->setMinimumSectionSize(fontMetrics().horizontalAdvance('m') * 7);
    m_nothing->setAlignment(Qt::AlignCenter);
    (new QVBoxLayout(m_tree->viewport()))->addWidget(m_nothing);
    m_names->setAlignment(Qt::AlignTop);
    m_names->setFixedHeight(3 * fontMetrics().lineSpacing() + 4);
    auto* candidates = named(new QMenu(this), "limitsCompareMenu");
    auto* compare = named(new QPushButton(tr("Compare With")), "limitsCompare");
    compare->setMenu(candidates);
    auto* copy = named(new QPushButton(tr("Copy")), "limitsCopy");
    copy->setToolTip(tr("Copy the selected rows, or all that the search shows"));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(row({m_search, compare, m_onlyDifferences, copy}));
    layout->addWidget(m_tree, 1);
    layout->addWidget(m_names);

    connect(candidates, &QMenu::aboutToShow, this, [=, this] { listCandidates(candidates); });
    connect(copy, &QPushButton::clicked, addCopyAction(m_tree), &QAction::trigger);
    connect(m_tree, &QTreeWidget::currentItemChanged, this, &LimitsTable::showNames);
    connect(m_search, &QLineEdit::textChanged, this, &LimitsTable::applySearch);
    connect(m_onlyDifferences, &QCheckBox::toggled, this, &LimitsTable::applySearch);
}

void LimitsTable::setLimits(const Limits& limits)
{
    m_limits = limits;
    refresh();
}

void LimitsTable::listCandidates(QMenu* menu)
{
    menu->clear();
    qDeleteAll(menu->findChildren<QMenu*>());
    const auto offer = [&](QMenu* within, const QString& title, const QString& text, const std::function<void()>& add) {
        QAction* action =
            within->addAction(asMenuText(text), [=, this] { m_compared.erase(title) > 0 ? refresh() : add(); });
        action->setCheckable(true);
        action->setChecked(m_compared.contains(title));
    };
    for (const DeviceInfo& device : m_session.devices().available) {
        const auto adopt = [this](const Result<const DeviceState*>& opened) {
            if (!opened)
                return m_session.tell(opened.error());
            m_compared[toQt((*opened)->info.id)] = (*opened)->limits;
            refresh();
        };
        offer(menu, toQt(device.id), toQt(device.id + "  " + device.name),
              [=, this] { m_session.engine().openDevice(device.id, {this, adopt}); });
    }
    QStringList titles;
    const auto offerProfiles = [&](QMenu* within, Profiles::Group group, const QString& pattern) {
        for (const size_t place : m_session.profiles().placesOf(group)) {
            const Limits& profile = m_session.profiles().all()[place];
            titles << toQt(profileTitle(profile));
            const auto namesakes = titles.count(titles.back());
            const QString number = namesakes > 1 ? QStringLiteral(" (%1)").arg(namesakes) : QString();
            const QString title = titles.back() + number;
            offer(within, title, pattern.arg(within == menu ? title : toQt(profile.name)), [=, this] {
                m_compared[title] = profile;
                refresh();
            });
        }
    };
    offerProfiles(menu, Profiles::Group::Own, tr("Profile: %1"));
    menu->addSection(tr("Published limits"));
    offerProfiles(named(menu->addMenu(tr("Card")), "limitsCompareCards"), Profiles::Group::Cards, "%1");
    offerProfiles(menu->addMenu(tr("Compute Capability")), Profiles::Group::Capabilities, "%1");
}

void LimitsTable::refresh()
{
    QStringList titles;
    std::vector<Limits> compared;
    for (const auto& [title, limits] : m_compared) {
        titles << title;
        compared.push_back(limits);
    }
    const int useColumn = 2 + static_cast<int>(titles.size());
    m_tree->clear();
    m_tree->setColumnCount(useColumn + 2);
    m_tree->setHeaderLabels(QStringList{tr("Limit"), tr("Value")} + titles +
                            QStringList{tr("Current array"), tr("Name")});
    enableUnless(m_onlyDifferences, compared.empty() ? tr("Choose something to compare with first.") : QString());

    const OpenArray* array = m_session.current();
    QTreeWidgetItem* group = nullptr;
    for (const LimitRow& limit : limitRows(m_limits, array != nullptr ? &array->descriptor() : nullptr, compared)) {
        if (group == nullptr || group->text(0) != limit.group) {
            group = new QTreeWidgetItem(m_tree, {limit.group});
            QFont bold = font();
            bold.setBold(true);
            group->setFont(0, bold);
            group->setFirstColumnSpanned(true);
        }
        auto* item = new QTreeWidgetItem(group, QStringList{limit.title, limit.value} + limit.otherValues +
                                                    QStringList{limit.usedText, limit.attribute});
        for (int column = 1; column < useColumn; ++column) {
            item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
            if (item->text(column) == notKnownValue())
                item->setForeground(column, palette().placeholderText());
            else if (limit.differs && item->text(column) != limit.value)
                item->setBackground(column, severityTint(Severity::Warning));
        }
        item->setToolTip(0, asPlainTooltip(limit.title));
        item->setData(0, kAttributeRole, limit.attribute);
        item->setToolTip(useColumn + 1, asPlainTooltip(toQt(namesOfItem(*item).driver)));
        item->setData(0, kDiffersRole, limit.differs);
        if (limit.used)
            item->setData(useColumn, Qt::UserRole, *limit.used);
    }
    m_tree->expandAll();
    sizeColumns();
    applySearch();
}

/// The names take the room that is left. Those of the current row stand below the table in full.
void LimitsTable::sizeColumns()
{
    QHeaderView* header = m_tree->header();
    const int em = fontMetrics().horizontalAdvance('m');
    const int last = header->count() - 1;
    header->setSectionResizeMode(QHeaderView::Interactive);
    int titles = 0;
    for (QTreeWidgetItemIterator row(m_tree, QTreeWidgetItemIterator::NoChildren); *row != nullptr; ++row)
        titles = std::max(titles, fontMetrics().horizontalAdvance((*row)->text(0)) + 2 * m_tree->indentation() + em);
    for (int column = 0; column < last; ++column) {
        header->resizeSection(column, column == 0 ? std::min(titles, 30 * em)
                                                  : std::clamp(header->sectionSizeHint(column), 10 * em, 13 * em));
        m_tree->headerItem()->setToolTip(column, asPlainTooltip(m_tree->headerItem()->text(column)));
    }
    header->setSectionResizeMode(last, QHeaderView::Stretch);
}

void LimitsTable::applySearch()
{
    const LimitSearch search(m_search->text().toStdString());
    const bool wantsAll = m_compared.empty() || !m_onlyDifferences->isChecked();
    QTreeWidgetItem* first = nullptr;
    bool anyFound = false;
    for (int index = 0; index < m_tree->topLevelItemCount(); ++index) {
        QTreeWidgetItem* group = m_tree->topLevelItem(index);
        bool anyShown = false;
        for (int child = 0; child < group->childCount(); ++child) {
            QTreeWidgetItem* item = group->child(child);
            const AttributeNames names = namesOfItem(*item);
            const bool isFound = search.finds(names, (group->text(0) + ' ' + item->text(0)).toStdString());
            const bool shown = isFound && (wantsAll || item->data(0, kDiffersRole).toBool());
            item->setHidden(!shown);
            item->setText(m_tree->columnCount() - 1, toQt(search.spellingFound(names)));
            anyFound = anyFound || isFound;
            anyShown = anyShown || shown;
            first = first == nullptr && shown ? item : first;
        }
        group->setHidden(!anyShown);
    }
    m_nothing->setVisible(first == nullptr);
    if (first == nullptr)
        m_nothing->setText(anyFound ? tr("None of these limits differs.") : toQt(search.nothingFoundText(m_limits)));
    m_tree->setCurrentItem(first, 0, QItemSelectionModel::Clear);
    showNames();
}

void LimitsTable::showNames()
{
    const QTreeWidgetItem* item = m_tree->currentItem();
    const AttributeNames names = item != nullptr && !item->isHidden() ? namesOfItem(*item) : AttributeNames{};
    m_names->setText(names.attribute.empty() ? QString() : namesText(names));
}

} // namespace tb::ui
