#pragma once

#include "edits/FileEdits.h"
#include "ui/edit/ArrayDialog.h"

namespace tb::ui {

enum class LoadAction : std::uint8_t { ReplaceImage, ReplaceCube, Insert, Append };

/// The rows of a dialog that say where in the array an input goes.
class LoadPlaceFields {
    Q_DECLARE_TR_FUNCTIONS(LoadPlaceFields)

public:
    /// Adds the rows, aimed at one image. The dialog owns the widgets.
    LoadPlaceFields(ArrayDialog& dialog, const Descriptor& descriptor, const Region& image, LoadAction action);

    QComboBox* actionBox() const { return m_action; }
    LoadAction action() const;
    void setAction(LoadAction action);
    void setFace(size_t face);
    bool replaces() const { return action() <= LoadAction::ReplaceCube; }

    LayerPlace place() const;
    /// Where the input begins once it has been loaded.
    PickedTexel firstTexel() const;
    /// Hides those that the action has no use for.
    void showRows();

private:
    ArrayDialog& m_dialog;
    Descriptor m_descriptor;
    QComboBox* m_action = nullptr;
    QSpinBox* m_layer = nullptr;
    QComboBox* m_face = nullptr;
    QSpinBox* m_level = nullptr;
};

} // namespace tb::ui
