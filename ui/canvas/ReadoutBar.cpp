#include "ui/canvas/ReadoutBar.h"

#include "engine/jobs/ViewJobs.h"
#include "measure/Readout.h"
#include "ui/canvas/PaneValues.h"
#include "ui/state/OverlaySource.h"
#include "ui/state/Titles.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/QtText.h"

#include <QGridLayout>

namespace tb::ui {

ReadoutBar::ReadoutBar(Session& session, CanvasGrid& canvases)
    : m_session(session), m_canvases(canvases), m_paneValues(new PaneValues(session, canvases, this)),
      m_place(new ElidedLabel("readoutPlace")), m_values(new ElidedLabel("readoutValues")),
      m_frame(new ElidedLabel("readoutFrame")), m_bits(new ElidedLabel("readoutBits")),
      m_blockMode(new ElidedLabel("readoutBlockMode")), m_endpoints(new ElidedLabel("readoutEndpoints"))
{
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* layout = new QGridLayout(m_lines);
    layout->setContentsMargins(8, 3, 8, 3);
    layout->setVerticalSpacing(1);
    layout->addWidget(m_place, 0, 0);
    layout->addWidget(m_frame, 0, 1);
    layout->addWidget(m_values, 1, 0);
    layout->addWidget(m_bits, 1, 1);
    layout->setColumnStretch(0, 3);
    layout->setColumnStretch(1, 2);
    for (QLabel* label : {m_frame, m_bits}) {
        label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        label->setForegroundRole(QPalette::PlaceholderText);
    }
    m_values->setFont(numberFont());
    m_bits->setFont(numberFont());
    m_endpoints->setFont(numberFont());
    m_blockMode->setParent(m_lines);
    m_endpoints->setParent(m_lines);
    connect(&canvases, &CanvasGrid::hoverChanged, this, &ReadoutBar::refresh);
    connect(&session.panes(), &PaneLayout::changed, this, &ReadoutBar::arrange);
    connect(&session, &Session::stateChanged, this, &ReadoutBar::refresh);
}

QSize ReadoutBar::sizeHint() const
{
    return m_lines->sizeHint() + QSize(0, m_paneValues->reservedHeight());
}

void ReadoutBar::resizeEvent(QResizeEvent* /*event*/)
{
    arrange();
}

void ReadoutBar::arrange()
{
    const int top = m_paneValues->reservedHeight();
    if (m_lines->y() != top)
        updateGeometry();
    m_paneValues->setGeometry(0, 0, width(), top);
    m_paneValues->arrange();
    m_lines->setGeometry(0, top, width(), m_lines->sizeHint().height());
    placeBlock();
}

void ReadoutBar::refresh()
{
    const Canvas& canvas = m_canvases.pointed();
    const Pane* pane = canvas.pane();
    if (pane == nullptr || !m_session.panes().shows(&pane->array()))
        return;
    const ViewSettings& view = canvas.shown().view;
    QString scale = tr("%1%").arg(view.zoom * std::exp2(view.level) * 100, 0, 'f', view.zoom < 0.1 ? 1 : 0);
    if (hasCamera(view.mode))
        scale = tr("yaw %1°, pitch %2°").arg(qRound(view.yawDegrees)).arg(qRound(view.pitchDegrees));
    if (const std::optional<Region>& selection = pane->selection())
        scale = tr("%1 × %2 selected").arg(selection->size.width).arg(selection->size.height * selection->size.depth);
    m_frame->setText(
        tr("%1 · frame %2 on %3")
            .arg(scale, toQt(formatSeconds(m_canvases.frameSeconds())), toQt(pane->array().device().info.id)));

    // A pin that was moved with the keys wins over a mouse that merely rests on the canvas.
    if (pane->pin() != m_lastPin || canvas.cursorPosition() != m_lastCursor)
        m_prefersPin = pane->pin() != m_lastPin;
    m_lastPin = pane->pin();
    m_lastCursor = canvas.cursorPosition();
    const std::optional<PickedTexel> hovered = canvas.hovered();
    const std::optional<PickedTexel> at = m_lastPin && (m_prefersPin || !hovered) ? m_lastPin : hovered;
    m_showsTexel = at.has_value();
    m_paneValues->showAt(canvas, at);
    const QString number = m_session.panes().all().size() > 1 ? tr("Pane %1 · ").arg(canvas.index() + 1) : QString();
    if (at)
        return showTexel(canvas, *at, number + (at == m_lastPin ? tr("Pinned: ") : QString()));
    const QString hint = view.throughSampler ? tr("Click to make a fetch there. Z zooms to it.")
                                             : tr("Point at a texel to read it, click to pin it. Scroll to zoom.");
    m_place->setText(isVolumeRendering(view.mode) ? tr("Drag to turn the volume, scroll to zoom.") : hint);
    // Unlike clear(), this does nothing to a label that is empty.
    m_values->setText({});
    m_bits->setText({});
    showBlock({});
}

void ReadoutBar::showTexel(const Canvas& canvas, const PickedTexel& at, const QString& prefix)
{
    const Pane& pane = *canvas.pane();
    const OpenArray& array = pane.array();
    showErrorAndOverlay(canvas, at);
    // The label is the receiver, so that each side's read replaces only its own.
    const auto read = [&](const OpenArray& from, QLabel* label, const std::function<void(const TexelReadout&)>& show) {
        m_session.engine().peek(from.target(), ReadTexel{at}, label, [this, show](const Result<TexelReadout>& readout) {
            if (m_showsTexel)
                show(readout ? *readout : TexelReadout{readout.error().message()});
        });
    };
    const Comparer* comparer = pane.comparer();
    const OpenArray* second = comparer != nullptr && comparer->isComparable() ? comparer->second() : nullptr;
    const bool compares = second != nullptr && at.level < second->descriptor().levelCount() &&
                          !std::ranges::binary_search(comparer->absentImages(), at.region().z);
    const bool showsSecondBlock = compares && !array.descriptor().format.isBlockCompressed();
    read(array, m_values, [=, this](const TexelReadout& readout) {
        setPlacePart(0, prefix + toQt(readout.place));
        m_values->setText(toQt(compares ? "A: " + readout.exact : readout.labelledValues()));
        if (!compares)
            m_bits->setText(toQt(readout.bits));
        if (!showsSecondBlock)
            showBlock(readout.block, compares ? "A: " : "");
    });
    if (!compares)
        return;
    read(*second, m_bits, [=, this](const TexelReadout& readout) {
        m_bits->setText(toQt("B: " + readout.exact));
        if (showsSecondBlock)
            showBlock(readout.block, "B: ");
    });
}

void ReadoutBar::setPlacePart(size_t part, const QString& text)
{
    m_placeParts[part] = text;
    // A reply may still come for the pane that the cursor has left.
    QStringList parts;
    for (size_t index = 0; index < m_placeParts.size(); ++index) {
        if (!m_hasPlacePart[index])
            m_placeParts[index].clear();
        else if (!m_placeParts[index].isEmpty())
            parts << m_placeParts[index];
    }
    if (m_showsTexel)
        m_place->setText(parts.join(" · "));
}

void ReadoutBar::showErrorAndOverlay(const Canvas& canvas, const PickedTexel& at)
{
    const Pane& pane = *canvas.pane();
    m_hasPlacePart = {true, pane.shows() == PaneShows::Errors && !pane.holdsFrameBack(),
                      pane.overlay() && pane.overlaySource()->id()};
    if (m_hasPlacePart[1]) {
        readShownValues(m_session, canvas, at, m_place, [this, error = pane.errorView()](const QStringList& values) {
            setPlacePart(1, values.size() == 1 ? errorViewTitle(error) + ' ' + values[0] : QString());
        });
    }
    if (!m_hasPlacePart[2])
        return;
    const OpenArray& above = *pane.overlay()->array;
    const PickedTexel under = sameTexel(pane.viewed(), at, {above.descriptor(), above.tags()}, true);
    m_session.engine().peek(above.target(), ReadTexel{under}, m_frame, [this](const Result<TexelReadout>& readout) {
        setPlacePart(2, readout ? tr("overlay %1").arg(toQt(join(readout->values, ", "))) : QString());
    });
}

void ReadoutBar::showBlock(const std::optional<BlockReadout>& block, const QString& prefix)
{
    if (!block && m_blockMode->text().isEmpty())
        return;
    m_blockMode->setText(block ? prefix + toQt(block->heading()) : QString());
    m_endpoints->setText(block ? toQt(block->endpointsText()) : QString());
    placeBlock();
}

/// A third line would move the picture between a texture and its original. Where a line is too short for all three of
/// its texts, the one on the right gives way, and is a tooltip.
void ReadoutBar::placeBlock()
{
    constexpr int kGap = 16;
    const auto widthOf = [](const QLabel* label) { return label->fontMetrics().horizontalAdvance(label->text()) + 2; };
    // Beyond the longest values of four codes, so that it stays put as the pointer moves.
    const int usualStart = m_values->fontMetrics().horizontalAdvance(QString(60, '0')) + kGap;
    const int end = width() - m_lines->layout()->contentsMargins().right();
    for (const auto& [left, middle, right] :
         {std::array{m_place, m_blockMode, m_frame}, std::array{m_values, m_endpoints, m_bits}}) {
        const int earliest = left->x() + widthOf(left) + kGap;
        const int latest = end - widthOf(middle);
        const int besideRight = latest - widthOf(right) - kGap;
        const bool hasRoom = middle->text().isEmpty() || earliest <= besideRight;
        const int start = std::max(earliest, std::min(usualStart, hasRoom ? besideRight : latest));
        middle->setGeometry(start, left->y(), std::min(widthOf(middle), end - start), left->height());
        middle->setToolTip(hasRoom ? QString() : right->text());
        right->setVisible(hasRoom);
    }
}

} // namespace tb::ui
