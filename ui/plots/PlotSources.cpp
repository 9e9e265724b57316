#include "ui/plots/PlotSources.h"

#include "measure/Readout.h"
#include "model/DescriptorText.h"
#include "ui/state/Pane.h"
#include "ui/state/PaneLayout.h"
#include "ui/widgets/QtText.h"

#include <QCoreApplication>

#include <algorithm>

namespace tb::ui {
namespace {

struct PlotText {
    Q_DECLARE_TR_FUNCTIONS(Plot)
};

/// The images from one layer to the next.
size_t imagesPerStep(const Pane& pane, const PlotAxis& axis)
{
    return axis.role == role::kZ ? imagesPerLayer(pane.descriptor().shape()) : 1;
}

PlotAxis axisOfTensor(const SliceInfo& slice, size_t number)
{
    const char own = slice.slicing.axes[number];
    const QString name = toQt(slice.axisName(number));
    QString kind;
    switch (own) {
    case role::kX: kind = "x"; break;
    case role::kY: kind = "y"; break;
    case role::kZ: kind = PlotText::tr("slices"); break;
    case role::kLayer: kind = PlotText::tr("layers"); break;
    case role::kChannel: kind = PlotText::tr("channels"); break;
    case role::kFace: kind = PlotText::tr("faces"); break;
    default: kind = PlotText::tr("slider"); break;
    }
    return {own == slice.slicing.depthRole() ? role::kZ : own, number, slice.tensor.shape[number], name,
            name.compare(kind, Qt::CaseInsensitive) == 0 ? PlotText::tr("Along %1").arg(name)
                                                         : PlotText::tr("Along %1 (%2)").arg(name, kind)};
}

PlotSource sourceOf(const Pane& pane, const ReadProfile& request)
{
    const OpenArray& array = pane.array();
    PlotSource source{array.id(), array.state().writes, request, array.name(), pane.valueView().channels};
    if (array.tags().alpha != Alpha::None)
        source.opaque = typeRange(array.descriptor().format).white;
    return source;
}

/// Two panes that would read the same are one source. Others of one array are named by their level and image.
void addSource(std::vector<PlotSource>& sources, std::vector<const Pane*>& owners, const Pane& pane, PlotSource source)
{
    const auto same = std::ranges::find_if(sources, std::bind_front(&PlotSource::readsSameAs, source));
    if (same != sources.end()) {
        same->channels |= source.channels;
        return;
    }
    sources.push_back(std::move(source));
    owners.push_back(&pane);
}

void tellSourcesApart(std::vector<PlotSource>& sources, const std::vector<const Pane*>& owners)
{
    for (size_t index = 0; index < sources.size(); ++index) {
        if (std::ranges::count(sources, sources[index].array, &PlotSource::array) < 2)
            continue;
        const Descriptor& descriptor = owners[index]->descriptor();
        const Region shown = owners[index]->shownRegion();
        if (const std::string image = imageName(descriptor, shown.z); !image.empty())
            sources[index].name += ", " + toQt(image);
        if (descriptor.isMipmapped())
            sources[index].name += PlotText::tr(", mip %1").arg(shown.level);
    }
}

/// A long axis gives the part around the pin.
PlotSource sourceAlong(const Pane& pane, const PlotAxis& axis)
{
    const size_t count = std::min(axis.length, kMostProfileSamples);
    const size_t first = std::min(pinnedPlace(pane, axis) / count * count, axis.length - count);
    ReadProfile request;
    if (pane.array().slice())
        request = {ElementRun{pinnedElementAt(pane, axis, first), axis.number, count}};
    else
        request = {ProfileLine{pane.pin()->level, pinnedTexelAt(pane, axis, first).place,
                               pinnedTexelAt(pane, axis, first + count - 1).place},
                   imagesPerStep(pane, axis)};
    PlotSource source = sourceOf(pane, request);
    source.first = static_cast<double>(first);
    source.last = static_cast<double>(first + count - 1);
    return source;
}

/// "[3, :, 20, 41]", or "x 3, y 4, layer 2".
QString pinText(const Pane& pane, const PlotAxis& axis)
{
    if (!pane.array().slice())
        return toQt(placeText(pane.descriptor(), pane.pin()->level, pane.pin()->place));
    const Slicing& slicing = pane.array().slice()->slicing;
    const Index index = pinnedElementAt(pane, axis, 0);
    QStringList parts;
    for (size_t number = 0; number < index.size(); ++number) {
        const bool isChannels = slicing.axes[number] == role::kChannel && slicing.channels.size() > 1;
        parts << (number == axis.number ? ":" : isChannels ? "c" : QString::number(index[number]));
    }
    return '[' + parts.join(", ") + ']';
}

PlotGroup groupOf(const PlotSource& source, const ProfileChannels& channels)
{
    PlotGroup group{source.name, {}, {}};
    const size_t samples = channels.front().values.size();
    const LineLength span{source.last - source.first, {}};
    for (size_t sample = 0; sample < samples; ++sample)
        group.places.push_back(source.first + span.distanceOf(sample, samples));
    unsigned shown = source.channels & ((1U << channels.size()) - 1);
    // An alpha that is opaque all along would only flatten the other curves.
    if (shown > 8 && source.opaque &&
        std::ranges::all_of(channels.back().values, [&](Number alpha) { return alpha == *source.opaque; }))
        shown &= 7;
    for (size_t c = 0; c < channels.size(); ++c) {
        if (shown == 0 || (shown >> c & 1U) != 0)
            group.curves.push_back({channels.size() > 1 ? toQt(channels[c].name) : QString(), {}, channels[c].values});
    }
    return group;
}

/// Channels go by color and panes by dash, unless each pane has only one curve.
void choosePens(PlotData& data)
{
    const bool hasSeveral = data.groups.size() > 1;
    if (hasSeveral && std::ranges::all_of(data.groups, [](const PlotGroup& g) { return g.curves.size() == 1; })) {
        for (size_t index = 0; PlotGroup & group : data.groups) {
            PlotCurve& curve = group.curves.front();
            curve.pen = {plotColor(index++)};
            data.legend.emplace_back((group.name + ' ' + curve.name).trimmed(), curve.pen);
        }
        return;
    }
    QStringList names;
    for (size_t index = 0; index < data.groups.size(); ++index) {
        for (PlotCurve& curve : data.groups[index].curves) {
            const bool isNew = !names.contains(curve.name);
            if (isNew)
                names << curve.name;
            // Beside red, green and blue, a lone channel is drawn in ink.
            curve.pen = {curve.name.isEmpty() && hasSeveral ? QColor()
                                                            : channelPlotColor(curve.name, names.indexOf(curve.name)),
                         index};
            if (isNew && !curve.name.isEmpty())
                data.legend.emplace_back(curve.name, PlotPen{curve.pen.color});
        }
    }
    for (size_t index = 0; hasSeveral && index < data.groups.size(); ++index)
        data.legend.emplace_back(data.groups[index].name, PlotPen{{}, index});
}

} // namespace

bool PlotAxis::matches(const PlotAxis& other) const
{
    return role == other.role && (role != role::kSlider || number == other.number);
}

std::vector<PlotAxis> plotAxesOf(const Pane& pane)
{
    std::vector<PlotAxis> axes;
    if (const std::optional<SliceInfo>& slice = pane.array().slice()) {
        for (size_t number = 0; number < slice->tensor.shape.size(); ++number)
            axes.push_back(axisOfTensor(*slice, number));
    } else {
        const Shape shape = pane.descriptor().shape();
        const Extent size = pane.descriptor().levelExtent(pane.pin() ? pane.pin()->level : pane.view().level);
        const QString noun = toQt(layerNoun(shape));
        axes = {{role::kZ, 0, size.depth / imagesPerLayer(shape), noun, PlotText::tr("Through the %1s").arg(noun)},
                {role::kX, 0, size.width, "x", PlotText::tr("Along x")},
                {role::kY, 0, size.height, "y", PlotText::tr("Along y")}};
    }
    std::erase_if(axes, [](const PlotAxis& axis) { return axis.length < 2; });
    std::ranges::stable_sort(axes, {}, [](const PlotAxis& axis) {
        constexpr std::array kOrder{role::kZ, role::kSlider, role::kChannel, role::kX, role::kY};
        const bool showsAll = axis.role == role::kChannel && axis.length <= 4;
        return showsAll ? std::ssize(kOrder) : std::ranges::find(kOrder, axis.role) - kOrder.begin();
    });
    return axes;
}

size_t pinnedPlace(const Pane& pane, const PlotAxis& axis)
{
    const Region pin = pane.pin()->region();
    if (const std::optional<SliceInfo>& slice = pane.array().slice()) {
        const std::optional<Index>& element = pane.pinnedElement();
        if (axis.role == role::kChannel && element && axis.number < element->size() &&
            std::ranges::count(slice->slicing.channels, (*element)[axis.number]) > 0)
            return (*element)[axis.number];
        return slice->indexOf(pin.x, pin.y, pin.z)[axis.number];
    }
    return axis.role == role::kX ? pin.x : (axis.role == role::kY ? pin.y : pin.z / imagesPerStep(pane, axis));
}

Index pinnedElementAt(const Pane& pane, const PlotAxis& axis, size_t place)
{
    const Region pin = pane.pin()->region();
    Index index = pane.array().slice()->indexOf(pin.x, pin.y, pin.z);
    index[axis.number] = place;
    return index;
}

PickedTexel pinnedTexelAt(const Pane& pane, const PlotAxis& axis, size_t place)
{
    PickedTexel texel = *pane.pin();
    const auto step = static_cast<int>(imagesPerStep(pane, axis));
    int& moved = axis.role == role::kX ? texel.place.x : (axis.role == role::kY ? texel.place.y : texel.place.z);
    moved = static_cast<int>(place) * step + moved % step;
    return texel;
}

PlotPlan planLinePlot(const PaneLayout& panes)
{
    std::vector<const Pane*> lined(panes.all().begin(), panes.all().end());
    std::erase_if(lined, [](const Pane* pane) { return !pane->line(); });
    if (lined.empty())
        return {};
    const Pane& leader = panes.active()->line() ? *panes.active() : *lined.front();
    const auto lengthIn = [](const Pane& pane) { return lengthOf(pane.descriptor(), pane.tags(), *pane.line()); };
    const LineLength length = lengthIn(leader);
    // Linked panes have the same line. Others have their own, which only texels can measure where the units differ.
    const bool isShared = panes.links().position;
    const bool hasOneUnit =
        isShared || std::ranges::all_of(lined, [&](const Pane* pane) { return lengthIn(*pane).unit == length.unit; });

    PlotPlan plan;
    std::vector<const Pane*> owners;
    for (const Pane* pane : lined) {
        PlotSource source = sourceOf(*pane, {*pane->line()});
        source.last = isShared ? length.value
                               : lengthOf(pane->descriptor(), hasOneUnit ? pane->tags() : Tags(), *pane->line()).value;
        addSource(plan.sources, owners, *pane, std::move(source));
    }
    tellSourcesApart(plan.sources, owners);
    plan.xTitle = toQt((hasOneUnit ? length : lengthOf(leader.descriptor(), {}, *leader.line())).axisTitle());
    const ProfileLine line = *leader.line();
    const auto endText = [&](texel::Int3 end) {
        return line.from.z == line.to.z ? QStringLiteral("(%1, %2)").arg(end.x).arg(end.y)
                                        : QStringLiteral("(%1, %2, %3)").arg(end.x).arg(end.y).arg(end.z);
    };
    plan.summary =
        PlotText::tr("Length %1, from %2 to %3").arg(toQt(length.text()), endText(line.from), endText(line.to));
    return plan;
}

PlotPlan planPinPlot(const PaneLayout& panes, const PlotAxis& axis)
{
    const Pane& leader = *panes.active();
    PlotPlan plan{{}, axis.name, PlotText::tr("At %1").arg(pinText(leader, axis)), true};
    std::vector<const Pane*> owners;
    for (const Pane* pane : panes.all()) {
        const std::vector<PlotAxis> axes = pane->pin() ? plotAxesOf(*pane) : std::vector<PlotAxis>();
        const auto own = std::ranges::find_if(axes, std::bind_front(&PlotAxis::matches, axis));
        if (own == axes.end())
            continue;
        PlotSource source = sourceAlong(*pane, *own);
        if (axis.role == role::kChannel)
            source.channels = 15;
        if (pane == &leader && axis.length > kMostProfileSamples)
            plan.summary += PlotText::tr(", only the %L1 around the pin").arg(kMostProfileSamples);
        // A picture of another size shows the same things, at places in proportion. Layers are counted.
        const bool isVolume =
            leader.descriptor().shape() == Shape::ThreeD && pane->descriptor().shape() == Shape::ThreeD;
        if (axis.role == role::kX || axis.role == role::kY || (axis.role == role::kZ && isVolume)) {
            const double scale = static_cast<double>(axis.length) / static_cast<double>(own->length);
            source.first = (source.first + 0.5) * scale - 0.5;
            source.last = (source.last + 0.5) * scale - 0.5;
        }
        addSource(plan.sources, owners, *pane, std::move(source));
    }
    tellSourcesApart(plan.sources, owners);
    return plan;
}

PlotData composePlot(const PlotPlan& plan, const std::vector<ProfileChannels>& values)
{
    PlotData data{plan.summary, plan.xTitle, PlotText::tr("value")};
    data.hasWholePlaces = plan.hasWholePlaces;
    for (size_t index = 0; index < plan.sources.size(); ++index) {
        if (!values[index].empty())
            data.groups.push_back(groupOf(plan.sources[index], values[index]));
    }
    if (data.groups.size() == 1)
        data.title = PlotText::tr("%1. %2").arg(data.groups.front().name, plan.summary);
    choosePens(data);
    return data;
}

} // namespace tb::ui
