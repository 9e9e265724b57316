#include "ui/import/CubeAssignment.h"

#include "io/FileNames.h"
#include "model/DescriptorText.h"
#include "ui/widgets/QtText.h"

#include <algorithm>

namespace tb::ui {

CubeAssignment::CubeAssignment(const std::array<Path, kFaces>& found) : m_sources(found.begin(), found.end())
{
    const bool isKnown = found != std::array<Path, kFaces>{};
    for (size_t face = 0; face < kFaces; ++face)
        m_faces[face].source = isKnown && found[face].empty() ? -1 : static_cast<int>(face);
}

CubeAssignment::CubeAssignment(std::vector<Path> files, const std::array<Path, kFaces>& assigned,
                               const FaceChoices& placed)
    : m_sources(std::move(files)), m_isOfFiles(true)
{
    for (size_t face = 0; face < kFaces; ++face) {
        const auto found = std::ranges::find(m_sources, assigned[placed[face].source]);
        m_faces[face] = {found == m_sources.end() ? -1 : static_cast<int>(found - m_sources.begin()),
                         placed[face].orientation};
    }
}

QStringList CubeAssignment::sourceTitles() const
{
    const FileNames names(m_sources);
    QStringList titles;
    for (size_t source = 0; source < m_sources.size(); ++source) {
        const Path& file = m_sources[source];
        const bool isPartOfFile =
            !m_isOfFiles && source < kFaces && std::count(m_sources.begin(), m_sources.begin() + kFaces, file) > 1;
        titles << (isPartOfFile || file.empty() ? tr("From %1").arg(toQt(faceLabel(source)))
                                                : fromPath(names.of(file)));
    }
    return titles;
}

void CubeAssignment::choose(size_t face, int source)
{
    const int before = m_faces[face].source;
    for (Face& other : m_faces)
        other.source = other.source == source && before >= 0 ? before : other.source;
    m_faces[face].source = source;
}

void CubeAssignment::chooseFile(size_t face, const Path& file)
{
    m_sources.push_back(file);
    m_faces[face] = {static_cast<int>(m_sources.size()) - 1, {m_isMirrored}};
}

void CubeAssignment::turn(size_t face, texel::Orientation step)
{
    m_faces[face].orientation = m_faces[face].orientation.then(step);
}

void CubeAssignment::rearrange(const FaceChoices& choices)
{
    const std::array<Face, kFaces> before = m_faces;
    for (size_t face = 0; face < kFaces; ++face) {
        m_faces[face] = before[choices[face].source];
        turn(face, choices[face].orientation);
    }
}

void CubeAssignment::setMirrored(bool mirrored)
{
    if (std::exchange(m_isMirrored, mirrored) == mirrored)
        return;
    std::swap(m_faces[0], m_faces[1]);
    for (Face& face : m_faces)
        face.orientation = face.orientation.mirrored();
}

CubeChoices CubeAssignment::choicesAmongFound(size_t cube) const
{
    CubeChoices choices{cube};
    const auto isUnused = [&](size_t found) {
        return choices.files[found].empty() && std::ranges::count(m_faces, static_cast<int>(found), &Face::source) == 0;
    };
    for (size_t face = 0; face < kFaces; ++face) {
        const int source = m_faces[face].source;
        size_t found = source < 0 ? face : static_cast<size_t>(source);
        // An added file replaces a found face that no other takes. There is one, since six faces take at most six.
        if (found >= kFaces) {
            found = face;
            while (!isUnused(found))
                found = (found + 1) % kFaces;
            choices.files[found] = m_sources[source];
        }
        choices.faces[face] = {found, m_faces[face].orientation};
    }
    return choices;
}

void CubeAssignment::applyTo(ImportRequest& request, size_t cube, bool isOnlyCube) const
{
    CubeAssignment plain = *this;
    plain.setMirrored(false);
    if (m_isOfFiles) {
        for (size_t face = 0; face < kFaces; ++face) {
            request.faces[face] = {face, plain.m_faces[face].orientation};
            if (plain.sourceOf(face) >= 0)
                request.faceFiles[face] = m_sources[plain.sourceOf(face)];
        }
        if (request.faceFiles != std::array<Path, kFaces>{})
            request.inputs.clear();
        return;
    }
    const CubeChoices choices = plain.choicesAmongFound(cube);
    const bool hasFiles = choices.files != std::array<Path, kFaces>{};
    if (isOnlyCube && !hasFiles)
        request.faces = choices.faces;
    else if (hasFiles || choices.faces != kFacesAsFound)
        request.cubes.push_back(choices);
}

} // namespace tb::ui
