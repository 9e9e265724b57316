#include "model/Validation.h"

#include "model/DescriptorText.h"
#include "model/Layout.h"
#include "model/rules/Rules.h"
#include <algorithm>

namespace tb {
namespace {

constexpr Flags kFlagsWithoutMemory = flag::kSparse | flag::kDeferredMapping;

constexpr std::string_view kMipmappedYuvFault = "The driver accepts a mipmapped YUV array of one level, but does not "
                                                "keep its contents intact, so Texelbench does not create one.";

/// A shape that the user named turns into another one through a zero size or a stray shape flag.
void checkIntendedShape(const Descriptor& descriptor, Shape intended, rules::Findings& findings)
{
    const Flags stray = descriptor.flags & flag::kShape & ~Descriptor::of(intended, {}, 1, {}).flags;
    if (stray != 0) {
        findings.push_back(
            {{"shape-flag", fmt::format("The flag {} contradicts the shape {}.", flagsText(stray), shapeName(intended)),
              fmt::format("Drop the flag {}, or name the shape that has it.", flagsText(stray))},
             [stray](Descriptor& d) { d.flags &= ~stray; }});
    }
    if (descriptor.height == 0 &&
        (intended == Shape::TwoD || intended == Shape::TwoDLayered || intended == Shape::ThreeD)) {
        findings.push_back({{"zero-size", fmt::format("The height is 0; a {} has at least 1 row.", shapeNoun(intended)),
                             "Use a height of 1."},
                            [](Descriptor& d) { d.height = 1; }});
    }
    if (descriptor.depth == 0 && intended == Shape::ThreeD) {
        findings.push_back({{"zero-size", "The depth is 0; a 3D array has at least 1 slice.", "Use a depth of 1."},
                            [](Descriptor& d) { d.depth = 1; }});
    }
}

rules::Findings findBrokenRules(const Descriptor& descriptor, const Limits& limits)
{
    rules::Findings findings;
    rules::checkExtents(descriptor, findings);
    rules::checkFormat(descriptor, limits, findings);
    if (descriptor.memory == Memory::Array)
        rules::checkFlags(descriptor, limits, findings);
    else
        rules::checkLinearMemory(descriptor, limits, findings);
    rules::checkLimits(descriptor, limits, findings);
    return findings;
}

/// Mends one rule at a time, because a repair can mend or break others.
Descriptor nearestLegal(Descriptor descriptor, const Limits& limits)
{
    constexpr int kMostRepairs = 32;
    for (int repairs = 0; repairs < kMostRepairs; ++repairs) {
        const rules::Findings findings = findBrokenRules(descriptor, limits);
        if (findings.empty())
            break;
        findings.front().repair(descriptor);
    }
    return descriptor;
}

bool isAboutLimit(const rules::Finding& finding)
{
    return finding.problem.rule.starts_with("max-");
}

/// The same rows and images as another shape, such as layers as the slices of a 3D array.
std::optional<Descriptor> reshapedToFit(Descriptor descriptor, const Limits& limits)
{
    for (const rules::Finding& finding : findBrokenRules(descriptor, limits)) {
        if (!isAboutLimit(finding))
            finding.repair(descriptor);
    }
    const Extent all = descriptor.levelExtent(0);
    const Extent size = isOneDimensional(descriptor.shape()) ? Extent{all.width, all.depth, 1} : all;
    for (const Shape shape : {Shape::OneD, Shape::TwoD, Shape::TwoDLayered, Shape::ThreeD, Shape::Linear}) {
        const Descriptor other = Descriptor::of(shape, size, size.depth, descriptor.format,
                                                descriptor.flags & ~flag::kShape, descriptor.mipLevels);
        const auto holdsTheSame = [&] {
            return other.levelExtent(0) == size && other.levelCount() == descriptor.levelCount() &&
                   arrayBytes(other) == arrayBytes(descriptor);
        };
        if (findBrokenRules(other, limits).empty() && holdsTheSame())
            return other;
    }
    return std::nullopt;
}

/// A limit's own fix discards texels, so the last such finding also names the shape that would keep them.
std::optional<Descriptor> offerOtherShape(const Descriptor& descriptor, const Limits& limits, rules::Findings& findings)
{
    const auto last = std::find_if(findings.rbegin(), findings.rend(), isAboutLimit);
    const std::optional<Descriptor> other = last != findings.rend() ? reshapedToFit(descriptor, limits) : std::nullopt;
    if (other)
        last->problem.fix +=
            fmt::format(" Or keep every texel in a {}: {}.", shapeNoun(other->shape()), summary(*other));
    return other;
}

Notes notesOn(const Descriptor& descriptor)
{
    Notes notes;
    if (descriptor.mipLevels > descriptor.fullMipCount()) {
        notes.push_back(fmt::format("A size of {} has {}, so {} is clamped to that, as the driver does.",
                                    sizeText(descriptor), counted(descriptor.fullMipCount(), "mip level"),
                                    descriptor.mipLevels));
    }
    if (descriptor.has(kFlagsWithoutMemory)) {
        notes.push_back(fmt::format("A {} array is valid, but has no memory until cuMemMapArrayAsync maps some. "
                                    "Texelbench does not create such arrays.",
                                    flagsText(descriptor.flags & kFlagsWithoutMemory)));
    }
    if (descriptor.format.isYuv() && descriptor.mipLevels == 1)
        notes.emplace_back(kMipmappedYuvFault);
    if (descriptor.has(flag::kUndocumented))
        notes.emplace_back("The driver lets the flag bit 0x80000000 pass, but CUDA does not document it.");
    return notes;
}

} // namespace

Validation validate(const Descriptor& descriptor, const Limits& limits, std::optional<Shape> intended)
{
    rules::Findings findings;
    if (intended)
        checkIntendedShape(descriptor, *intended, findings);
    Descriptor meant = descriptor;
    for (const rules::Finding& finding : findings)
        finding.repair(meant);
    std::ranges::move(findBrokenRules(meant, limits), std::back_inserter(findings));

    Validation validation{{},
                          notesOn(meant),
                          nearestLegal(meant, limits),
                          offerOtherShape(meant, limits, findings),
                          rules::whatIsNotKnown(meant, limits)};
    for (rules::Finding& finding : findings)
        validation.problems.push_back(std::move(finding.problem));
    return validation;
}

std::string notKnownText(const Validation& validation)
{
    return validation.notKnown.empty() ? "" : fmt::format("It is not known {}.", join(validation.notKnown, ", nor "));
}

Result<void> checkCreatable(const Descriptor& descriptor, const Limits& limits)
{
    std::vector<Problem> problems;
    rules::Findings findings = findBrokenRules(descriptor, limits);
    offerOtherShape(descriptor, limits, findings);
    for (rules::Finding& finding : findings)
        problems.push_back(std::move(finding.problem));
    if (const Flags refused = descriptor.flags & (kFlagsWithoutMemory | flag::kUndocumented))
        problems.push_back({{},
                            "Texelbench creates only arrays that own their memory.",
                            fmt::format("Drop the flag {}.", flagsText(refused))});
    if (descriptor.format.isYuv() && descriptor.mipLevels == 1)
        problems.push_back({{}, std::string(kMipmappedYuvFault), "Drop the mip level."});
    return refuseProblems(problems);
}

Result<void> refuseProblems(const std::vector<Problem>& problems)
{
    std::vector<std::string> sentences;
    sentences.reserve(problems.size());
    for (const Problem& problem : problems)
        sentences.push_back(problem.message + " " + problem.fix);
    if (!sentences.empty())
        return fail(ErrorKind::IllegalDescriptor, "{}", join(sentences, " "));
    return {};
}

Descriptor withSurfaceWhereLegal(const Descriptor& descriptor, const Limits& limits)
{
    Descriptor withSurface = descriptor;
    withSurface.flags |= flag::kSurface;
    return findBrokenRules(withSurface, limits).empty() ? withSurface : descriptor;
}

} // namespace tb
