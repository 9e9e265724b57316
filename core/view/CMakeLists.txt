file(GLOB modes CONFIGURE_DEPENDS modes/*.cpp)
texelbench_module(view
    SOURCES Annotations.cpp AutoRange.cpp Camera.cpp FlowArrows.cpp Composition.cpp Curve.cpp Drawing.cpp
            FetchMarks.cpp FetchPlace.cpp Legend.cpp Linking.cpp Marks.cpp
            OverlayPainter.cpp Overlaying.cpp Pairing.cpp SampledView.cpp SeamMarks.cpp Sheet.cpp ShownTexels.cpp Tones.cpp
            ViewMode.cpp ViewSettings.cpp
            Figure.cpp FigureBars.cpp FigureFraming.cpp FigurePainter.cpp FigureSeries.cpp
            ${modes}
    PUBLIC tb_measure
    PRIVATE Qt6::Gui)
# Qt's headers stay out of the other files.
texelbench_compile_apart(FigurePainter.cpp OverlayPainter.cpp)
