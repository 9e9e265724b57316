#include "ui/common/NewArrayDialog.h"

#include "limits/Profiles.h"
#include "model/DescriptorText.h"
#include "model/DriverVersions.h"
#include "model/Validation.h"
#include "ui/common/ProfileChoices.h"
#include "ui/state/Titles.h"
#include "ui/widgets/QtText.h"

#include <QAbstractItemView>
#include <QCheckBox>
#include <QGroupBox>
#include <QPushButton>
#include <QScopedValueRollback>

namespace tb::ui {

NewArrayDialog::NewArrayDialog(QWidget* parent, Session& session)
    : FormDialog(parent, tr("New Array"), tr("Create")), m_session(session), m_limits(session.device()->limits),
      m_fix(named(new QPushButton(tr("Use the Nearest Legal Descriptor")), "fix")),
      m_reshape(named(new QPushButton(tr("Use the Shape That Holds It All")), "reshape"))
{
    for (const Shape shape : kShapes)
        addChoice(m_shape, shapeTitle(shape), shape);
    for (const FormatRow& format : formatTable())
        m_format->addItem(
            toQt(fmt::format("{}  ({})", format.name, format.driverName)) +
            (m_limits.predates(format.since) ? tr(", needs %1").arg(toQt(driverTitle(format.since))) : QString()));
    m_format->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_format->setMaxVisibleItems(24);
    m_format->view()->setMinimumWidth(m_format->view()->sizeHintForColumn(0) + 24);
    addChoice(m_color, tr("Linear, or data"), ColorSpace::Linear);
    addChoice(m_color, tr("sRGB"), ColorSpace::Srgb);
    listProfiles(m_judge, deviceTitle(session.device()->info), session.profiles());
    m_judge->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_channels->setMaximum(4);
    m_mips->setSpecialValueText(tr("Not mipmapped"));
    m_pitch->setSpecialValueText(tr("As cudaMallocPitch chooses"));
    m_pitch->setSuffix(tr(" bytes"));
    m_height->setPrefix("× ");
    m_depth->setPrefix("× ");
    for (QSpinBox* box : {m_width, m_height, m_depth})
        box->setToolTip(box->accessibleName());
    m_width->setMaximum(std::numeric_limits<int>::max());
    m_fix->setAutoDefault(false);
    m_reshape->setAutoDefault(false);
    buildForm();
    setDescriptor(withSurfaceWhereLegal(Descriptor::of(Shape::TwoD, {512, 512, 1}, 1, {}), m_limits));

    connect(m_format, &QComboBox::currentIndexChanged, this, &NewArrayDialog::adoptFormatRow);
    connect(m_shape, &QComboBox::currentIndexChanged, this, &NewArrayDialog::adoptShape);
    watch({m_judge, m_pitch, m_shape, m_width, m_height, m_depth, m_layers, m_format, m_channels, m_mips});
    connect(m_fix, &QPushButton::clicked, this, [this] { setDescriptor(m_nearest); });
    connect(m_reshape, &QPushButton::clicked, this, [this] { setDescriptor(Descriptor(m_reshaped)); });
    connect(&session.engine(), &Engine::memoryChanged, this, &NewArrayDialog::refresh);
    session.engine().refreshMemory();
}

void NewArrayDialog::buildForm()
{
    auto* fullChain = named(new QPushButton(tr("Full Chain")), "fullChain");
    fullChain->setAutoDefault(false);
    connect(fullChain, &QPushButton::clicked, this,
            [this] { m_mips->setValue(static_cast<int>(descriptor().fullMipCount())); });
    auto* flags = new QGridLayout;
    const std::array<std::tuple<Flags, const char*, QString>, 5> offered{
        {{flag::kSurface, "surface", tr("Surface")},
         {flag::kGather, "gather", tr("Gather")},
         {flag::kVideo, "video", tr("Video")},
         {flag::kSparse, "sparse", tr("Sparse")},
         {flag::kDeferredMapping, "deferred", tr("Deferred mapping")}}};
    for (const auto& [bit, name, title] : offered) {
        const auto index = static_cast<int>(m_flags.size());
        QCheckBox* box = m_flags[bit] = named(new QCheckBox(title), name);
        flags->addWidget(box, index / 3, index % 3, 1, index == 4 ? 2 : 1);
        watch({box});
    }
    form()->addRow(tr("&Shape"), m_shape);
    form()->addRow(tr("Size"), row({m_width, m_height, m_depth}));
    form()->addRow(m_layersCaption, m_layers);
    form()->addRow(tr("&Format"), m_format);
    form()->addRow(tr("C&hannels"), m_channels);
    m_mipsRow = row({m_mips, fullChain});
    form()->addRow(tr("Mip levels"), m_mipsRow);
    form()->addRow(tr("&Pitch"), m_pitch);
    form()->addRow(tr("Flags"), flags);
    form()->addRow(tr("C&olor"), m_color);
    form()->addRow(tr("Chec&k for"), m_judge);

    m_side = new QGroupBox;
    auto* layout = new QVBoxLayout(m_side);
    m_driver->setFont(numberFont());
    m_driver->setWordWrap(false);
    m_driver->setAlignment(Qt::AlignTop);
    m_driver->setMinimumSize(m_driver->fontMetrics().horizontalAdvance('0') * 38,
                             m_driver->fontMetrics().height() * 12);
    layout->addWidget(m_driver, 1);
    layout->addWidget(m_memory);
    layout->addWidget(m_reshape);
    layout->addWidget(m_fix);
    body()->addWidget(m_side);
}

/// Most rows of the table dictate their channel count, and some their flags.
void NewArrayDialog::adoptFormatRow()
{
    if (m_updating)
        return;
    const QScopedValueRollback updating(m_updating, true);
    m_formatForArrays.reset();
    const FormatRow& chosen = formatTable()[m_format->currentIndex()];
    if (chosen.channels != 0)
        m_channels->setValue(chosen.channels);
    const Format format(chosen, m_channels->value());
    m_flags[flag::kVideo]->setChecked(format.isYuv());
    if (format.isBlockCompressed())
        m_flags[flag::kSurface]->setChecked(false);
    if (chosen.srgb)
        selectChoice(m_color, ColorSpace::Srgb);
}

/// Linear and pitched memory take an 8- or 16-bit format as integers.
void NewArrayDialog::adoptShape()
{
    if (m_updating)
        return;
    const QScopedValueRollback updating(m_updating, true);
    const Descriptor asked = descriptor();
    const Format chosen = std::exchange(m_formatForArrays, std::nullopt).value_or(asked.format);
    const Format format = asked.memory == Memory::Array ? chosen : chosen.asIntegers();
    if (format != chosen)
        m_formatForArrays = chosen;
    m_format->setCurrentIndex(static_cast<int>(&format.row() - formatTable().data()));
    m_channels->setValue(format.channels());
}

void NewArrayDialog::askOnlyFor(const Descriptor& descriptor, const QString& acceptText,
                                std::function<void(const Descriptor&)> chosen)
{
    m_chosen = std::move(chosen);
    findChild<QPushButton*>("accept")->setText(acceptText);
    form()->setRowVisible(m_color, false);
    setDescriptor(descriptor);
}

Descriptor NewArrayDialog::descriptor() const
{
    const Shape shape = choiceOf<Shape>(m_shape).value_or(Shape::TwoD);
    const auto count = [](const QSpinBox* box) { return static_cast<size_t>(box->value()); };
    Descriptor made = Descriptor::of(shape, {count(m_width), count(isCube(shape) ? m_width : m_height), count(m_depth)},
                                     count(m_layers), {formatTable()[m_format->currentIndex()], m_channels->value()}, 0,
                                     count(m_mips));
    made.flags &= flag::kShape;
    if (isInLinearMemory(shape)) {
        made.mipLevels = 0;
        made.pitch = shape == Shape::Pitch2D ? count(m_pitch) : 0;
        return made;
    }
    for (const auto& [bit, box] : m_flags)
        made.flags |= box->isChecked() ? bit : 0;
    return made;
}

void NewArrayDialog::setDescriptor(const Descriptor& descriptor)
{
    {
        const QScopedValueRollback updating(m_updating, true);
        m_formatForArrays.reset();
        const Shape shape = descriptor.shape();
        selectChoice(m_shape, shape);
        m_width->setValue(static_cast<int>(descriptor.width));
        if (!isOneDimensional(shape))
            m_height->setValue(static_cast<int>(descriptor.height));
        if (shape == Shape::ThreeD)
            m_depth->setValue(static_cast<int>(descriptor.depth));
        if (isLayered(shape))
            m_layers->setValue(static_cast<int>(descriptor.layers()));
        m_format->setCurrentIndex(static_cast<int>(&descriptor.format.row() - formatTable().data()));
        m_channels->setValue(descriptor.format.channels());
        m_mips->setValue(static_cast<int>(descriptor.mipLevels));
        m_pitch->setValue(static_cast<int>(descriptor.pitch));
        for (const auto& [bit, box] : m_flags)
            box->setChecked(descriptor.has(bit));
    }
    refresh();
}

void NewArrayDialog::refresh()
{
    const Descriptor asked = descriptor();
    const Shape shape = choiceOf<Shape>(m_shape).value_or(Shape::TwoD);
    m_height->setVisible(!isOneDimensional(shape) && !isCube(shape));
    m_depth->setVisible(shape == Shape::ThreeD);
    m_layersCaption->setText(isCube(shape) ? tr("Cubes") : tr("Layers"));
    enableUnless(m_layers, isLayered(shape) ? QString() : tr("Only layered shapes have layers."));
    form()->setRowVisible(m_pitch, shape == Shape::Pitch2D);
    form()->setRowVisible(m_mipsRow, !isInLinearMemory(shape));
    for (const auto& [bit, box] : m_flags) {
        box->setEnabled(!isInLinearMemory(shape));
        box->setToolTip(isInLinearMemory(shape) ? tr("Only arrays have flags.") : toQt(driverFlagsText(bit)));
    }
    m_side->setTitle(isInLinearMemory(shape) ? "CUDA_RESOURCE_DESC" : "CUDA_ARRAY3D_DESCRIPTOR");
    m_driver->setText(driverFieldsText(asked));

    judge(asked, shape);
}

void NewArrayDialog::judge(const Descriptor& asked, Shape shape)
{
    const Limits* profile = chosenProfile(m_judge, m_session.profiles());
    const bool isProfile = profile != nullptr;
    const Limits& judging = isProfile ? *profile : m_limits;
    const size_t bytes = allocatedBytes(asked);
    const size_t free = m_session.device()->memory.value_or(MemoryUse{m_limits.totalMemory, 0}).free;
    const size_t room = isProfile ? judging.totalMemory : free;
    const QString needs = isProfile ? tr("Needs %1 of the profile's %2") : tr("Needs %1 of %2 free");
    const bool knowsRoom = !isProfile || room > 0;
    setProblemText(m_memory,
                   knowsRoom ? needs.arg(toQt(formatBytes(bytes)), toQt(formatBytes(room)))
                             : tr("Needs %1; memory size not known").arg(toQt(formatBytes(bytes))),
                   knowsRoom && bytes > room);

    const Validation validation = validate(asked, judging, shape);
    m_nearest = validation.nearest;
    m_reshaped = validation.reshaped.value_or(asked);
    m_reshape->setVisible(validation.reshaped.has_value());
    enableUnless(m_fix, validation.isValid() ? tr("The descriptor breaks no rule.") : QString());
    const QString doubts = toQt(notKnownText(validation));
    const QString legal =
        (doubts.isEmpty() ? tr("Legal on %1") : tr("Breaks no known rule on %1")).arg(toQt(profileTitle(judging)));
    const auto sentences = [&](QStringList all) {
        all << doubts;
        all.removeAll(QString());
        return all.join(' ');
    };
    QStringList lines;
    for (const Problem& problem : validation.problems)
        lines << toQt("• " + problem.message + " " + problem.fix);
    if (!validation.isValid())
        showProblem((lines << sentences({tr("Nearest legal: %1.").arg(toQt(summary(m_nearest)))})).join('\n'));
    else if (!checkCreatable(asked, judging))
        showProblem(sentences({toQt(notesText(validation.notes))}));
    else if (isProfile && knowsRoom && bytes > room)
        showProblem(sentences({tr("%1, but the array does not fit in its memory.").arg(legal)}));
    else if (const Result<void> here = checkCreatable(asked, m_limits); !here)
        showProblem(sentences({tr("%1, but the current device refuses it.").arg(legal), toQt(here.error().cause)}));
    else if (isProfile && bytes > free)
        showProblem(sentences({(knowsRoom ? tr("%1, and it fits there.") : tr("%1.")).arg(legal),
                               tr("To create it here, the current device would need more than its %1 free.")
                                   .arg(toQt(formatBytes(free)))}));
    else if (bytes > free)
        showProblem(tr("The descriptor is legal, but the array does not fit in the device's free memory."));
    else
        showFine(
            sentences({tr("%1.").arg(legal), toQt(notesText(validation.notes)), memoryLayoutText(asked, judging)}));
}

void NewArrayDialog::accept()
{
    if (m_chosen)
        m_chosen(descriptor());
    else
        m_session.open(
            tr("Untitled %1").arg(m_session.arrays().rowCount() + 1),
            ArrayDescription{descriptor(), withTransfer(guessedTags(descriptor().format),
                                                        {choiceOf<ColorSpace>(m_color).value_or(ColorSpace::Linear)})});
    FormDialog::accept();
}

} // namespace tb::ui
