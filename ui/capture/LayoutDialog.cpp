#include "ui/capture/LayoutDialog.h"

#include "ui/widgets/QtText.h"

#include <QHeaderView>

namespace tb::ui {
namespace {

constexpr int kLayoutPreviewSide = 240;

} // namespace

LayoutDialog::LayoutDialog(QWidget* parent, Session& session, const CapturedResource& resource,
                           std::optional<BufferBytes> bytes, Chosen chosen)
    : FormDialog(parent, tr("Layout of %1").arg(toQt(resource.name)), tr("Use")), m_session(session),
      m_buffer(*resource.buffer), m_bytes(std::move(bytes)), m_chosen(std::move(chosen))
{
    m_guesses->setHeaderLabels({tr("Guess"), tr("Shape from")});
    m_guesses->setRootIsDecorated(false);
    m_guesses->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    m_guesses->setMinimumWidth(42 * fontMetrics().horizontalAdvance('m'));
    for (const LayoutGuess& guess : m_buffer.guesses) {
        auto* item = new QTreeWidgetItem(m_guesses, {toQt(layoutText(guess.layout)), toQt(guess.shapeFrom)});
        item->setToolTip(0, asPlainTooltip(tr("The type is from %1.").arg(toQt(guess.typeFrom))));
        item->setToolTip(1, asPlainTooltip(item->text(1)));
    }
    m_text->setText(toQt(layoutText(m_buffer.layout())));
    m_text->setPlaceholderText(tr("f32 (480, 640), or uchar4 640x480 pitch=4096"));
    m_preview->setFixedSize(kLayoutPreviewSide, kLayoutPreviewSide);
    m_preview->setAlignment(Qt::AlignCenter);
    form()->addRow(m_guesses);
    form()->addRow(tr("&Type and shape"), m_text);
    body()->addWidget(m_preview);
    connect(m_guesses, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        if (item != nullptr && !m_updating)
            m_text->setText(item->text(0));
    });
    connect(m_guesses, &QTreeWidget::itemDoubleClicked, this, &LayoutDialog::accept);
    watch({m_text});
    refresh();
    // With the focus, the list would take its first row over a layout that is none of them.
    m_guesses->currentItem() != nullptr ? m_guesses->setFocus() : m_text->setFocus();
}

Result<BufferLayout> LayoutDialog::typedLayout() const
{
    return parseBufferLayout(m_text->text().toStdString(), m_buffer.bytes);
}

void LayoutDialog::refresh()
{
    const Result<BufferLayout> layout = typedLayout();
    const auto guess = std::ranges::find(m_buffer.guesses, layout.value_or(BufferLayout()), &LayoutGuess::layout);
    m_updating = true;
    m_guesses->setCurrentItem(m_guesses->topLevelItem(static_cast<int>(guess - m_buffer.guesses.begin())));
    m_updating = false;
    m_previewJob.cancel();
    if (!layout) {
        m_preview->clear();
        return showProblem(toQt(layout.error().cause));
    }
    showFine(tr("That spans %1 of the buffer's %2 bytes. It holds for this capture, and for the next of the program.")
                 .arg(layout->end() - layout->offset)
                 .arg(m_buffer.bytes));
    if (!m_bytes)
        return m_preview->setText(tr("There is no snapshot to show."));
    const double ratio = devicePixelRatioF();
    m_previewJob.run({}, PreviewLayout{*m_bytes, *layout, static_cast<int>(kLayoutPreviewSide * ratio)},
                     [this, ratio](const Result<QImage>& image) {
                         if (!image)
                             return m_preview->setText(toQt(image.error().cause));
                         QPixmap picture = QPixmap::fromImage(*image);
                         picture.setDevicePixelRatio(ratio);
                         m_preview->setPixmap(picture);
                     });
}

void LayoutDialog::accept()
{
    const Result<BufferLayout> layout = typedLayout();
    if (!layout)
        return;
    m_chosen(*layout == m_buffer.guesses.front().layout ? std::nullopt : std::optional(*layout));
    FormDialog::accept();
}

} // namespace tb::ui
