#include "ui/tensor/AxisBar.h"

#include <QGridLayout>

namespace tb::ui {

AxisBar::AxisBar(Session& session) : m_session(session), m_grid(new QGridLayout(new QWidget))
{
    named(this, "axisBar", tr("Axes of the tensor"));
    m_grid->setContentsMargins(6, 0, 6, 4);
    m_grid->setHorizontalSpacing(16);
    m_grid->setVerticalSpacing(2);
    m_grid->setColumnStretch(0, 1);
    m_grid->setColumnStretch(1, 1);
    m_part->addItems({tr("Real and imaginary"), tr("Real"), tr("Imaginary"), tr("Magnitude"), tr("Phase")});
    m_part->setParent(m_grid->parentWidget());
    m_part->hide();
    setWidget(m_grid->parentWidget());
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(m_part, &QComboBox::activated, this, [this](int part) {
        SliceInfo slice = *m_session.current()->wantedSlice();
        slice.slicing.part = static_cast<ComplexPart>(part);
        m_session.current()->reslice(slice.slicing);
    });
    connect(&session, &Session::stateChanged, this, &AxisBar::refresh);
    hide();
}

void AxisBar::rebuild(size_t rank, bool hasParts)
{
    constexpr size_t kMostRows = 4;
    for (; m_axes.size() > rank; m_axes.pop_back())
        delete m_axes.back();
    const auto place = [this](QWidget* widget, size_t cell, Qt::Alignment alignment) {
        m_grid->addWidget(widget, static_cast<int>(cell / 2), static_cast<int>(cell % 2), alignment);
    };
    m_grid->removeWidget(m_part);
    for (size_t axis = m_axes.size(); axis < rank; ++axis) {
        place(m_axes.emplace_back(new AxisControls(m_session, axis)), axis, {});
        // Both columns stay equally wide, whatever they show.
        m_axes.back()->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }
    m_part->setVisible(hasParts);
    if (hasParts)
        place(m_part, rank, Qt::AlignLeft);
    const int rowHeight = std::max(m_part->sizeHint().height(), rank > 0 ? m_axes.front()->sizeHint().height() : 0);
    const auto rows = static_cast<int>(std::min((rank + (hasParts ? 1 : 0) + 1) / 2, kMostRows));
    setFixedHeight(rows * (rowHeight + m_grid->verticalSpacing()) + 2);
}

void AxisBar::refresh()
{
    const OpenArray* array = m_session.current();
    const std::optional<SliceInfo> slice = array != nullptr ? array->wantedSlice() : std::nullopt;
    const bool hasParts = slice && isComplex(slice->tensor.type);
    setVisible(slice && (hasParts || !slice->tensor.shape.empty()));
    if (isHidden())
        return;
    if (m_axes.size() != slice->tensor.shape.size() || m_part->isHidden() == hasParts)
        rebuild(slice->tensor.shape.size(), hasParts);
    for (AxisControls* axis : m_axes)
        axis->showSlice(*slice);
    m_part->setCurrentIndex(static_cast<int>(slice->slicing.part));
}

} // namespace tb::ui
