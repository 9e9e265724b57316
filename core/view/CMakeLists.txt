file(GLOB modes CONFIGURE_DEPENDS modes/*.cpp)
texelbench_module(view
    SOURCES Annotations.cpp AutoRange.cpp Camera.cpp FlowArrows.cpp Composition.cpp Curve.cpp Drawing.cpp FetchMarks.cpp FetchPlace.cpp Marks.cpp
            OverlayPainter.cpp Pairing.cpp SampledView.cpp SeamMarks.cpp Sheet.cpp ShownTexels.cpp Tones.cpp
            ViewMode.cpp ViewSettings.cpp
            ${modes}
    PUBLIC tb_measure
    PRIVATE Qt6::Gui)
# Qt's headers stay out of the other files.
texelbench_compile_apart(OverlayPainter.cpp)
