#pragma once

#include "document/Edit.h"
#include "edits/EditParameter.h"
#include "model/Tags.h"

// An edit that has a step declares itself. The command line, the menus, the dialogs and the random tests go by that:
//
//     struct SwizzleEdit {
//         std::string letters;                               // The parameters, with their defaults.
//         EditPart part;
//
//         static constexpr EditInfo kInfo{.step = "swizzle", .title = "Swizzle", .help = "What it does."};
//         EditParameters parameters();                       // In the order of the step's usage.
//         Result<void> apply(Change&) const;
//
//         // These are optional, as are the members that document/Edit.h lists.
//         Result<EditPreview> preview(const EditSubject&) const;
//         void suggest(const Descriptor&, const EditCursor&);
//         static std::string whyNot(const Descriptor&);
//     };
//
// Its file lists kindOf<SwizzleEdit>() in a function that EditList.h names.

namespace tb {

struct Limits;
struct SliceInfo;

struct EditInfo {
    enum class Group : std::uint8_t { Texels, Structure };
    enum class Topic : std::uint8_t { General, Lighting, Material };

    const char* step;  ///< Its first word: "replace-nan".
    const char* title; ///< For the history and the menu: "Replace NaN".
    const char* help;  ///< A sentence or two.
    /// The object name of the QAction that opens a dialog of its parameters. Null where it has a dialog of its own, or
    /// none.
    const char* action = nullptr;
    Group group = Group::Texels;  ///< Puts the action in the Edit menu, or else in the Array menu.
    Topic topic = Topic::General; ///< Any other puts it in that submenu of the Array menu instead.
};

/// The array that an edit would meet. Borrows its members.
struct EditSubject {
    const Descriptor& descriptor;
    const Tags& tags;
    const Limits& limits;
    const SliceInfo* slice = nullptr; ///< Where it shows one.
};

/// What an edit would do, as far as that is known without the texels.
struct EditPreview {
    std::string remark;
    std::optional<Descriptor> descriptor; ///< Where it makes a new array. It may break the limits.
    std::vector<std::string> unused;      ///< The labels of the parameters that have no effect here.
};

/// Where the user is, for the values that a dialog starts with.
struct EditCursor {
    size_t layer = 0;
    size_t face = 0;
    std::string value; ///< The brush's.
};

/// A copy of an edit that can be changed through its parameters.
struct EditDraft {
    EditParameters parameters;
    std::function<Edit()> edit; ///< With what the parameters have read so far.
};

/// One type of edit. The functions that take an Edit need one of this type.
struct EditKind {
    EditInfo info;
    Edit defaults;
    EditDraft (*draft)(const Edit& edit);
    /// Fails where the edit would, for a reason that needs no texels.
    Result<EditPreview> (*preview)(const Edit& edit, const EditSubject& subject);
    /// The defaults, fitted to an array and the user's place in it.
    Edit (*suggest)(const Descriptor& descriptor, const EditCursor& cursor);
    /// A sentence where the edit is of no use for such an array; else empty.
    std::string (*whyNot)(const Descriptor& descriptor);
};

/// In the order of the help and the menus.
const std::vector<EditKind>& editKinds();
/// Null for an edit that has no step.
const EditKind* findEditKind(const Edit& edit);
/// An empty preview for an edit that has no step.
Result<EditPreview> previewEdit(const Edit& edit, const EditSubject& subject);

template <class Value>
EditKind kindOf()
{
    return {Value::kInfo,
            Value{},
            [](const Edit& edit) {
                const auto copy = std::make_shared<Value>(*edit.as<Value>());
                return EditDraft{copy->parameters(), [copy] { return Edit(*copy); }};
            },
            []([[maybe_unused]] const Edit& edit, [[maybe_unused]] const EditSubject& subject) -> Result<EditPreview> {
                if constexpr (requires { &Value::preview; })
                    return edit.as<Value>()->preview(subject);
                else
                    return {};
            },
            []([[maybe_unused]] const Descriptor& descriptor, [[maybe_unused]] const EditCursor& cursor) {
                Value value;
                if constexpr (requires { &Value::suggest; })
                    value.suggest(descriptor, cursor);
                return Edit(std::move(value));
            },
            []([[maybe_unused]] const Descriptor& descriptor) -> std::string {
                if constexpr (requires { &Value::whyNot; })
                    return Value::whyNot(descriptor);
                else
                    return {};
            }};
}

} // namespace tb
