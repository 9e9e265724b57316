#pragma once

#include "document/Lineage.h"
#include "measure/Verify.h"

namespace tb {

/// Makes the array again on `reference` by repeating its lineage, and compares every bit with what `device` returns.
///
/// The result of a step that cannot be repeated, such as a user's kernel or the loading of a file that has changed, is
/// taken as given: it is recovered by undoing the later steps on a copy, and must still have its checksums. Where the
/// start itself cannot be repeated, a file that the array was saved to serves instead, if there is one.
Result<Verification> verifyByReplay(const Texture& texture, Device& device, const Lineage& lineage, Device& reference,
                                    Progress& progress);

} // namespace tb
