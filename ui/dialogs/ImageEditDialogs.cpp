#include "ui/dialogs/ImageEditDialogs.h"

#include "io/FaceNames.h"
#include "model/DescriptorText.h"
#include "model/TexelText.h"
#include "ui/widgets/QtText.h"
#include "workflows/import/Import.h"

#include <QCheckBox>
#include <QLineEdit>

namespace tb::ui {

FillDialog::FillDialog(QWidget* parent, Session& session, OpenArray& array)
    : FormDialog(parent, tr("Fill %1").arg(array.name()), tr("Fill")), m_session(session), m_array(array),
      m_value(named(new QLineEdit("0"), "value"))
{
    const Descriptor& descriptor = array.descriptor();
    m_part->addItem(tr("The whole array"));
    if (descriptor.depth > 1 || descriptor.levelCount() > 1) {
        const std::string image = imageName(descriptor, shownImage(descriptor, array.view()));
        m_part->addItem(tr("Mip level %1%2").arg(array.view().level).arg(toQt(image.empty() ? "" : ", " + image)));
    }
    m_value->selectAll();
    form()->addRow(tr("&Value"), m_value);
    form()->addRow(tr("&Part"), m_part);
    watch({m_value});
    FillDialog::refresh();
}

void FillDialog::refresh()
{
    const Format format = m_array.descriptor().format;
    if (const auto bits = parseTexel(format, m_value->text().toStdString()))
        showFine(tr("One value for all channels, or one for each. Stored as %1.").arg(toQt(bitsText(format, *bits))));
    else
        showProblem(toQt(bits.error().message()));
}

void FillDialog::accept()
{
    const Descriptor& descriptor = m_array.descriptor();
    const auto bits = parseTexel(descriptor.format, m_value->text().toStdString());
    if (!bits)
        return;
    std::vector<Region> regions;
    regions.reserve(descriptor.levelCount());
    for (size_t level = 0; level < descriptor.levelCount(); ++level)
        regions.push_back(wholeLevel(descriptor, level));
    if (m_part->currentIndex() > 0)
        regions = {wholeImages(descriptor, m_array.view().level, shownImage(descriptor, m_array.view()))};
    const auto fill = [regions, value = *bits, texture = m_array.texture()](Device& device,
                                                                            Progress& progress) -> Result<Notes> {
        TB_TRY(progress.check());
        for (const Region& region : regions)
            TB_TRY(device.fill({texture.array.get(), region}, {{value}}));
        return Notes{};
    };
    m_session.edit(m_array, tr("Filling %1").arg(m_array.name()), fill);
    FormDialog::accept();
}

LoadImageDialog::LoadImageDialog(QWidget* parent, Session& session, OpenArray& array, Path path)
    : FormDialog(parent, tr("Load %1").arg(fromPath(path.filename())), tr("Load")), m_session(session), m_array(array),
      m_path(std::move(path)), m_scale(named(new QCheckBox(tr("Scale the picture if its size differs")), "scale"))
{
    const Descriptor& descriptor = array.descriptor();
    const bool cube = isCube(descriptor.shape());
    const size_t images = descriptor.levelExtent(array.view().level).depth;
    m_layer->setMaximum(static_cast<int>(cube ? images / kFaces : images) - 1);
    m_layer->setValue(static_cast<int>(cube ? array.view().layer : shownImage(descriptor, array.view())));
    for (size_t face = 0; face < kFaces; ++face)
        m_face->addItem(toQt(faceLabel(face)));
    m_face->setCurrentIndex(static_cast<int>(faceFromFileName(m_path).value_or(NamedFace{array.view().face, {}}).face));
    const QString flatCaption = descriptor.shape() == Shape::ThreeD ? tr("&Slice") : tr("&Layer");
    form()->addRow(cube ? tr("&Cube") : flatCaption, m_layer);
    form()->addRow(tr("&Face"), m_face);
    form()->addRow(QString(), m_scale);
    form()->setRowVisible(m_layer, m_layer->maximum() > 0);
    form()->setRowVisible(m_face, cube);
    watch({m_layer, m_face});
    LoadImageDialog::refresh();
}

size_t LoadImageDialog::image() const
{
    return isCube(m_array.descriptor().shape()) ? m_layer->value() * kFaces + m_face->currentIndex() : m_layer->value();
}

void LoadImageDialog::refresh()
{
    const Descriptor& descriptor = m_array.descriptor();
    const Extent size = descriptor.levelExtent(m_array.view().level);
    showFine(tr("The picture is converted to %1 and replaces %2 × %3 texels of mip level %4.")
                 .arg(toQt(descriptor.format.name()))
                 .arg(size.width)
                 .arg(size.height)
                 .arg(m_array.view().level));
}

void LoadImageDialog::accept()
{
    m_session.edit(
        m_array, windowTitle(),
        std::bind_front(loadIntoImage, m_path, m_array.texture(), m_array.view().level, image(), m_scale->isChecked()));
    FormDialog::accept();
}

} // namespace tb::ui
