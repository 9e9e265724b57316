#include "ui/limits/SizeForm.h"

#include "base/Text.h"
#include "ui/state/Titles.h"

#include <QScopedValueRollback>
#include <QVBoxLayout>

#include <numeric>

namespace tb::ui {
namespace {

size_t sideCount(Shape shape)
{
    return isCube(shape) ? 1 : axisCount(shape);
}

/// "16:9". Empty where the sides are equal.
QString proportionsText(const Descriptor& array)
{
    const Extent size = array.size();
    std::vector<size_t> sides{size.width, size.height, size.depth};
    sides.resize(sideCount(array.shape()));
    const size_t common = std::accumulate(sides.begin(), sides.end(), size_t{0}, std::gcd<size_t, size_t>);
    QStringList numbers;
    for (const size_t side : sides)
        numbers << QString::number(side / common);
    return numbers.count("1") == numbers.size() ? QString() : numbers.join(':');
}

} // namespace

SizeForm::SizeForm()
{
    m_shape->addItem(tr("Every shape"));
    for (const Shape shape : kShapes)
        addChoice(m_shape, shapeTitle(shape), shape);
    for (const Format format : legalFormats())
        m_format->addItem(toQt(format.name()));
    m_format->setCurrentText(toQt(Format(Encoding::U8, 4).name()));
    m_mips->addItem(tr("Not mipmapped"), 0);
    m_mips->addItem(tr("Full mip chain"), static_cast<int>(kEveryMipLevel));
    for (int levels = 1; levels <= 16; ++levels)
        m_mips->addItem(toQt(counted(levels, "mip level")), levels);
    m_proportions->setPlaceholderText(tr("any"));
    m_proportions->setToolTip(tr("Whole numbers, as in 16:9 or 2:2:1"));
    m_proportions->setClearButtonEnabled(true);
    m_proportions->setFixedWidth(fontMetrics().horizontalAdvance('0') * 15);

    const std::array<std::tuple<const char*, const char*, QString, int>, kDimensions.size()> sizes{
        {{"largestFixWidth", "largestWidth", tr("Width"), 512},
         {"largestFixHeight", "largestHeight", tr("Height"), 512},
         {"largestFixDepth", "largestDepth", tr("Depth"), 64},
         {"largestFixLayers", "largestLayers", tr("Layers"), 4}}};
    for (size_t index = 0; const auto& [switchName, boxName, title, length] : sizes) {
        SizeField& field =
            m_sizes[index++] = {named(new QCheckBox(title), switchName), countBox(boxName, title, 1, length)};
        field.length->setMaximum(999'999'999);
        field.length->setFixedWidth(fontMetrics().horizontalAdvance('0') * 11);
        connect(field.isFixed, &QCheckBox::toggled, this, &SizeForm::adoptChange);
        connect(field.length, &QSpinBox::valueChanged, this, &SizeForm::adoptChange);
    }
    for (QComboBox* box : {m_shape, m_format, m_mips})
        connect(box, &QComboBox::currentIndexChanged, this, &SizeForm::adoptChange);
    for (QCheckBox* box : {m_surface, m_gather})
        connect(box, &QCheckBox::toggled, this, &SizeForm::adoptChange);
    connect(m_proportions, &QLineEdit::textChanged, this, &SizeForm::adoptChange);
    layOut();
    adoptChange();
}

void SizeForm::layOut()
{
    m_proportionsRow = row({new QLabel(tr("Proportions")), m_proportions});
    QWidget* kind = row({m_shape, m_format, m_mips, m_surface, m_gather});
    QWidget* sizes = row({new QLabel(tr("Fixed:"))});
    for (const SizeField& field : m_sizes) {
        sizes->layout()->addWidget(field.isFixed);
        sizes->layout()->addWidget(field.length);
    }
    sizes->layout()->addWidget(m_proportionsRow);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    for (QWidget* bar : {kind, sizes}) {
        qobject_cast<QBoxLayout*>(bar->layout())->addStretch();
        layout->addWidget(bar);
    }
    // Its bars must not keep the window wide while another page is on show.
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void SizeForm::startFrom(const Descriptor& array)
{
    {
        const QScopedValueRollback starting(m_isStarting, true);
        const SizeQuestion like = questionLike(array);
        selectChoice(m_shape, like.shape);
        m_format->setCurrentText(toQt(like.format.name()));
        m_mips->setCurrentIndex(std::max(m_mips->findData(static_cast<int>(like.mipLevels)), 0));
        m_surface->setChecked(array.has(flag::kSurface));
        m_gather->setChecked(array.has(flag::kGather));
        const std::array lengths{array.size().width, array.size().height, array.size().depth, array.layers()};
        for (size_t index = 0; index < m_sizes.size(); ++index) {
            m_sizes[index].isFixed->setChecked(false);
            if (hasDimension(like.shape, kDimensions[index]) || index < 2)
                m_sizes[index].length->setValue(static_cast<int>(lengths[index]));
        }
        m_proportions->setText(proportionsText(array));
    }
    adoptChange();
}

void SizeForm::adoptChange()
{
    if (m_isStarting)
        return;
    const std::optional<Shape> shape = choiceOf<Shape>(m_shape);
    bool fixesSide = false;
    for (size_t index = 0; index < m_sizes.size(); ++index) {
        const SizeField& field = m_sizes[index];
        const Dimension dimension = kDimensions[index];
        const bool applies = !shape || hasDimension(*shape, dimension);
        field.isFixed->setText(toQt(capitalized(dimensionName(shape.value_or(Shape::ThreeD), dimension))));
        field.isFixed->setVisible(applies);
        field.length->setVisible(applies);
        enableUnless(field.length, field.isFixed->isChecked() ? QString() : tr("It is solved for until you fix it."));
        fixesSide = fixesSide || (applies && dimension != Dimension::Layers && field.isFixed->isChecked());
    }
    m_proportionsRow->setVisible(shape && sideCount(*shape) > 1);
    enableUnless(m_proportions, fixesSide ? tr("Proportions apply while no side is fixed.") : QString());
    const bool isArray = !shape || !isInLinearMemory(*shape);
    m_mips->setVisible(isArray);
    m_surface->setVisible(isArray);
    m_gather->setVisible(shape == Shape::TwoD);
    enableUnless(m_surface, legalFormats()[m_format->currentIndex()].isBlockCompressed()
                                ? tr("Kernels cannot write this format through a surface.")
                                : QString());
    Q_EMIT changed();
}

SizeQuestion SizeForm::questionFor(Shape shape) const
{
    SizeQuestion question{.shape = shape, .format = legalFormats()[m_format->currentIndex()]};
    if (!m_mips->isHidden())
        question.mipLevels = m_mips->currentData().toUInt();
    for (const auto& [box, bit] : {std::pair(m_surface, flag::kSurface), std::pair(m_gather, flag::kGather)})
        question.flags |= !box->isHidden() && box->isEnabled() && box->isChecked() ? bit : 0;
    for (size_t index = 0; index < m_sizes.size(); ++index) {
        if (m_sizes[index].isFixed->isChecked())
            question.fixed[index] = static_cast<size_t>(m_sizes[index].length->value());
    }
    return question;
}

Result<std::vector<SizeQuestion>> SizeForm::questions() const
{
    std::vector<SizeQuestion> all;
    for (const Shape shape : kShapes) {
        if (choiceOf<Shape>(m_shape).value_or(shape) == shape)
            all.push_back(questionFor(shape));
    }
    const QString proportions = m_proportions->text().trimmed();
    if (!m_proportionsRow->isHidden() && m_proportions->isEnabled() && !proportions.isEmpty())
        all.front().proportions = TB_TRY(parseProportions(proportions.toStdString()));
    return all;
}

} // namespace tb::ui
