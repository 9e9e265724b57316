#include "sampler/FetchText.h"
#include "ui/sampler/SamplerForm.h"
#include "ui/widgets/QtText.h"
#include "view/FetchPlace.h"

#include <QListView>

namespace tb::ui {

FetchForm::FetchForm(Session& session, QAction* zoomToFetch) : SamplerForm(session)
{
    addCallRow();
    addPlaceRow(zoomToFetch);
    addArgumentRows();
}

void FetchForm::addCallRow()
{
    QComboBox* call = makeChoices<FetchCall>("fetchCall", tr("The function that the kernel calls"),
                                             QStringList(kFetchCallNames.size()),
                                             [](Sampling& sampling) -> FetchCall& { return sampling.method.call; });
    follow([call](const Descriptor& d, const ViewSettings&) {
        // A call that CUDA has for the shape is offered even where this array cannot take it, and is then explained.
        const Shape shape = d.shape();
        const std::array exists{true, shape != Shape::Linear, shape != Shape::Linear,
                                shape == Shape::TwoD || shape == Shape::Pitch2D, !isInLinearMemory(shape)};
        for (int index = 0; index < call->count(); ++index) {
            call->setItemText(index,
                              exists[index] ? toQt(fetchFunction(shape, static_cast<FetchCall>(index))) : QString());
            qobject_cast<QListView*>(call->view())->setRowHidden(index, !exists[index]);
            call->setItemData(index, exists[index] ? QVariant() : QVariant(0), Qt::UserRole - 1);
        }
    });
    addRow(tr("Call"), call);
}

void FetchForm::addPlaceRow(QAction* zoomToFetch)
{
    QLineEdit* at = makeText(
        "fetchAt", tr("Coordinate"),
        [](const Descriptor& d, const ViewSettings& view) { return pointText(d.shape(), view.point); },
        [](const Descriptor& d, const std::string& text, ViewSettings& view) {
            return parsePoint(d.shape(), text, view.point).map([&](const FetchPoint& point) {
                view.point = point;
                chooseImageOfFetch(d, view);
            });
        });
    follow([at](const Descriptor& d, const ViewSettings& view) {
        const QString legend = toQt(pointLegend(d.shape(), view.sampling.method.call));
        at->setPlaceholderText(legend);
        at->setToolTip(tr("%1. Or click the picture.").arg(legend));
    });
    auto* zoom = new QToolButton;
    zoom->setDefaultAction(zoomToFetch);
    zoom->setAutoRaise(true);
    QWidget* place = row({at, zoom});
    place->layout()->setSpacing(2);
    addRow(tr("At"), place);
}

void FetchForm::addArgumentRows()
{
    const auto isCall = [](FetchCall call) {
        return [call](const Descriptor&, const ViewSettings& view) { return view.sampling.method.call == call; };
    };
    addRow(tr("LOD"),
           makeLod("fetchLod", tr("Level of detail"), [](ViewSettings& view) -> float& { return view.point.lod; }),
           isCall(FetchCall::Lod));
    for (const auto& [name, label, each] :
         {std::tuple("fetchDx", "dPdx", &FetchPoint::dx), {"fetchDy", "dPdy", &FetchPoint::dy}}) {
        const auto gradient = each;
        addRow(label,
               makeText(
                   name, tr("How far the coordinate moves from one pixel to the next"),
                   [gradient](const Descriptor& d, const ViewSettings& view) {
                       return gradientText(d.shape(), view.point.*gradient);
                   },
                   [gradient](const Descriptor& d, const std::string& text, ViewSettings& view) {
                       return parseGradient(d.shape(), text).map([&](texel::Float3 parsed) {
                           view.point.*gradient = parsed;
                       });
                   }),
               isCall(FetchCall::Grad));
    }
    addRow(tr("Channel"),
           makeChoices<int>("fetchComponent", tr("The channel to gather"), {"0 (x)", "1 (y)", "2 (z)", "3 (w)"},
                            [](Sampling& sampling) -> int& { return sampling.method.component; }),
           isCall(FetchCall::Gather));
    addRow(tr("Outside"),
           makeChoices<bool>("fetchBoundary", tr("The boundary mode. The third, trap, would end the CUDA context."),
                             {tr("Zero"), tr("Clamp")},
                             [](Sampling& sampling) -> bool& { return sampling.method.clampsSurface; }),
           isCall(FetchCall::Surface));
}

} // namespace tb::ui
