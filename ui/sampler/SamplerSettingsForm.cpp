#include "sampler/FetchText.h"
#include "sampler/SamplerRules.h"
#include "ui/sampler/SamplerForm.h"
#include "ui/widgets/QtText.h"

namespace tb::ui {
namespace {

/// A field of the sampler, as the form's controls take it.
template <class Value>
auto ofSampler(Value Sampler::* member)
{
    return [member](Sampling& sampling) -> Value& { return sampling.sampler.*member; };
}

auto lodOfSampler(float Sampler::* member)
{
    return [member](ViewSettings& view) -> float& { return view.sampling.sampler.*member; };
}

} // namespace

SamplerSettingsForm::SamplerSettingsForm(Session& session) : SamplerForm(session)
{
    addCommonRows();
    auto* more = named(new QToolButton, "samplerMore");
    more->setText(tr("LOD, anisotropy and view"));
    more->setCheckable(true);
    more->setAutoRaise(true);
    more->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    more->setArrowType(Qt::RightArrow);
    connect(more, &QToolButton::toggled, this, [=, this](bool isOpen) {
        more->setArrowType(isOpen ? Qt::DownArrow : Qt::RightArrow);
        refresh();
    });
    addRow({}, more, [](const Descriptor& d, const ViewSettings&) { return d.shape() != Shape::Linear; });
    const Applies isOpen = [more](const Descriptor& d, const ViewSettings&) {
        return more->isChecked() && d.shape() != Shape::Linear;
    };
    addMipRows(isOpen);
    addViewRows(isOpen);
}

void SamplerSettingsForm::addCommonRows()
{
    const QStringList filters{tr("Point"), tr("Linear")};
    QComboBox* plane = makeChoices<size_t>("samplerPlane", tr("The plane that the texture is made over"), {},
                                           ofSampler(&Sampler::plane));
    follow([plane](const Descriptor& d, const ViewSettings& view) {
        const QStringList planes = d.format.planeCount() == 3 ? QStringList{"Y", "U", "V"} : QStringList{"Y", "UV"};
        if (plane->count() != planes.size()) {
            plane->clear();
            plane->addItems(planes);
        }
        plane->setCurrentIndex(static_cast<int>(view.sampling.sampler.plane));
    });
    addRow(tr("Plane"), plane, [](const Descriptor& d, const ViewSettings&) { return d.format.planeCount() > 1; });
    addRow(tr("Filter"), makeChoices<Filter>("samplerFilter", tr("Filter"), filters, ofSampler(&Sampler::filter)));
    addRow(tr("Mip filter"),
           makeChoices<Filter>("samplerMipFilter", tr("Filter between mip levels"), filters,
                               ofSampler(&Sampler::mipFilter)),
           [](const Descriptor& d, const ViewSettings& view) {
               return d.isMipmapped() || view.sampling.sampler.mipFilter != Filter::Point;
           });

    std::array<QComboBox*, 3> address{};
    for (size_t axis = 0; axis < address.size(); ++axis)
        address[axis] = makeChoices<AddressMode>(
            qPrintable(QStringLiteral("samplerAddress%1").arg(axis)),
            tr("Address mode along %1").arg(QChar("xyz"[axis])), {tr("Wrap"), tr("Clamp"), tr("Mirror"), tr("Border")},
            [axis](Sampling& sampling) -> AddressMode& { return sampling.sampler.address[axis]; });
    QWidget* modes = row({address[0], address[1], address[2]});
    modes->layout()->setSpacing(2);
    addRow(tr("Address"), modes);
    follow([address](const Descriptor& d, const ViewSettings&) {
        // The second axis matters to tex1D too.
        address[1]->setVisible(addressedAxes(d.shape()) > 1 || d.shape() == Shape::OneD);
        address[2]->setVisible(addressedAxes(d.shape()) > 2);
    });
    addRow(tr("Border"),
           makeText(
               "samplerBorder", tr("Border color: one number, or one for each channel"),
               [](const Descriptor&, const ViewSettings& view) {
                   return borderColorText(view.sampling.sampler.borderColor);
               },
               [](const Descriptor&, const std::string& text, ViewSettings& view) {
                   return parseBorderColor(text).map(
                       [&](const texel::Float4& color) { view.sampling.sampler.borderColor = color; });
               }),
           [](const Descriptor&, const ViewSettings& view) {
               return std::ranges::count(view.sampling.sampler.address, AddressMode::Border) > 0 ||
                      view.sampling.sampler.borderColor != texel::Float4{};
           });

    QCheckBox* seamless = makeSwitch("samplerSeamless", tr("Seamless cubemap"), "CU_TRSF_SEAMLESS_CUBEMAP",
                                     ofSampler(&Sampler::seamless));
    addRow({}, seamless, [](const Descriptor& d, const ViewSettings&) { return isCube(d.shape()); });
    addRow({},
           makeSwitch("samplerNormalized", tr("Normalized coordinates"), "CU_TRSF_NORMALIZED_COORDINATES",
                      ofSampler(&Sampler::normalizedCoordinates)),
           [](const Descriptor& d, const ViewSettings&) { return !isCube(d.shape()); });
    addRow({}, row({makeSwitch("samplerInteger", tr("Read as integer"), "CU_TRSF_READ_AS_INTEGER",
                               ofSampler(&Sampler::readAsInteger)),
                    makeSwitch("samplerSrgb", tr("Decode sRGB"), "CU_TRSF_SRGB", ofSampler(&Sampler::srgb))}));
}

void SamplerSettingsForm::addMipRows(const Applies& isOpen)
{
    const Applies hasLevels = [isOpen](const Descriptor& d, const ViewSettings& view) {
        const Sampler& sampler = view.sampling.sampler;
        return isOpen(d, view) && (d.isMipmapped() || sampler.mipBias != 0 || sampler.minLod > 0);
    };
    addRow(tr("Clamps"),
           row({makeLod("samplerMinLod", tr("Minimum LOD"), lodOfSampler(&Sampler::minLod)),
                makeLod("samplerMaxLod", tr("Maximum LOD"), lodOfSampler(&Sampler::maxLod))}),
           hasLevels);
    addRow(tr("Bias"), makeLod("samplerBias", tr("Added to the LOD"), lodOfSampler(&Sampler::mipBias)), hasLevels);
    QSpinBox* anisotropy = countBox("samplerAnisotropy", tr("Maximum anisotropy"), 1, 1);
    anisotropy->setMaximum(16);
    anisotropy->setPrefix(tr("up to "));
    anisotropy->setSuffix(":1");
    anisotropy->setSpecialValueText(tr("Off"));
    connect(anisotropy, &QSpinBox::valueChanged, this,
            [this](int ratio) { changeSampling([=](Sampling& sampling) { sampling.sampler.maxAnisotropy = ratio; }); });
    follow([anisotropy](const Descriptor&, const ViewSettings& view) {
        anisotropy->setValue(static_cast<int>(view.sampling.sampler.maxAnisotropy));
    });
    addRow(tr("Aniso."), anisotropy, isOpen);
    addRow({},
           makeSwitch("samplerTrilinear", tr("Trilinear optimization"),
                      tr("With anisotropy, blends two levels only over part of the way between them. Off is "
                         "CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION."),
                      ofSampler(&Sampler::trilinearOptimization)),
           hasLevels);
}

void SamplerSettingsForm::addViewRows(const Applies& isOpen)
{
    QComboBox* format = narrowBox("samplerViewFormat", tr("Resource view: the format that fetches take the bits for"));
    // The array that the choices are for.
    const auto listed = std::make_shared<Descriptor>();
    follow([=](const Descriptor& d, const ViewSettings& view) {
        const std::vector<Format> formats = legalViewFormats(d);
        if (std::exchange(*listed, d) != d) {
            format->clear();
            format->addItem(tr("No resource view"));
            for (const Format each : formats)
                format->addItem(tr("As %1").arg(toQt(each.name())));
        }
        const std::optional<ResourceView>& chosen = view.sampling.sampler.view;
        format->setCurrentIndex(
            chosen ? static_cast<int>(std::ranges::find(formats, chosen->format) - formats.begin()) + 1 : 0);
        enableUnless(format, formats.empty() ? tr("Only arrays of plain formats have resource views.") : QString());
    });
    connect(format, &QComboBox::currentIndexChanged, this, [=, this](int index) {
        changeSampling([&](Sampling& sampling) {
            ResourceView view = sampling.sampler.view.value_or(wholeView(*listed));
            view.format = index > 0 ? legalViewFormats(*listed)[index - 1] : view.format;
            sampling.sampler.view = index > 0 ? std::optional(view) : std::nullopt;
        });
    });
    addRow(tr("View"), format, isOpen);

    const auto makeEnd = [this](const char* name, const QString& title, size_t ResourceView::* member,
                                size_t (Descriptor::*count)() const) {
        QSpinBox* box = countBox(name, title, 0, 0);
        connect(box, &QSpinBox::valueChanged, this, [=, this](int value) {
            changeSampling([&](Sampling& sampling) {
                if (sampling.sampler.view)
                    (*sampling.sampler.view).*member = value;
            });
        });
        follow([=](const Descriptor& d, const ViewSettings& view) {
            box->setMaximum(static_cast<int>((d.*count)()) - 1);
            box->setValue(static_cast<int>(view.sampling.sampler.view.value_or(ResourceView()).*member));
        });
        return box;
    };
    const auto hasSeveral = [isOpen](size_t (Descriptor::*count)() const) {
        return [=](const Descriptor& d, const ViewSettings& view) {
            return isOpen(d, view) && view.sampling.sampler.view && (d.*count)() > 1;
        };
    };
    addRow(tr("Levels"),
           row({makeEnd("samplerFirstLevel", tr("The view's first level"), &ResourceView::firstLevel,
                        &Descriptor::levelCount),
                makeEnd("samplerLastLevel", tr("The view's last level"), &ResourceView::lastLevel,
                        &Descriptor::levelCount)}),
           hasSeveral(&Descriptor::levelCount));
    addRow(
        tr("Layers"),
        row({makeEnd("samplerFirstLayer", tr("The view's first layer"), &ResourceView::firstLayer, &Descriptor::layers),
             makeEnd("samplerLastLayer", tr("The view's last layer"), &ResourceView::lastLayer, &Descriptor::layers)}),
        hasSeveral(&Descriptor::layers));
}

} // namespace tb::ui
