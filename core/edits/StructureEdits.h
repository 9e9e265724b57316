#pragma once

// SHIM: the whole file.

#include "edits/Faces.h"
#include "edits/Size.h"

namespace tb {

inline Edit rearrangeFacesEdit(size_t cube, FaceChoices faces, const std::string& /*name*/)
{
    return MendSeamsEdit{cube, faces};
}

inline Edit resizeEdit(Extent size)
{
    return size.depth > 1 ? ResizeEdit{{size.width, size.height, size.depth}} : ResizeEdit{{size.width, size.height}};
}

} // namespace tb
