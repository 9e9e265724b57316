#include "ui/panels/LimitsPage.h"

#include "base/Checked.h"
#include "io/OutputFile.h"
#include "model/Profile.h"
#include "ui/models/LimitRows.h"
#include "ui/widgets/FileChooser.h"
#include "ui/widgets/QtText.h"
#include "ui/widgets/TableText.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QPainter>
#include <QPushButton>
#include <QStyledItemDelegate>
#include <QTreeWidget>
#include <QVBoxLayout>

namespace tb::ui {
namespace {

constexpr int kUseColumn = 2;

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

} // namespace

LimitsPage::LimitsPage(Session& session)
    : m_session(session), m_profiles{h100Profile()},
      m_search(named(new QLineEdit, "limitsSearch", tr("Search limits"))),
      m_tree(named(new QTreeWidget, "limitsTree", tr("Limits")))
{
    m_source->addItems({tr("Current device"), tr("Profile: %1").arg(toQt(h100Profile().name))});
    m_source->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_source->setMinimumContentsLength(24);
    m_search->setPlaceholderText(tr("Search"));
    m_search->setClearButtonEnabled(true);
    m_tree->setHeaderLabels({tr("Limit"), tr("Value"), tr("Current array"), tr("CU_DEVICE_ATTRIBUTE_")});
    m_tree->setItemDelegateForColumn(kUseColumn, new UseBarDelegate(m_tree));
    m_tree->setAlternatingRowColors(true);
    m_tree->setIndentation(12);
    const int em = fontMetrics().horizontalAdvance('m');
    m_tree->header()->resizeSection(0, 23 * em);
    m_tree->header()->resizeSection(1, 11 * em);
    m_tree->header()->resizeSection(kUseColumn, 11 * em);

    auto* copy = named(new QPushButton(tr("Copy")), "limitsCopy");
    copy->setToolTip(tr("Copy the selected rows, or all that the search shows"));
    auto* open = named(new QPushButton(tr("Open Profile…")), "limitsOpen");
    auto* save = named(new QPushButton(tr("Save Profile…")), "limitsSave");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 6);
    layout->addWidget(row({m_source, m_search, copy, open, save}));
    layout->addWidget(m_tree);

    const QString filter = tr("Device profiles (*.json)");
    connect(copy, &QPushButton::clicked, addCopyAction(m_tree), &QAction::trigger);
    connect(open, &QPushButton::clicked, this, [=, this] {
        chooseFileToOpen(this, tr("Open Profile"), filter, [this](const Path& path) { openProfile(path); });
    });
    connect(save, &QPushButton::clicked, this, [=, this] {
        chooseFileToSave(this, tr("Save Profile"), "profile.json", filter,
                         [this](const Path& path) { saveProfile(path); });
    });
    connect(m_search, &QLineEdit::textChanged, this, &LimitsPage::applySearch);
    connect(m_source, &QComboBox::currentIndexChanged, this, &LimitsPage::refresh);
    connect(&session.devices(), &Devices::changed, this, &LimitsPage::refresh);
    connect(&session, &Session::currentChanged, this, &LimitsPage::refresh);
}

const Limits* LimitsPage::shownLimits() const
{
    if (m_source->currentIndex() > 0)
        return &m_profiles[m_source->currentIndex() - 1];
    const DeviceWorker* device = m_session.devices().current();
    return device != nullptr ? &device->limits() : nullptr;
}

void LimitsPage::openProfile(const Path& path)
{
    const auto limits = attempting(fmt::format("read the profile {}", path.string()),
                                   readTextFile(path, kMiB).and_then(profileFromJson));
    if (!limits) {
        m_session.tell({Severity::Error, toQt(limits.error().message())});
        return;
    }
    m_profiles.push_back(*limits);
    m_source->addItem(tr("Profile: %1").arg(toQt(limits->name)));
    m_source->setCurrentIndex(m_source->count() - 1);
}

void LimitsPage::saveProfile(const Path& path)
{
    const Limits* limits = shownLimits();
    const auto written = limits != nullptr ? writeTextFile(path, profileToJson(*limits))
                                           : fail(ErrorKind::MissingDevice, "No device is open.");
    m_session.tell(written ? Message{Severity::Success, tr("Saved the profile %1.").arg(fromPath(path))}
                           : Message{Severity::Error, toQt(written.error().message())});
}

void LimitsPage::refresh()
{
    if (const DeviceWorker* device = m_session.devices().current())
        m_source->setItemText(0, device->info().emulated ? tr("CPU (emulating an H100)")
                                                         : toQt(device->info().id + "  " + device->info().name));
    m_tree->clear();
    const Limits* limits = shownLimits();
    if (limits == nullptr)
        return;
    const OpenArray* array = m_session.current();
    QTreeWidgetItem* group = nullptr;
    for (const LimitRow& limit : limitRows(*limits, array != nullptr ? &array->descriptor() : nullptr)) {
        if (group == nullptr || group->text(0) != limit.group) {
            group = new QTreeWidgetItem(m_tree, {limit.group});
            QFont bold = font();
            bold.setBold(true);
            group->setFont(0, bold);
            group->setFirstColumnSpanned(true);
        }
        auto* item = new QTreeWidgetItem(group, {limit.title, limit.value, limit.usedText, limit.attribute});
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
        item->setToolTip(0, asPlainTooltip(limit.title));
        item->setToolTip(3, asPlainTooltip(limit.attribute));
        if (limit.used)
            item->setData(kUseColumn, Qt::UserRole, *limit.used);
    }
    m_tree->expandAll();
    applySearch();
}

void LimitsPage::applySearch()
{
    const QStringList words = m_search->text().split(' ', Qt::SkipEmptyParts);
    for (int index = 0; index < m_tree->topLevelItemCount(); ++index) {
        QTreeWidgetItem* group = m_tree->topLevelItem(index);
        bool anyShown = false;
        for (int child = 0; child < group->childCount(); ++child) {
            QTreeWidgetItem* item = group->child(child);
            const QString text =
                QStringList{group->text(0), item->text(0), "CU_DEVICE_ATTRIBUTE_" + item->text(3)}.join(' ');
            const bool shown = std::ranges::all_of(
                words, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
            item->setHidden(!shown);
            anyShown = anyShown || shown;
        }
        group->setHidden(!anyShown);
    }
}

} // namespace tb::ui
