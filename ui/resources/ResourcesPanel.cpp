#include "ui/resources/ResourcesPanel.h"

#include "ui/state/Titles.h"
#include "ui/widgets/QtText.h"

#include <QListView>
#include <QPainter>
#include <QProgressBar>
#include <QStyledItemDelegate>
#include <QVBoxLayout>

namespace tb::ui {
namespace {

/// A thumbnail, with the name and two lines of detail beside it.
class ArrayDelegate final : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override
    {
        return {100, option.fontMetrics.height() * 3 + 12};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        const int line = option.fontMetrics.height();
        painter->save();
        if (selected)
            painter->fillRect(option.rect, option.palette.highlight());
        const QRect picture(option.rect.topLeft() + QPoint(6, 6), QSize(line * 4, line * 3));
        painter->setRenderHint(QPainter::SmoothPixmapTransform);
        painter->drawImage(picture, index.data(Qt::DecorationRole).value<QImage>());

        QRect text(picture.right() + 8, picture.top(), option.rect.right() - picture.right() - 10, line);
        const QStringList lines =
            QStringList{index.data().toString()} + index.data(ArrayListModel::kDetailRole).toString().split('\n');
        for (int i = 0; i < lines.size(); ++i, text.translate(0, line)) {
            const QPalette::ColorRole usual = i == 0 ? QPalette::Text : QPalette::PlaceholderText;
            QFont font = option.font;
            font.setBold(i == 0);
            painter->setFont(font);
            painter->setPen(option.palette.color(selected ? QPalette::HighlightedText : usual));
            painter->drawText(text, Qt::AlignVCenter,
                              QFontMetrics(font).elidedText(lines[i], Qt::ElideMiddle, text.width()));
        }
        painter->restore();
    }
};

} // namespace

ResourcesPanel::ResourcesPanel(Session& session)
    : m_session(session), m_list(named(new QListView, "arrayList", tr("Open arrays"))),
      m_meter(named(new QProgressBar, "memoryMeter", tr("Device memory in use")))
{
    m_list->setModel(&session.arrays());
    m_list->setItemDelegate(new ArrayDelegate(m_list));
    m_list->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_device->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_meter->setRange(0, 1000);
    m_meter->setTextVisible(false);
    m_meter->setFixedHeight(8);
    m_remark->setForegroundRole(QPalette::PlaceholderText);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 2, 6);
    layout->setSpacing(4);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_list, m_device, m_meter, m_memory, m_remark})
        layout->addWidget(widget);

    connect(m_list->selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& index) {
        if (index.isValid())
            m_session.setCurrent(m_session.arrays().at(index.row()));
    });
    connect(&session, &Session::currentChanged, this, [this] {
        m_list->setCurrentIndex(m_session.arrays().index(m_session.arrays().rowOf(m_session.current())));
    });
    connect(m_device, &QComboBox::activated, this,
            [this] { m_session.selectDevice(m_device->currentData().toString().toStdString()); });
    connect(&session, &Session::devicesChanged, this, &ResourcesPanel::showDevices);
    connect(&session.engine(), &Engine::memoryChanged, this, &ResourcesPanel::showMemory);
    showDevices();
}

void ResourcesPanel::addArrayActions(const QList<QAction*>& actions)
{
    m_list->addActions(actions);
}

void ResourcesPanel::showDevices()
{
    const DeviceList& devices = m_session.devices();
    m_device->clear();
    m_device->setPlaceholderText(devices.isOpening ? tr("Starting the device…") : tr("Choose a device"));
    for (const DeviceInfo& info : devices.available)
        m_device->addItem(deviceTitle(info), toQt(info.id));
    const DeviceState* current = m_session.device();
    m_device->setCurrentIndex(current != nullptr && !devices.isOpening ? m_device->findData(toQt(current->info.id))
                                                                       : -1);
    m_device->setToolTip(tr("New arrays are made on this device. Open ones stay where they are."));
    enableUnless(m_device, devices.isOpening ? tr("A device is starting.") : QString());

    QStringList remarks;
    if (current != nullptr && current->info.emulated)
        remarks << tr("Emulates an H100's limits and texture unit.");
    if (current != nullptr && current->info.backend == "opencl")
        remarks << tr("Drawing, edits and fetches run on the CPU.");
    // Few miss OpenCL, so the Device menu's tooltips tell of that.
    for (const auto& [backend, reason] : devices.missing) {
        if (backend != "opencl")
            remarks << toQt(reason);
    }
    m_remark->setText(remarks.join(' '));
    m_remark->setVisible(!remarks.isEmpty());
    showMemory();
}

void ResourcesPanel::showMemory()
{
    const MemoryUse use =
        m_session.device() != nullptr ? m_session.device()->memory.value_or(MemoryUse()) : MemoryUse();
    m_meter->setValue(use.total > 0 ? static_cast<int>((use.total - use.free) * 1000 / use.total) : 0);
    m_memory->setText(use.total > 0 ? tr("%1 free of %2").arg(toQt(formatBytes(use.free)), toQt(formatBytes(use.total)))
                                    : QString());
}

} // namespace tb::ui
