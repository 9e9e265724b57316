// Edits of an array's layers. A "layer" is a cube in a cubemap and a slice in a volume.

#include "edits/Layers.h"

#include "base/Checked.h"
#include "base/NumberText.h"
#include "edits/EditList.h"
#include "edits/Rebuilding.h"
#include "model/DescriptorText.h"
#include "model/Geometry.h"

#include <algorithm>
#include <numeric>

namespace tb {
namespace {

/// For each layer of the result, the layer that it is taken from, or none for zeros.
using LayerOrder = std::vector<std::optional<size_t>>;

/// An array without layers becomes layered.
Descriptor withLayers(const Descriptor& descriptor, size_t layers)
{
    if (descriptor.shape() == Shape::ThreeD)
        return withSize(descriptor, {descriptor.width, descriptor.height, layers});
    Descriptor layered = descriptor;
    layered.memory = Memory::Array;
    layered.pitch = layered.offset = 0;
    layered.flags |= flag::kLayered;
    layered.depth = layers * imagesPerLayer(descriptor.shape());
    return layered;
}

Result<void> rearrangeLayers(Change& change, const LayerOrder& order)
{
    const Descriptor& before = change.descriptor();
    const bool isVolume = before.shape() == Shape::ThreeD;
    const size_t images = imagesPerLayer(before.shape());
    const Descriptor after = withLayers(before, order.size());
    change.layerMoves() = std::make_shared<LayerMoves>(LayerMoves{layerCount(before), order});
    PixelWork work(change.device(), change.progress());
    return rebuildArray(
        change, after, croppedTags(change.texture().tags, 0, 0), isVolume ? 1 : before.levelCount(), work,
        [&](Array& array, size_t level) -> Result<void> {
            for (size_t first = 0, count = 1; first < order.size(); first += std::exchange(count, 1)) {
                if (!order[first])
                    continue;
                // Layers that stay neighbours go in one copy.
                while (first + count < order.size() && order[first + count] == *order[first] + count)
                    ++count;
                TB_TRY(change.progress().advance(static_cast<double>(first), static_cast<double>(order.size())));
                TB_TRY(change.device().copy(wholeImages(change.array(), level, *order[first] * images, count * images),
                                            wholeImages(array, level, first * images, count * images),
                                            {.logged = false}));
            }
            return {};
        });
}

LayerOrder presentOrder(const Descriptor& descriptor)
{
    LayerOrder order(layerCount(descriptor));
    std::iota(order.begin(), order.end(), size_t{0});
    return order;
}

std::string whyNotSeveralLayers(const Descriptor& descriptor)
{
    return layerCount(descriptor) > 1 ? "" : "The array has only one layer.";
}

struct InsertLayers {
    size_t at = 0;
    size_t count = 1;
    std::optional<size_t> copyOf;

    static constexpr EditInfo kInfo{.step = "insert-layers",
                                    .title = "Insert Layers",
                                    .help =
                                        "Inserts layers, cubes or slices before a position: zeros, or copies of one.",
                                    .action = "insertLayers",
                                    .group = EditInfo::Group::Structure};

    EditParameters parameters()
    {
        EditParameter position = layerParameter("AT", "Position", at);
        position.control = EditParameter::Control::Position;
        return {position, countParameter("[COUNT]", "Count", count, 1, 65536),
                optionalParameter("copy=LAYER", copyOf, "Copies of", "None: zeros", EditParameter::Control::Layer)};
    }

    void suggest(const Descriptor& /*descriptor*/, const EditCursor& cursor) { at = cursor.layer + 1; }

    Result<LayerOrder> order(const Descriptor& descriptor) const
    {
        LayerOrder layers = presentOrder(descriptor);
        TB_TRY(checkLayer(descriptor, copyOf.value_or(0)));
        TB_TRY(checkLayer(descriptor, at == layers.size() ? 0 : at));
        layers.insert(layers.begin() + static_cast<std::ptrdiff_t>(at), count, copyOf);
        return layers;
    }
};

struct DeleteLayers {
    size_t first = 0;
    size_t count = 1;

    static constexpr EditInfo kInfo{.step = "delete-layers",
                                    .title = "Delete Layers",
                                    .help = "Deletes layers, cubes or slices.",
                                    .action = "deleteLayers",
                                    .group = EditInfo::Group::Structure};

    EditParameters parameters()
    {
        return {layerParameter("FIRST", "From", first), countParameter("[COUNT]", "Count", count)};
    }

    static std::string whyNot(const Descriptor& descriptor) { return whyNotSeveralLayers(descriptor); }
    void suggest(const Descriptor& /*descriptor*/, const EditCursor& cursor) { first = cursor.layer; }

    Result<LayerOrder> order(const Descriptor& descriptor) const
    {
        LayerOrder layers = presentOrder(descriptor);
        TB_TRY(checkLayer(descriptor, checkedAdd(first, std::max<size_t>(count, 1) - 1)));
        if (count >= layers.size())
            return fail(ErrorKind::BadArgument, "An array needs at least one {}.", layerNoun(descriptor.shape()));
        const auto start = layers.begin() + static_cast<std::ptrdiff_t>(first);
        layers.erase(start, start + static_cast<std::ptrdiff_t>(count));
        return layers;
    }
};

struct MoveLayer {
    size_t from = 0;
    size_t to = 0; ///< The layer's number afterwards.

    static constexpr EditInfo kInfo{.step = "move-layer",
                                    .title = "Move Layer",
                                    .help = "Moves a layer, cube or slice. Those in between move up or down by one.",
                                    .action = "moveLayer",
                                    .group = EditInfo::Group::Structure};

    EditParameters parameters() { return {layerParameter("FROM", "From", from), layerParameter("TO", "To", to)}; }

    static std::string whyNot(const Descriptor& descriptor) { return whyNotSeveralLayers(descriptor); }

    void suggest(const Descriptor& descriptor, const EditCursor& cursor)
    {
        from = cursor.layer;
        to = from == 0 ? layerCount(descriptor) - 1 : 0;
    }

    Result<LayerOrder> order(const Descriptor& descriptor) const
    {
        LayerOrder layers = presentOrder(descriptor);
        TB_TRY(checkLayer(descriptor, std::max(from, to)));
        std::erase(layers, from);
        layers.insert(layers.begin() + static_cast<std::ptrdiff_t>(to), from);
        return layers;
    }
};

Result<std::vector<size_t>> parseLayerList(std::string_view text)
{
    const std::vector<std::string> words = TB_TRY(splitNumbers(text, kOverflowedSize));
    std::vector<size_t> layers;
    layers.reserve(words.size());
    for (const std::string& word : words)
        layers.push_back(TB_TRY(parseCount(word)));
    return layers;
}

struct ReorderLayers {
    std::vector<size_t> wanted;

    static constexpr EditInfo kInfo{.step = "reorder-layers",
                                    .title = "Reorder Layers",
                                    .help = "Lists each layer, cube or slice once, by its present number.",
                                    .group = EditInfo::Group::Structure};

    EditParameters parameters() { return {parameter("A,B,C", wanted, parseLayerList, countsText)}; }

    Result<LayerOrder> order(const Descriptor& descriptor) const
    {
        LayerOrder layers(wanted.begin(), wanted.end());
        if (!std::ranges::is_permutation(layers, presentOrder(descriptor)))
            return fail(ErrorKind::BadArgument, "The order must list each {} from 0 to {} once.",
                        layerNoun(descriptor.shape()), layerCount(descriptor) - 1);
        return layers;
    }
};

/// Makes an edit of the parameters that give a new order.
template <class Ordering>
struct OrderEdit : Ordering {
    static constexpr bool kOnlyMoves = true;

    Result<EditPreview> preview(const EditSubject& subject) const
    {
        const size_t layers = TB_TRY(Ordering::order(subject.descriptor)).size();
        return EditPreview{.descriptor = withLayers(subject.descriptor, layers)};
    }

    Result<void> apply(Change& change) const
    {
        return rearrangeLayers(change, TB_TRY(Ordering::order(change.descriptor())));
    }
};

} // namespace

Result<Descriptor> withInsertedLayers(const Descriptor& descriptor, size_t at, size_t count)
{
    return withLayers(descriptor, TB_TRY(InsertLayers{at, count}.order(descriptor)).size());
}

Result<void> insertZeroLayers(Change& change, size_t at, size_t count)
{
    return rearrangeLayers(change, TB_TRY(InsertLayers{at, count}.order(change.descriptor())));
}

std::vector<EditKind> layerEdits()
{
    return {kindOf<OrderEdit<InsertLayers>>(), kindOf<OrderEdit<DeleteLayers>>(), kindOf<OrderEdit<MoveLayer>>(),
            kindOf<OrderEdit<ReorderLayers>>()};
}

} // namespace tb
