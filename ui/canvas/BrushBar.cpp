#include "ui/canvas/BrushBar.h"

#include "model/TexelText.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/QtText.h"
#include "ui/widgets/Theme.h"
#include "view/Tones.h"

#include <QHBoxLayout>
#include <QLineEdit>

namespace tb::ui {
namespace {

/// As the canvas would show the value.
QColor brushColor(const Pane& pane, const texel::Bits& bits)
{
    const Format plain = pane.descriptor().format.decoded();
    const texel::Float4 value = texel::codesToValues(plain.encoding(), texel::unpack<float>(plain.encoding(), bits));
    return QColor::fromRgb(toneFor(plain, pane.tags(), pane.view(), 1)(value, 0, 0));
}

} // namespace

BrushBar::BrushBar(Session& session)
{
    auto* value = named(new QLineEdit, "brushValue", tr("Brush value"));
    auto* swatch = named(new QLabel, "brushSwatch");
    auto* hint = new ElidedLabel("brushHint");
    QSpinBox* size = countBox("brushSize", tr("Brush size"), 1, session.brushSize());
    value->setFont(numberFont());
    value->setToolTip(tr("In the array's own type: one number for all channels, or one for each"));
    swatch->setFixedSize(22, 22);
    swatch->setFrameShape(QFrame::Box);
    swatch->setAutoFillBackground(true);
    size->setMaximum(4096);
    size->setSuffix(tr(" texels"));

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(6, 0, 6, 4);
    layout->addWidget(new QLabel(tr("Value")));
    layout->addWidget(value, 1);
    layout->addWidget(swatch);
    layout->addWidget(size);
    layout->addWidget(hint, 1);

    connect(value, &QLineEdit::textEdited, this,
            [&session](const QString& text) { session.current()->setBrushValue(text); });
    connect(size, &QSpinBox::valueChanged, &session, &Session::setBrushSize);
    connect(&session, &Session::stateChanged, this, [=, this, &session] {
        const OpenArray* array = session.current();
        setVisible(array != nullptr && (session.tool() == Tool::Brush || session.tool() == Tool::Eyedropper));
        if (isHidden())
            return;
        if (value->text() != array->brushValue())
            value->setText(array->brushValue());
        size->setValue(session.brushSize());
        const auto bits = parseTexel(array->descriptor().format.decoded(), array->brushValue().toStdString());
        swatch->setPalette(bits ? QPalette(Qt::gray, brushColor(*session.pane(), *bits)) : QPalette());
        const QString advice = session.tool() == Tool::Brush ? tr("Ctrl+click takes a texel's value.")
                                                             : tr("Click a texel to take its value.");
        setProblemText(hint, bits ? advice : toQt(bits.error().message()), !bits);
        hint->setToolTip(asPlainTooltip(hint->text()));
    });
    hide();
}

} // namespace tb::ui
