#pragma once

#include "document/Change.h"
#include "model/FaceChoices.h"
#include "pixels/PixelWork.h"

// Edits of an array's layers, faces, size and mip levels. A "layer" is a cube in a cubemap and a slice in a volume.

namespace tb {

/// The descriptor of the same array with another number of layers.
Descriptor withLayers(const Descriptor& descriptor, size_t layers);
/// Inserts zeroed layers, or copies of one, before `at`. An array without layers becomes layered.
Edit insertLayersEdit(size_t at, size_t count, std::optional<size_t> copyOf = std::nullopt);
Edit deleteLayersEdit(size_t first, size_t count);
/// Afterwards the layer has the number `to`.
Edit moveLayerEdit(size_t from, size_t to);
/// `order` lists each layer once, by its present number.
Edit reorderLayersEdit(std::vector<size_t> order);

/// Gives the faces of one cube other sources and orientations, in every level.
Edit rearrangeFacesEdit(size_t cube, FaceChoices faces, std::string name);
Edit swapFacesEdit(size_t cube, size_t first, size_t second);

/// The descriptor of the same array at another size. A full mip chain stays full.
Descriptor withSize(const Descriptor& descriptor, Extent size);
/// `box` is in level 0. Its depth counts in a volume only: every layer and face gets the same rectangle.
Edit cropEdit(const Region& box);
/// Shrinks by area and enlarges linearly.
Edit resizeEdit(Extent size);
/// A flip or turn that changes the array's size, or its spacing or windows.
Result<void> turnWholeArray(Change& change, texel::Orientation orientation);

/// Builds every level but the finest. `levels` changes their number; an array without any gets a full chain.
Edit generateMipsEdit(MipFilter filter, std::optional<size_t> levels = std::nullopt, bool weighsByAlpha = true);

/// Fills the first `levelsKept` levels of a new array with fill(array, level), generates the rest, and puts it in the
/// place of the one being edited.
Result<void> rebuildArray(Change& change, const Descriptor& descriptor, const Tags& tags, size_t levelsKept,
                          PixelWork& work, const std::function<Result<void>(Array&, size_t)>& fill,
                          MipFilter filter = MipFilter::Box);

} // namespace tb
