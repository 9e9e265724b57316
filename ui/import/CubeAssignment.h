#pragma once

#include "import/ImportRequest.h"

#include <QCoreApplication>
#include <QStringList>

namespace tb::ui {

/// What each face of one cube is taken from, and how it is turned. Faces are those of the result, so mirroring X
/// changes what each of them takes.
class CubeAssignment {
    Q_DECLARE_TR_FUNCTIONS(CubeAssignment)

public:
    /// The sources are the cube's faces as they were found, in these files. A missing face is empty.
    explicit CubeAssignment(const std::array<Path, kFaces>& found = {});
    /// The sources are any of `files`. The faces start with `assigned`, which may have gaps, as `placed` arranges it.
    CubeAssignment(std::vector<Path> files, const std::array<Path, kFaces>& assigned, const FaceChoices& placed);

    /// True where the sources are loose files, rather than faces that were found.
    bool isOfFiles() const { return m_isOfFiles; }
    QStringList sourceTitles() const;
    /// -1 for a missing face.
    int sourceOf(size_t face) const { return m_faces[face].source; }

    /// Taking another face's source swaps the two; a missing face just shares it.
    void choose(size_t face, int source);
    void chooseFile(size_t face, const Path& file);
    void turn(size_t face, texel::Orientation step);
    /// Takes each face from another as it is now.
    void rearrange(const FaceChoices& choices);
    void setMirrored(bool mirrored);

    void applyTo(ImportRequest& request, size_t cube, bool isOnlyCube) const;

private:
    struct Face {
        int source = -1;
        texel::Orientation orientation;
    };

    /// The found faces and their replacements, for a cube that is not mirrored.
    CubeChoices choicesAmongFound(size_t cube) const;

    std::vector<Path> m_sources; ///< Files that the user adds come last.
    std::array<Face, kFaces> m_faces;
    bool m_isOfFiles = false;
    bool m_isMirrored = false;
};

} // namespace tb::ui
