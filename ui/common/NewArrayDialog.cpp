#include "ui/common/NewArrayDialog.h"

#include "engine/jobs/DeviceJobs.h"
#include "model/DriverVersions.h"
#include "model/Validation.h"
#include "ui/common/ProfileChoices.h"
#include "ui/state/LastNewArray.h"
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
      m_fix(named(new QPushButton, "fix")),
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
    if (const std::optional<ArrayDescription> last = lastNewArray()) {
        setDescriptor(last->descriptor);
        selectChoice(m_color, last->tags.isSrgb() ? ColorSpace::Srgb : ColorSpace::Linear);
    }

    connect(m_format, &QComboBox::currentIndexChanged, this, &NewArrayDialog::adoptFormatRow);
    connect(m_shape, &QComboBox::currentIndexChanged, this, &NewArrayDialog::adoptShape);
    watch({m_judge, m_pitch, m_shape, m_width, m_height, m_depth, m_layers, m_format, m_channels, m_mips});
    connect(m_channels, &QSpinBox::valueChanged, this, [this](int channels) {
        if (formatTable()[m_format->currentIndex()].channels == 0)
            m_freeChannels = channels;
    });
    connect(m_flags[flag::kSurface], &QCheckBox::clicked, this, [this] { m_surfaceWaits = false; });
    connect(m_fix, &QPushButton::clicked, this, [this] { setDescriptor(m_verdict.fix.value_or(descriptor())); });
    connect(m_reshape, &QPushButton::clicked, this,
            [this] { setDescriptor(m_verdict.reshaped.value_or(descriptor())); });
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
    m_channels->setValue(chosen.channels != 0 ? chosen.channels : m_freeChannels);
    const Format format(chosen, m_channels->value());
    m_flags[flag::kVideo]->setChecked(format.isYuv());
    const bool wantsSurface = m_surfaceWaits || m_flags[flag::kSurface]->isChecked();
    m_surfaceWaits = wantsSurface && format.isBlockCompressed();
    m_flags[flag::kSurface]->setChecked(wantsSurface && !m_surfaceWaits);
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

void NewArrayDialog::acceptAnyLegal()
{
    m_acceptsAnyLegal = true;
    refresh();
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
        const auto put = [](QSpinBox* box, size_t count) {
            box->setValue(static_cast<int>(std::min(count, static_cast<size_t>(box->maximum()))));
        };
        put(m_width, descriptor.width);
        if (!isOneDimensional(shape))
            put(m_height, descriptor.height);
        if (shape == Shape::ThreeD)
            put(m_depth, descriptor.depth);
        if (isLayered(shape))
            put(m_layers, descriptor.layers());
        m_format->setCurrentIndex(static_cast<int>(&descriptor.format.row() - formatTable().data()));
        m_channels->setValue(descriptor.format.channels());
        if (descriptor.format.row().channels == 0)
            m_freeChannels = descriptor.format.channels();
        put(m_mips, descriptor.mipLevels);
        put(m_pitch, descriptor.pitch);
        // A descriptor that cannot have Surface does not say whether the user wants it.
        const bool wantsSurface = m_surfaceWaits || m_flags[flag::kSurface]->isChecked();
        m_surfaceWaits = wantsSurface && descriptor.format.isBlockCompressed();
        for (const auto& [bit, box] : m_flags)
            box->setChecked(bit == flag::kSurface && isInLinearMemory(shape) ? wantsSurface : descriptor.has(bit));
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

Room NewArrayDialog::roomOfDevice() const
{
    return Room::withFreeMemory(m_limits, m_session.device()->memory.value_or(MemoryUse{m_limits.totalMemory, 0}).free);
}

void NewArrayDialog::judge(const Descriptor& asked, Shape shape)
{
    const std::pair question(asked, shape);
    if (std::exchange(m_judged, question) != question)
        m_here = judgeCreation(asked, shape, roomOfDevice());
    showVerdict(asked, shape, m_here);
    m_session.engine().peek({.device = m_session.device()->info.id}, JudgeCreation{asked, shape}, this,
                            [this, question](const Result<CreationVerdict>& here) {
                                if (!here || m_judged != question)
                                    return;
                                m_here = *here;
                                showVerdict(question.first, question.second, *here);
                            });
}

void NewArrayDialog::showVerdict(const Descriptor& asked, Shape shape, const CreationVerdict& here)
{
    const Limits* profile = chosenProfile(m_judge, m_session.profiles());
    m_verdict = judgeNewArray(asked, shape, roomOfDevice(), here, profile);
    setProblemText(m_memory, m_verdict.memory, m_verdict.lacksMemory);
    m_reshape->setVisible(m_verdict.reshaped.has_value());
    m_fix->setText(m_verdict.fixText);
    const QString noFix = m_verdict.canCreate ? tr("The array can be created as it is.") : tr("No such array fits.");
    enableUnless(m_fix, m_verdict.fix ? QString() : noFix);
    if (m_verdict.canCreate ||
        (m_acceptsAnyLegal && validate(asked, profile != nullptr ? *profile : m_limits, shape).isValid()))
        showFine(m_verdict.feedback);
    else
        showProblem(m_verdict.feedback);
}

void NewArrayDialog::accept()
{
    if (m_chosen) {
        m_chosen(descriptor());
    } else {
        const ColorSpace space = choiceOf<ColorSpace>(m_color).value_or(ColorSpace::Linear);
        const ArrayDescription description{descriptor(), withTransfer(guessedTags(descriptor().format), {space})};
        setLastNewArray(description);
        m_session.open(tr("Untitled %1").arg(m_session.arrays().rowCount() + 1), description);
    }
    FormDialog::accept();
}

} // namespace tb::ui
