#include "ui/canvas/OverlayBar.h"

#include "ui/state/OverlaySource.h"
#include "ui/widgets/Controls.h"

#include <QHBoxLayout>
#include <QSlider>

namespace tb::ui {

OverlayBar::OverlayBar(Session& session)
    : m_session(session), m_name(new ElidedLabel("overlayName")),
      m_style(named(new QComboBox, "overlayStyle", tr("Style of the overlay"))),
      m_opacity(named(new QSlider(Qt::Horizontal), "overlayOpacity", tr("Opacity of the overlay"))),
      m_percent(plainLabel("overlayPercent"))
{
    addChoice(m_style, tr("Fills"), OverlayStyle::Fill);
    addChoice(m_style, tr("Outlines"), OverlayStyle::Outline);
    addChoice(m_style, tr("Heat Map"), OverlayStyle::HeatMap);
    m_style->setToolTip(tr("A heat map has the range and the color map of that array's own view."));
    m_opacity->setRange(0, 100);
    m_opacity->setFixedWidth(140);
    m_percent->setWordWrap(false);
    m_percent->setFixedWidth(fontMetrics().horizontalAdvance(tr("Opacity %1%").arg(100)) + 4);
    QToolButton* closer = iconButton("overlayClose", "close", tr("Remove the overlay"));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(6, 0, 6, 4);
    layout->addWidget(m_name, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_style, m_percent, m_opacity, closer})
        layout->addWidget(widget);
    connect(m_style, &QComboBox::activated, this, [this] {
        changeLook([style = *choiceOf<OverlayStyle>(m_style)](OverlayLook& look) {
            look = {style, look.opacity == usualOpacity(look.style) ? usualOpacity(style) : look.opacity};
        });
    });
    connect(m_opacity, &QSlider::valueChanged, this,
            [this](int percent) { changeLook([percent](OverlayLook& look) { look.opacity = percent / 100.0; }); });
    connect(closer, &QToolButton::clicked, this, [this] { pane()->setOverlay(std::nullopt); });
    connect(&session, &Session::stateChanged, this, &OverlayBar::refresh);
    hide();
}

Pane* OverlayBar::pane() const
{
    const PaneLayout& layout = m_session.panes();
    if (layout.active() != nullptr && layout.active()->overlay())
        return layout.active();
    const auto found = std::ranges::find_if(layout.all(), [](const Pane* each) { return each->overlay().has_value(); });
    return found != layout.all().end() ? *found : nullptr;
}

void OverlayBar::changeLook(const std::function<void(OverlayLook&)>& change)
{
    if (Pane* changed = pane()) {
        PaneOverlay overlay = *changed->overlay();
        change(overlay.look);
        changed->setOverlay(overlay);
    }
}

void OverlayBar::refresh()
{
    const Pane* shown = pane();
    setVisible(shown != nullptr);
    if (shown == nullptr)
        return;
    const PaneOverlay& overlay = *shown->overlay();
    const QString problem = shown->overlaySource()->problem();
    setProblemText(m_name,
                   problem.isEmpty() ? tr("%1 over %2").arg(overlay.array->name(), shown->array().name()) : problem,
                   !problem.isEmpty());
    const QSignalBlocker blocker(m_opacity);
    selectChoice(m_style, overlay.look.style);
    m_opacity->setValue(qRound(overlay.look.opacity * 100));
    m_percent->setText(tr("Opacity %1%").arg(m_opacity->value()));
}

} // namespace tb::ui
