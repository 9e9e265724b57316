#include "ui/import/ImportDialog.h"

#include "import/InputSet.h"
#include "import/Remedies.h"
#include "model/DescriptorText.h"
#include "model/Validation.h"
#include "ui/import/FileOptions.h"
#include "ui/import/GridFields.h"
#include "ui/import/ImportPreviews.h"
#include "ui/state/Titles.h"
#include "ui/widgets/QtText.h"

#include <QCheckBox>
#include <QFileInfo>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QTabWidget>

namespace tb::ui {
namespace {

bool isAboutLevels(const Remedy& remedy)
{
    return remedy.setting == Setting::LevelFiles || remedy.setting == Setting::NoLevelFiles;
}

} // namespace

QString nameForInputs(const std::vector<Path>& inputs)
{
    const Path first = toPath(QFileInfo(fromPath(inputs.front())).absoluteFilePath()).lexically_normal();
    return fromPath((inputs.size() > 1 || !first.has_filename() ? first.parent_path() : first).filename());
}

ImportDialog::ImportDialog(QWidget* parent, Session& session, std::vector<Path> inputs, std::optional<Shape> shape,
                           Reading reading)
    : FormDialog(parent, tr("Import %1").arg(nameForInputs(inputs)), tr("Import")), m_session(session),
      m_device(*session.device()), m_inputs(std::move(inputs)),
      m_mirror(named(new QCheckBox(tr("Mirror X (OpenEXR, USD)")), "mirror")),
      m_scale(named(new QCheckBox(tr("Resize")), "scale")),
      m_normalize(named(new QCheckBox(tr("Normalize integers")), "normalize")),
      m_keepValues(named(new QCheckBox(tr("Keep the values")), "keepValues")), m_grid(new GridFields),
      m_previews(new ImportPreviews(session, m_device.info.id)),
      m_fileOptions(new FileOptions(m_inputs.front(), reading == AsRaw))
{
    buildForm(reading);
    if (shape)
        selectChoice(m_shape, *shape);
    watch({m_shape, m_layout, m_yaw, m_mirror, m_scale, m_width, m_height, m_format, m_normalize, m_keepValues,
           m_content, m_color, m_mips, m_pitch, m_levelFiles});
    connect(&m_previews->faces(), &FaceSlots::changed, this, &ImportDialog::refresh);
    connect(m_previews, &ImportPreviews::foundDamage, this, &ImportDialog::showProblem);
    connect(m_grid, &GridFields::changed, this, &ImportDialog::refresh);
    connect(m_fileOptions, &FileOptions::changed, this, &ImportDialog::refresh);
    if (m_inputs.size() > 1) {
        connect(addOtherButton("openSeparately", tr("Open Each on Its Own")), &QPushButton::clicked, this, [this] {
            for (const Path& input : m_inputs)
                m_session.open(nameForInputs({input}), requestToOpen({input}));
            reject();
        });
    }
    m_remedyButton = addOtherButton("takeRemedy", {});
    m_remedyButton->hide();
    connect(m_remedyButton, &QPushButton::clicked, this, &ImportDialog::takeRemedy);
    showProblem(tr("Reading the headers…"));
    ImportDialog::refresh();
}

void ImportDialog::buildForm(Reading reading)
{
    for (QComboBox* box : {m_shape, m_layout, m_format, m_content, m_color, m_mips, m_levelFiles})
        box->addItem(tr("As detected"));
    for (const Shape shape : kShapes)
        addChoice(m_shape, shapeTitle(shape), shape);
    for (const CubeLayout layout : kCubeLayouts)
        addChoice(m_layout, layoutTitle(layout), layout);
    for (size_t index = 0; index < legalFormats().size(); ++index)
        addChoice(m_format, toQt(legalFormats()[index].name()), index);
    m_format->setMaxVisibleItems(20);
    addChoice(m_color, tr("sRGB"), ColorSpace::Srgb);
    addChoice(m_color, tr("Linear"), ColorSpace::Linear);
    for (size_t index = 0; index < kContentNames.size(); ++index)
        addChoice(m_content, contentTitle(static_cast<Content>(index)), index);
    addChoice(m_mips, tr("Not mipmapped"), false);
    addChoice(m_mips, tr("Full chain"), true);
    addChoice(m_levelFiles, tr("Mip levels"), true);
    addChoice(m_levelFiles, tr("Layers of one level"), false);
    m_shape->setMinimumWidth(fontMetrics().horizontalAdvance('m') * 19);
    m_yaw->setRange(-360, 360);
    m_yaw->setDecimals(1);
    m_yaw->setSingleStep(15);
    m_yaw->setSuffix(QStringLiteral("°"));
    m_normalize->setToolTip(tr("When the format changes, an integer type's maximum stands for 1"));

    m_keepValues->setToolTip(tr("Take the values as plain numbers: convert no curve, alpha or scale"));

    auto* arrayTab = new QWidget;
    m_rows = new QFormLayout(arrayTab);
    auto* tabs = named(new QTabWidget, "importTabs");
    tabs->addTab(arrayTab, tr("&Array"));
    tabs->addTab(m_fileOptions, tr("Fil&e"));
    tabs->setCurrentIndex(reading == AsRaw ? 1 : 0);
    body()->addWidget(tabs);
    m_rows->addRow(tr("&Shape"), m_shape);
    m_rows->addRow(tr("&Grid"), m_grid);
    m_rows->addRow(tr("Files a&re"), m_levelFiles);
    m_rows->addRow(tr("&Layout"), m_layout);
    m_rows->addRow(tr("&Yaw"), m_yaw);
    m_rows->addRow(QString(), m_mirror);
    m_rows->addRow(m_scale, row({m_width, m_height}));
    m_rows->addRow(tr("&Format"), m_format);
    m_rows->addRow(QString(), row({m_normalize, m_keepValues}));
    m_rows->addRow(tr("Co&ntent"), m_content);
    m_rows->addRow(tr("C&urve"), m_color);
    m_rows->addRow(tr("&Mip levels"), m_mips);
    m_pitch->setSpecialValueText(tr("As cudaMallocPitch chooses"));
    m_pitch->setSuffix(tr(" bytes"));
    m_rows->addRow(tr("&Pitch"), m_pitch);
    for (QWidget* field : std::initializer_list<QWidget*>{m_grid, m_levelFiles, m_pitch})
        m_rows->setRowVisible(field, false);
    connect(m_shape, &QComboBox::currentIndexChanged, this,
            [this] { m_rows->setRowVisible(m_pitch, choiceOf<Shape>(m_shape) == Shape::Pitch2D); });

    body()->addWidget(m_previews);
}

Result<ImportRequest> ImportDialog::request() const
{
    ImportRequest request = requestToOpen(m_inputs);
    TB_TRY(m_fileOptions->applyTo(request));
    request.shape = choiceOf<Shape>(m_shape);
    const bool mayBeCube = !request.shape || isCube(*request.shape);
    if (mayBeCube)
        request.layout = choiceOf<CubeLayout>(m_layout);
    const FaceSlots& faces = m_previews->faces();
    if (mayBeCube && !isProjection(request.layout) &&
        (!faces.offersFiles() || request.layout.value_or(CubeLayout::Faces) == CubeLayout::Faces))
        faces.applyTo(request);
    if (!request.layout && (!request.shape || !mayBeCube))
        request.grid = TB_TRY(m_grid->grid());
    request.levelFiles = choiceOf<bool>(m_levelFiles);
    request.yawDegrees = m_yaw->value();
    request.mirror = m_mirror->isChecked();
    if (m_scale->isChecked())
        request.size = {static_cast<size_t>(m_width->value()),
                        static_cast<size_t>((m_height->isHidden() ? m_width : m_height)->value())};
    if (const auto index = choiceOf<size_t>(m_format))
        request.format = legalFormats()[*index];
    if (request.shape == Shape::Pitch2D && m_pitch->value() > 0)
        request.pitch = m_pitch->value();
    request.normalize = m_normalize->isChecked();
    request.keepValues = m_keepValues->isChecked();
    request.content = choiceOf<Content>(m_content);
    if (const auto space = choiceOf<ColorSpace>(m_color))
        request.colorSpace = texel::Transfer{*space};
    if (const auto full = choiceOf<bool>(m_mips))
        request.mipLevels = *full ? kFullMipChain : 0;
    return request;
}

void ImportDialog::refresh()
{
    m_previews->cancel();
    FaceSlots& faces = m_previews->faces();
    faces.setMirrored(m_mirror->isChecked());
    m_inspection.run({.device = m_device.info.id}, InspectCubes{{m_inputs, request(), !faces.offersFiles()}},
                     [this](const Result<CubeInspection>& inspection) {
                         if (inspection)
                             showInspection(*inspection);
                     });
}

/// A few files that are, or were meant to be, the faces of one cube get slots that choose among files.
bool ImportDialog::showFaceSources(const CubeInspection& inspection, bool isCube)
{
    FaceSlots& faces = m_previews->faces();
    const std::vector<Path>& files = inspection.whole.files;
    const auto& plan = inspection.whole.plan;
    if (faces.offersFiles())
        return false;
    const NamedCubes named = findNamedCubes(files, 2);
    const bool areFaceFiles = plan ? plan->parts.size() == kFaces && plan->descriptor.depth == kFaces &&
                                         plan->levelFiles == 0 && files.size() >= kFaces
                                   : files.size() > 1 && named.cubes.size() <= 1 && files.size() < 2 * kFaces &&
                                         inspection.cubes.size() <= 1 && !isAboutLevels(plan.error().remedy);
    if (isCube && areFaceFiles && !faces.offersCubes()) {
        NamedCubes::Cube assigned = named.cubes.empty() ? NamedCubes::Cube{} : named.cubes.front();
        if (named.cubes.empty())
            std::copy_n(files.begin(), std::min(files.size(), kFaces), assigned.begin());
        faces.offerFiles(files, assigned, inspection.whole.placed);
        return false;
    }
    // A mistake in a field hides the cubes for a moment, and must not cost the user's choices.
    if (inspection.cubes.empty())
        return false;
    ImportRequest before;
    faces.applyTo(before);
    return faces.offerCubes(inspection.cubes) && (!before.cubes.empty() || before.faces != kFacesAsFound);
}

/// A row that the user has set stays, so that it can be set back.
void ImportDialog::showRowsFor(const ImportInspection& inspection, bool isCube)
{
    const auto& plan = inspection.plan;
    m_remedy = plan ? Remedy() : plan.error().remedy;
    if (m_remedy.setting == Setting::Entry && !m_fileOptions->offersEntries())
        m_session.engine().run({}, ListEntries{m_inputs.front()}, {}, this,
                               [this](const Result<std::vector<EntryInfo>>& entries) {
                                   if (entries && !m_fileOptions->offersEntries())
                                       m_fileOptions->offerEntries(*entries);
                               });
    const bool isAboutGrid = m_remedy.setting == Setting::SliceGrid;
    const bool isOfPictures =
        plan && (plan->grid || plan->parts.front().file.decoder.descriptor.shape() == Shape::TwoD);
    const Result<std::optional<SliceGrid>> grid = m_grid->grid();
    m_grid->showFor(plan);
    m_rows->setRowVisible(m_grid, !isCube && (isOfPictures || isAboutGrid || !grid || grid->has_value()));
    m_rows->setRowVisible(m_levelFiles, (plan && plan->levelFiles > 0) || isAboutLevels(m_remedy) ||
                                            m_levelFiles->currentIndex() > 0);
    m_remedyButton->setText(toQt(remedyLabel(m_remedy)));
    m_remedyButton->setVisible(isAboutGrid || isAboutLevels(m_remedy));

    const bool mayBeCube = isCube || !choiceOf<Shape>(m_shape);
    enableUnless(m_layout, mayBeCube ? QString() : tr("Only cubemaps have a layout."));
    enableUnless(m_yaw, plan && isProjection(plan->layout) ? QString() : tr("Only a panorama can be turned."));
    for (QSpinBox* box : {m_width, m_height})
        enableUnless(box, m_scale->isChecked() ? QString() : tr("Check Resize to scale the images."));
    m_height->setVisible(!isCube);
    m_fileOptions->showFor(plan ? &*plan : nullptr);
}

void ImportDialog::takeRemedy()
{
    if (m_remedy.setting == Setting::SliceGrid)
        m_grid->cutByNumbers();
    else
        selectChoice(m_levelFiles, m_remedy.setting == Setting::LevelFiles);
}

void ImportDialog::showInspection(const CubeInspection& inspection)
{
    const QScopedValueRollback updating(m_updating, true);
    const auto& plan = inspection.whole.plan;
    const bool hasCubes = !inspection.cubes.empty() || !findNamedCubes(inspection.whole.files).cubes.empty();
    const Shape guessed = hasCubes ? Shape::Cubemap : Shape::TwoD;
    const bool cube = isCube(plan ? plan->descriptor.shape() : choiceOf<Shape>(m_shape).value_or(guessed));
    if (showFaceSources(inspection, cube))
        return refresh();
    const bool hasSlots =
        plan ? !isProjection(plan->layout) : m_previews->faces().offersFiles() || !inspection.cubes.empty();
    m_previews->showFaces(cube && hasSlots);
    showRowsFor(inspection.whole, cube);
    if (!plan) {
        m_previews->clear();
        showProblem(toQt(plan.error().message()));
        return;
    }
    showPlan(*plan);
    m_previews->load(request().value_or(ImportRequest()), *plan);
}

void ImportDialog::showPlan(const ImportPlan& plan)
{
    const Descriptor& descriptor = plan.descriptor;
    const auto showDetected = [](QComboBox* box, const QString& detected) {
        box->setItemText(0, box->currentIndex() == 0 && !detected.isEmpty() ? tr("Detected: %1").arg(detected)
                                                                            : tr("As detected"));
    };
    showDetected(m_shape, shapeTitle(descriptor.shape()));
    showDetected(m_layout, plan.layout ? layoutTitle(*plan.layout) : QString());
    showDetected(m_format, toQt(descriptor.format.name()));
    showDetected(m_color, transferTitle(plan.tags.transfer));
    showDetected(m_content, contentTitle(plan.tags.content));
    showDetected(m_mips, descriptor.isMipmapped() ? QString::number(descriptor.mipLevels) : tr("none"));
    showDetected(m_levelFiles, toQt(counted(plan.levelFiles, "mip level")));
    if (!m_scale->isChecked()) {
        m_width->setValue(static_cast<int>(descriptor.size().width));
        m_height->setValue(static_cast<int>(descriptor.size().height));
    }
    if (const auto creatable = checkCreatable(descriptor, m_device.limits); !creatable)
        showProblem(tr("%1 A part of it can be loaded: see the File tab.").arg(toQt(creatable.error().message())));
    else if (const auto memory = m_device.memory; memory && !plan.tensor && arrayBytes(descriptor) > memory->free)
        showProblem(tr("The array needs %1, and the device has %2 free. Crop or thin it on the File tab.")
                        .arg(toQt(formatBytes(arrayBytes(descriptor))), toQt(formatBytes(memory->free))));
    else
        showFine(toQt(fmt::format("{}, {}. {}", capitalized(summary(descriptor)), formatBytes(arrayBytes(descriptor)),
                                  notesText(plan.notes))));
}

void ImportDialog::accept()
{
    const auto asked = request();
    if (!asked)
        return;
    m_inspection.cancel();
    m_previews->cancel();
    m_session.open(nameForInputs(m_inputs), *asked);
    FormDialog::accept();
}

} // namespace tb::ui
