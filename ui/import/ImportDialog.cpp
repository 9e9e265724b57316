#include "ui/import/ImportDialog.h"

#include "import/InputSet.h"
#include "model/DescriptorText.h"
#include "model/Validation.h"
#include "ui/import/FaceSlots.h"
#include "ui/import/FileOptions.h"
#include "ui/state/Frames.h"
#include "ui/state/Titles.h"
#include "ui/widgets/QtText.h"

#include <QCheckBox>
#include <QFileInfo>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QStackedWidget>
#include <QTabWidget>

namespace tb::ui {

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
      m_keepValues(named(new QCheckBox(tr("Keep the values")), "keepValues")), m_previews(new QStackedWidget),
      m_faces(new FaceSlots), m_fileOptions(new FileOptions(m_inputs.front(), reading == AsRaw))
{
    buildForm(reading);
    if (shape)
        selectChoice(m_shape, *shape);
    watch({m_shape, m_layout, m_yaw, m_mirror, m_scale, m_width, m_height, m_format, m_normalize, m_keepValues,
           m_content, m_color, m_mips, m_pitch});
    connect(m_faces, &FaceSlots::changed, this, &ImportDialog::refresh);
    connect(m_fileOptions, &FileOptions::changed, this, &ImportDialog::refresh);
    if (m_inputs.size() > 1) {
        connect(addOtherButton("openSeparately", tr("Open Each on Its Own")), &QPushButton::clicked, this, [this] {
            for (const Path& input : m_inputs)
                m_session.open(nameForInputs({input}), ImportRequest{{input}});
            reject();
        });
    }
    showProblem(tr("Reading the headers…"));
    ImportDialog::refresh();
}

ImportDialog::~ImportDialog()
{
    m_session.engine().cancel(m_pending);
}

void ImportDialog::buildForm(Reading reading)
{
    for (QComboBox* box : {m_shape, m_layout, m_format, m_content, m_color, m_mips})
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
    m_shape->setMinimumWidth(fontMetrics().horizontalAdvance('m') * 19);
    m_yaw->setRange(-360, 360);
    m_yaw->setDecimals(1);
    m_yaw->setSingleStep(15);
    m_yaw->setSuffix(QStringLiteral("°"));
    m_normalize->setToolTip(tr("When the format changes, an integer type's maximum stands for 1"));

    m_keepValues->setToolTip(tr("Take the values as plain numbers: convert no curve, alpha or scale"));

    auto* arrayTab = new QWidget;
    auto* rows = new QFormLayout(arrayTab);
    auto* tabs = named(new QTabWidget, "importTabs");
    tabs->addTab(arrayTab, tr("&Array"));
    tabs->addTab(m_fileOptions, tr("Fil&e"));
    tabs->setCurrentIndex(reading == AsRaw ? 1 : 0);
    body()->addWidget(tabs);
    rows->addRow(tr("&Shape"), m_shape);
    rows->addRow(tr("&Layout"), m_layout);
    rows->addRow(tr("&Yaw"), m_yaw);
    rows->addRow(QString(), m_mirror);
    rows->addRow(m_scale, row({m_width, m_height}));
    rows->addRow(tr("&Format"), m_format);
    rows->addRow(QString(), row({m_normalize, m_keepValues}));
    rows->addRow(tr("Co&ntent"), m_content);
    rows->addRow(tr("C&urve"), m_color);
    rows->addRow(tr("&Mip levels"), m_mips);
    m_pitch->setSpecialValueText(tr("As cudaMallocPitch chooses"));
    m_pitch->setSuffix(tr(" bytes"));
    rows->addRow(tr("&Pitch"), m_pitch);
    rows->setRowVisible(m_pitch, false);
    connect(m_shape, &QComboBox::currentIndexChanged, this,
            [=, this] { rows->setRowVisible(m_pitch, choiceOf<Shape>(m_shape) == Shape::Pitch2D); });

    m_picture->setAlignment(Qt::AlignCenter);
    m_picture->setFixedSize(m_faces->sizeHint());
    m_previews->addWidget(m_picture);
    m_previews->addWidget(m_faces);
    body()->addWidget(m_previews);
}

Result<ImportRequest> ImportDialog::request() const
{
    ImportRequest request{m_inputs};
    TB_TRY(m_fileOptions->applyTo(request));
    request.shape = choiceOf<Shape>(m_shape);
    const bool mayBeCube = !request.shape || isCube(*request.shape);
    if (mayBeCube)
        request.layout = choiceOf<CubeLayout>(m_layout);
    if (mayBeCube && (!m_faces->offersFiles() || request.layout.value_or(CubeLayout::Faces) == CubeLayout::Faces))
        m_faces->applyTo(request);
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
    m_session.engine().cancel(m_pending);
    m_faces->setSeams(std::nullopt);
    m_faces->setMirrored(m_mirror->isChecked());
    m_pending = m_session.engine().run({.device = m_device.info.id},
                                       InspectImport{m_inputs, request(), !m_faces->offersFiles()}, {}, this,
                                       [this, serial = ++m_serial](const Result<ImportInspection>& inspection) {
                                           if (inspection && serial == m_serial)
                                               showInspection(*inspection);
                                       });
}

/// A few files that are, or were meant to be, the faces of one cube get slots that choose among files.
void ImportDialog::showFaceSources(const ImportInspection& inspection, bool isCube)
{
    const auto& plan = inspection.plan;
    const NamedCubes named = findNamedCubes(inspection.files, 2);
    const bool areFaceFiles =
        plan ? plan->parts.size() == kFaces && plan->descriptor.depth == kFaces
             : inspection.files.size() > 1 && named.cubes.size() <= 1 && inspection.files.size() < 2 * kFaces;
    if (!isCube || !areFaceFiles || m_faces->offersFiles())
        return;
    NamedCubes::Cube assigned = named.cubes.empty() ? NamedCubes::Cube{} : named.cubes.front();
    if (named.cubes.empty())
        std::copy_n(inspection.files.begin(), std::min(inspection.files.size(), kFaces), assigned.begin());
    m_faces->offerFiles(inspection.files, assigned, inspection.placed);
}

void ImportDialog::showInspection(const ImportInspection& inspection)
{
    const QScopedValueRollback updating(m_updating, true);
    const auto& plan = inspection.plan;
    const auto chosenShape = choiceOf<Shape>(m_shape);
    const Shape guessed = findNamedCubes(inspection.files).cubes.empty() ? Shape::TwoD : Shape::Cubemap;
    const bool cube = isCube(plan ? plan->descriptor.shape() : chosenShape.value_or(guessed));
    const bool panorama = plan && plan->layout == CubeLayout::Equirect;
    showFaceSources(inspection, cube);
    m_previews->setCurrentIndex(cube && !panorama && (plan || m_faces->offersFiles()) ? 1 : 0);
    enableUnless(m_layout, cube || !chosenShape ? QString() : tr("Only cubemaps have a layout."));
    enableUnless(m_yaw, panorama ? QString() : tr("Only a panorama can be turned."));
    for (QSpinBox* box : {m_width, m_height})
        enableUnless(box, m_scale->isChecked() ? QString() : tr("Check Resize to scale the images."));
    m_height->setVisible(!cube);
    m_fileOptions->showFor(plan ? &*plan : nullptr);
    if (!plan) {
        m_faces->setPictures({});
        m_picture->setText(tr("No preview"));
        showProblem(toQt(plan.error().message()));
        return;
    }

    const Descriptor& descriptor = plan->descriptor;
    const auto showDetected = [](QComboBox* box, const QString& detected) {
        box->setItemText(0, box->currentIndex() == 0 && !detected.isEmpty() ? tr("Detected: %1").arg(detected)
                                                                            : tr("As detected"));
    };
    showDetected(m_shape, shapeTitle(descriptor.shape()));
    showDetected(m_layout, plan->layout ? layoutTitle(*plan->layout) : QString());
    showDetected(m_format, toQt(descriptor.format.name()));
    showDetected(m_color, transferTitle(plan->tags.transfer));
    showDetected(m_content, contentTitle(plan->tags.content));
    showDetected(m_mips, descriptor.isMipmapped() ? QString::number(descriptor.mipLevels) : tr("none"));
    if (!m_scale->isChecked()) {
        m_width->setValue(static_cast<int>(descriptor.size().width));
        m_height->setValue(static_cast<int>(descriptor.size().height));
    }
    if (const auto creatable = checkCreatable(descriptor, m_device.limits); !creatable)
        showProblem(tr("%1 A part of it can be loaded: see the File tab.").arg(toQt(creatable.error().message())));
    else if (const auto memory = m_device.memory; memory && arrayBytes(descriptor) > memory->free)
        showProblem(tr("The array needs %1, and the device has %2 free. Crop or thin it on the File tab.")
                        .arg(toQt(formatBytes(arrayBytes(descriptor))), toQt(formatBytes(memory->free))));
    else
        showFine(toQt(fmt::format("{}, {}. {}", capitalized(summary(descriptor)), formatBytes(arrayBytes(descriptor)),
                                  notesText(plan->notes))));
    loadPictures(*plan);
}

void ImportDialog::loadPictures(const ImportPlan& plan)
{
    const bool asFaces = m_previews->currentWidget() == m_faces;
    const double ratio = devicePixelRatioF();
    const Viewport whole{qRound(m_picture->width() * ratio), qRound(m_picture->height() * ratio), ratio, 0,
                         canvasColor().rgb()};
    if (m_picture->pixmap().isNull())
        m_picture->setText(tr("Loading the preview…"));
    const PreviewImport asked{request().value_or(ImportRequest()), plan, asFaces, asFaces ? Viewport{256, 256} : whole};
    m_pending =
        m_session.engine().run({.device = m_device.info.id}, asked, {}, this,
                               [=, this, serial = m_serial](const Result<ImportPreview>& preview) {
                                   if (serial != m_serial)
                                       return;
                                   if (!preview && preview.error().kind == ErrorKind::DamagedFile) {
                                       showProblem(toQt(preview.error().message()));
                                   } else if (!preview) {
                                       m_picture->setText(tr("No preview. %1").arg(toQt(preview.error().message())));
                                   } else if (asFaces) {
                                       std::vector<QImage> pictures;
                                       for (const Frame& frame : preview->frames)
                                           pictures.push_back(toImage(frame).copy());
                                       m_faces->setPictures(pictures);
                                       m_faces->setSeams(preview->seams);
                                   } else {
                                       QImage picture = toImage(preview->frames.front()).copy();
                                       picture.setDevicePixelRatio(ratio);
                                       m_picture->setPixmap(QPixmap::fromImage(picture));
                                   }
                               });
}

void ImportDialog::accept()
{
    const auto asked = request();
    if (!asked)
        return;
    m_session.engine().cancel(m_pending);
    m_session.open(nameForInputs(m_inputs), *asked);
    FormDialog::accept();
}

} // namespace tb::ui
