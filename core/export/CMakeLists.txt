texelbench_module(export
    SOURCES Export.cpp ExportDestinations.cpp ExportPlan.cpp ExportValues.cpp Losses.cpp TensorExport.cpp
    PUBLIC tb_import)
