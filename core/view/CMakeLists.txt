texelbench_module(view
    SOURCES Camera.cpp Composition.cpp Curve.cpp Drawing.cpp FetchMarks.cpp Marks.cpp Raster.cpp SampledView.cpp
            SeamMarks.cpp Sheet.cpp Tones.cpp ViewSettings.cpp
    PUBLIC tb_measure)
