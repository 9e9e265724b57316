#include "ui/canvas/ViewBar.h"

#include "measure/Readout.h"
#include "model/DescriptorText.h"
#include "ui/widgets/QtText.h"

#include <QHBoxLayout>
#include <QScopedValueRollback>
#include <QSlider>

namespace tb::ui {
namespace {

/// For the position, the slice and the tone. They appear with the second pane, and that of slices where there are any.
QWidget* makeLinkButtons(Session& session, const std::array<QAction*, 3>& links)
{
    auto* title = new QLabel(ViewBar::tr("Link"));
    title->setForegroundRole(QPalette::PlaceholderText);
    QWidget* holder = named(row({title}), "linkButtons");
    holder->layout()->setSpacing(3);
    holder->layout()->setContentsMargins(0, 0, 8, 0);
    const std::array texts{ViewBar::tr("Zoom"), ViewBar::tr("Slice"), ViewBar::tr("Range")};
    std::array<QToolButton*, 3> buttons{};
    for (size_t index = 0; index < links.size(); ++index) {
        links[index]->setIconText(texts[index]);
        buttons[index] = named(new QToolButton, qPrintable(links[index]->objectName() + "Button"));
        buttons[index]->setDefaultAction(links[index]);
        holder->layout()->addWidget(buttons[index]);
    }
    holder->hide();
    QObject::connect(&session, &Session::shownChanged, holder, [&session, holder, slice = buttons[1]] {
        const std::vector<Pane*>& panes = session.panes().all();
        holder->setVisible(panes.size() > 1);
        slice->setVisible(std::ranges::any_of(panes, [](const Pane* pane) {
            return pane->descriptor().levelExtent(0).depth > 1 || pane->descriptor().isMipmapped() ||
                   (pane->array().slice() && !pane->array().slice()->isWhole());
        }));
    });
    return holder;
}

} // namespace

ViewBar::ViewBar(Session& session, QAction* play, QMenu* display, const std::array<QAction*, 3>& links)
    : m_session(session), m_layerSlider(named(new QSlider(Qt::Horizontal), "viewLayerSlider", tr("Layer")))
{
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(6, 4, 6, 4);
    layout->setSpacing(4);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_mode, m_face, m_layer, m_layerSlider, m_play, m_rate,
                                                           m_density, m_level, m_plane}) {
        layout->addWidget(widget);
        // Together they would make the window wider than any array needs.
        widget->hide();
    }
    layout->addStretch();
    layout->addWidget(makeLinkButtons(session, links));
    for (size_t c = 0; c < m_channels.size(); ++c) {
        m_channels[c] = named(new QToolButton, qPrintable(QStringLiteral("channel%1").arg(c)), tr("Channel %1").arg(c));
        m_channels[c]->setCheckable(true);
        m_channels[c]->setToolTip(tr("Show or hide this channel. Right-click to see it alone (C)."));
        layout->addWidget(m_channels[c]);
    }
    layout->addWidget(m_exposure);
    QToolButton* displayButton = iconButton("viewDisplay", "display", tr("Range, color map, sRGB and marks"));
    displayButton->setMenu(display);
    displayButton->setPopupMode(QToolButton::InstantPopup);
    layout->addWidget(displayButton);

    m_play->setDefaultAction(play);
    m_play->setAutoRaise(true);
    m_rate->setMaximum(120);
    m_rate->setValue(session.player().framesPerSecond());
    m_rate->setSuffix(tr(" fps"));
    m_density->setRange(1, 9999);
    m_density->setDecimals(0);
    m_density->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
    m_density->setPrefix(tr("Density "));
    m_density->setToolTip(tr("How much light the brightest texels take. Those at the black point are clear."));

    for (size_t face = 0; face < kFaces; ++face)
        m_face->addItem(tr("Face %1").arg(toQt(faceLabel(face))));
    for (QComboBox* box : {m_mode, m_level})
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_plane->addItems({tr("As RGB"), tr("Y Plane"), tr("U Plane"), tr("V Plane")});
    m_layerSlider->setMaximumWidth(160);
    m_exposure->setRange(-64, 64);
    m_exposure->setDecimals(1);
    m_exposure->setSingleStep(0.5);
    m_exposure->setSuffix(tr(" EV"));
    m_exposure->setToolTip(tr("Exposure, in stops (E and Shift+E)"));
    m_exposure->setKeyboardTracking(false);
    connectControls();
}

void ViewBar::connectControls()
{
    connect(m_mode, &QComboBox::currentIndexChanged, this, [this] {
        change([&](ViewSettings& view) {
            view.mode = choiceOf<ViewMode>(m_mode).value_or(view.mode);
            view.fit = true;
        });
    });
    connect(m_face, &QComboBox::currentIndexChanged, this,
            [this](int face) { change([=](ViewSettings& view) { view.face = face; }); });
    connect(m_level, &QComboBox::currentIndexChanged, this,
            [this](int level) { change([=](ViewSettings& view) { view.level = level; }); });
    connect(m_plane, &QComboBox::currentIndexChanged, this, [this](int index) {
        change([=](ViewSettings& view) { view.yuvPlane = index > 0 ? std::optional(index - 1) : std::nullopt; });
    });
    const auto setLayer = [this](int layer) { change([=](ViewSettings& view) { view.layer = layer; }); };
    connect(m_layer, &QSpinBox::valueChanged, this, setLayer);
    connect(m_layerSlider, &QSlider::valueChanged, this, setLayer);
    connect(m_exposure, &QDoubleSpinBox::valueChanged, this,
            [this](double stops) { change([=](ViewSettings& view) { view.exposure = stops; }); });
    connect(m_density, &QDoubleSpinBox::valueChanged, this,
            [this](double density) { change([=](ViewSettings& view) { view.density = density; }); });
    connect(m_rate, &QSpinBox::valueChanged, &m_session.player(), &Player::setFramesPerSecond);
    for (size_t c = 0; c < m_channels.size(); ++c) {
        const unsigned bit = 1U << c;
        connect(m_channels[c], &QToolButton::toggled, this,
                [this, bit] { change([=](ViewSettings& view) { view.channels ^= bit; }); });
        m_channels[c]->setContextMenuPolicy(Qt::CustomContextMenu);
        connect(m_channels[c], &QWidget::customContextMenuRequested, this, [this, bit] {
            change([=](ViewSettings& view) { view.channels = view.channels == bit ? ViewSettings().channels : bit; });
        });
    }
    connect(&m_session, &Session::currentChanged, this, &ViewBar::rebuildChoices);
    connect(&m_session, &Session::shownChanged, this, &ViewBar::showSettings);
    connect(&m_session.player(), &Player::changed, this, &ViewBar::showSettings);
}

void ViewBar::change(const std::function<void(ViewSettings&)>& edit)
{
    if (!m_updating && m_session.current() != nullptr)
        m_session.pane()->changeView(edit);
}

void ViewBar::rebuildChoices()
{
    const OpenArray* array = m_session.current();
    if (array == nullptr)
        return;
    const QScopedValueRollback updating(m_updating, true);
    const Descriptor& descriptor = array->descriptor();
    const Shape shape = descriptor.shape();
    m_mode->clear();
    for (const ViewMode mode : viewModesFor(descriptor)) {
        const ViewModeRow& row = viewModeRow(mode);
        addChoice(m_mode, tr(row.titleFor != nullptr ? row.titleFor(shape) : row.title), mode);
    }
    m_mode->setVisible(m_mode->count() > 1);

    m_level->clear();
    for (size_t level = 0; level < descriptor.levelCount(); ++level) {
        const Extent size = descriptor.levelExtent(level);
        QString title =
            tr("Mip %1: %2").arg(level).arg(toQt(sizeText(Descriptor::of(shape, size, 1, {}))).replace('x', u'×'));
        if (array->tags().isPrefiltered())
            title += tr(", roughness %1")
                         .arg(static_cast<double>(level) / static_cast<double>(descriptor.levelCount() - 1), 0, 'g', 2);
        m_level->addItem(title);
    }
    m_level->setVisible(descriptor.isMipmapped());
    m_plane->setVisible(descriptor.format.isYuv());

    const int last = static_cast<int>(layerCount(descriptor)) - 1;
    const QString flatPrefix = shape == Shape::ThreeD ? tr("Slice ") : tr("Layer ");
    m_layer->setPrefix(isCube(shape) ? tr("Cube ") : flatPrefix);
    m_layer->setMaximum(last);
    m_layerSlider->setMaximum(last);

    const std::string letters = channelLetters(descriptor.format, array->tags());
    for (size_t c = 0; c < m_channels.size(); ++c) {
        m_channels[c]->setVisible(c < letters.size() && letters.size() > 1);
        m_channels[c]->setText(toQt(letters).mid(static_cast<int>(c), 1));
    }
}

void ViewBar::showSettings()
{
    const Pane* pane = m_session.pane();
    if (pane == nullptr)
        return;
    const QScopedValueRollback updating(m_updating, true);
    const ViewSettings& view = pane->view();
    const ViewModeRow& mode = viewModeRow(view.mode);
    selectChoice(m_mode, view.mode);
    m_face->setCurrentIndex(static_cast<int>(view.face));
    m_face->setVisible(isCube(pane->descriptor().shape()) && mode.subject == ViewSubject::OneImage);
    m_layer->setValue(static_cast<int>(view.layer));
    m_layerSlider->setValue(static_cast<int>(view.layer));
    const bool showsOneLayer =
        m_layer->maximum() > 0 && mode.subject != ViewSubject::AllImages && mode.subject != ViewSubject::Volume;
    m_layer->setVisible(showsOneLayer);
    m_play->setVisible(showsOneLayer);
    // The rate takes the slider's place, so that the bar stays as wide as it is.
    const Player& player = m_session.player();
    m_layerSlider->setVisible(showsOneLayer && !player.isPlaying());
    m_rate->setVisible(player.isPlaying() && (showsOneLayer || player.axis()));
    m_density->setVisible(mode.hasDensity);
    m_density->setValue(view.density);
    m_level->setCurrentIndex(static_cast<int>(view.level));
    m_plane->setCurrentIndex(view.yuvPlane.value_or(-1) + 1);
    if (m_exposure->value() != view.exposure)
        m_exposure->setValue(view.exposure);
    for (size_t c = 0; c < m_channels.size(); ++c) {
        m_channels[c]->setChecked((view.channels >> c & 1U) != 0);
        enableUnless(m_channels[c], view.yuvPlane ? tr("A plane has one channel.") : QString());
    }
}

} // namespace tb::ui
