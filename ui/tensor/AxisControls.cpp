#include "ui/tensor/AxisControls.h"

#include "ui/widgets/QtText.h"

#include <QButtonGroup>
#include <QHBoxLayout>
#include <QScopedValueRollback>
#include <QSlider>

namespace tb::ui {
namespace {

int asBoxValue(size_t value)
{
    return static_cast<int>(std::min<size_t>(value, INT_MAX));
}

/// Where the user is along each axis: at the pin, or else in the middle of the image that is shown.
Index placeIn(const Pane& pane, const SliceInfo& slice)
{
    const Region image = pane.shownRegion();
    const Region texel =
        pane.pin() ? pane.pin()->region() : Region{0, image.size.width / 2, image.size.height / 2, image.z};
    Index place = slice.indexOf(texel.x, texel.y, texel.z);
    for (size_t axis = 0; axis < place.size(); ++axis)
        place[axis] = std::min(place[axis], slice.tensor.shape[axis] - 1);
    return place;
}

} // namespace

/// Shows a channel by its name, where it has one.
class AxisControls::ChannelBox : public QSpinBox {
public:
    void setChannels(size_t count, const std::vector<std::string>& names)
    {
        if (std::exchange(m_names, names) != names || maximum() != asBoxValue(count - 1))
            setRange(0, asBoxValue(count - 1));
    }

protected:
    QString textFromValue(int value) const override
    {
        return static_cast<size_t>(value) < m_names.size() ? toQt(m_names[value]) : QString::number(value);
    }

    int valueFromText(const QString& text) const override
    {
        const QString word = text.mid(prefix().size()).trimmed();
        const auto found = std::ranges::find(m_names, word.toStdString());
        bool isNumber = false;
        const int number = word.toInt(&isNumber);
        if (found != m_names.end())
            return static_cast<int>(found - m_names.begin());
        return isNumber ? number : -1;
    }

    QValidator::State validate(QString& text, int& /*position*/) const override
    {
        const int value = valueFromText(text);
        return value >= 0 && value <= maximum() ? QValidator::Acceptable : QValidator::Intermediate;
    }

private:
    std::vector<std::string> m_names;
};

AxisControls::AxisControls(Session& session, size_t axis) : m_session(session), m_axis(axis)
{
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    m_title = add(new ElidedLabel(""), "axisTitle", {});
    m_title->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    addRoles();
    layout->addSpacing(4);
    addPlaceControls();
    layout->addStretch();
    // Controls come and go with the role, which must not move the picture.
    layout->addStrut(m_index->sizeHint().height());
}

template <class Widget>
Widget* AxisControls::add(Widget* widget, const char* name, const QString& title, int stretch)
{
    named(widget, qPrintable(name + QString::number(m_axis)), title);
    widget->setToolTip(title);
    static_cast<QBoxLayout*>(layout())->addWidget(widget, stretch);
    return widget;
}

void AxisControls::addRoles()
{
    struct Choice {
        char role;
        const char* name;
        QString letter;
        QString title;
    };
    m_roles = new QButtonGroup(this);
    for (const Choice& choice : {Choice{role::kX, "roleX", tr("X"), tr("X: across the picture")},
                                 Choice{role::kY, "roleY", tr("Y"), tr("Y: down the picture")},
                                 Choice{role::kZ, "roleZ", tr("Z"), tr("Z: the depth of a volume")},
                                 Choice{role::kChannel, "roleChannel", tr("C"), tr("Channel: red, green and blue")},
                                 Choice{role::kLayer, "roleLayer", tr("L"), tr("Layer: images of the array")},
                                 Choice{role::kSlider, "roleSlider", tr("S"), tr("Slider: one index at a time")}}) {
        QToolButton* button = add(new QToolButton, choice.name, choice.title);
        button->setText(choice.letter);
        button->setCheckable(true);
        button->setAutoRaise(true);
        button->setFixedWidth(fontMetrics().horizontalAdvance('M') + 9);
        m_roles->addButton(button, choice.role);
    }
    // The faces of a cube have no button.
    m_roles->setExclusive(false);
    connect(m_roles, &QButtonGroup::idClicked, this, [this](int role) { giveRole(static_cast<char>(role)); });
}

void AxisControls::giveRole(char role)
{
    Pane& pane = *m_session.pane();
    const SliceInfo before = *pane.array().wantedSlice();
    const Index place = placeIn(pane, before);
    Result<Slicing> slicing = withRole(before.tensor, before.slicing, m_axis, role);
    if (!slicing) {
        m_session.tell(slicing.error());
        return showSlice(before);
    }
    for (size_t axis = 0; axis < place.size(); ++axis) {
        if (slicing->axes[axis] == role::kSlider)
            slicing->first[axis] = place[axis];
    }
    pane.array().reslice(*slicing, [pane = QPointer(&pane), place, deep = slicing->axisOf(slicing->depthRole())] {
        if (pane && deep)
            pane->changeView([&](ViewSettings& view) { view.layer = place[*deep]; });
    });
    showSlice(*pane.array().wantedSlice());
}

void AxisControls::addPlaceControls()
{
    m_index = add(new QSpinBox, "axisIndex", tr("The first index that is shown"));
    m_index->setKeyboardTracking(false);
    m_slider = add(new QSlider(Qt::Horizontal), "axisSlider", tr("Index along axis %1").arg(m_axis), 100);
    m_slider->setMinimumWidth(32);
    m_play = add(iconButton("", "play", {}), "axisPlay", tr("Play along this axis"));
    m_play->setCheckable(true);
    const auto moveTo = [this](int index) {
        change([&](Slicing& slicing) { slicing.first[m_axis] = static_cast<size_t>(index); });
    };
    connect(m_index, &QSpinBox::valueChanged, this, moveTo);
    connect(m_slider, &QSlider::valueChanged, this, moveTo);
    connect(m_play, &QToolButton::clicked, this, [this](bool plays) { m_session.player().setPlaying(plays, m_axis); });

    for (size_t c = 0; c < m_channels.size(); ++c) {
        const char letter = "RGB"[c];
        m_channels[c] = add(new ChannelBox, (std::string("axisChannel") + letter).c_str(),
                            tr("The channel that is shown as %1").arg(letter), 100);
        m_channels[c]->setPrefix(QStringLiteral("%1 ").arg(letter));
        m_channels[c]->setKeyboardTracking(false);
        m_channels[c]->setMinimumWidth(fontMetrics().horizontalAdvance('M') * 4);
        connect(m_channels[c], &QSpinBox::valueChanged, this, [this, c](int channel) {
            change([&](Slicing& slicing) {
                Index& channels = slicing.channels;
                channels.resize(m_channels.size(), channels.back());
                channels[c] = static_cast<size_t>(channel);
            });
        });
    }
}

void AxisControls::change(const std::function<void(Slicing&)>& edit)
{
    OpenArray* array = m_session.current();
    if (m_updating || array == nullptr || !array->slice())
        return;
    Slicing slicing = array->wantedSlice()->slicing;
    edit(slicing);
    array->reslice(slicing);
    showSlice(*array->wantedSlice());
}

void AxisControls::showSlice(const SliceInfo& slice)
{
    const QScopedValueRollback updating(m_updating, true);
    const Slicing& slicing = slice.slicing;
    const size_t length = slice.tensor.shape[m_axis];
    const char own = slicing.axes[m_axis];
    if (const QString title = QStringLiteral("%1: %2").arg(toQt(slice.axisName(m_axis)), QString::number(length));
        title != m_title->text()) {
        const int usual = fontMetrics().horizontalAdvance(QStringLiteral("axis 0: 1000 "));
        m_title->setText(title);
        m_title->setFixedWidth(std::clamp(fontMetrics().horizontalAdvance(title + ' '), usual, 2 * usual));
        m_title->setToolTip(asPlainTooltip(title));
    }
    for (QAbstractButton* button : m_roles->buttons())
        button->setChecked(m_roles->id(button) == own);

    const bool moves = own != role::kChannel && slicing.count[m_axis] < length;
    const int last = moves ? asBoxValue(length - slicing.count[m_axis]) : 0;
    const int first = asBoxValue(slicing.first[m_axis]);
    m_slider->setMaximum(last);
    m_slider->setValue(first);
    m_slider->setPageStep(asBoxValue(slicing.count[m_axis]));
    // Either call would drop what the user is typing.
    if (m_index->maximum() != last || m_index->value() != first) {
        m_index->setMaximum(last);
        m_index->setValue(first);
    }
    m_index->setVisible(moves);
    m_slider->setVisible(moves);
    m_play->setVisible(moves && own == role::kSlider);
    m_play->setChecked(m_session.player().isPlaying() && m_session.player().axis() == m_axis);

    const bool picks = own == role::kChannel && length > 4;
    for (size_t c = 0; c < m_channels.size(); ++c) {
        m_channels[c]->setVisible(picks);
        if (!picks)
            continue;
        const auto& names = slice.tensor.channelNames;
        m_channels[c]->setChannels(length, slice.axisName(m_axis) == "C" ? names : std::vector<std::string>());
        if (const int shown = asBoxValue(slicing.channels[std::min(c, slicing.channels.size() - 1)]);
            m_channels[c]->value() != shown)
            m_channels[c]->setValue(shown);
    }
}

} // namespace tb::ui
