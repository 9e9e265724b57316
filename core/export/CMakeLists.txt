texelbench_module(export
    SOURCES Export.cpp ExportDestinations.cpp ExportPlan.cpp ExportValues.cpp Losses.cpp
    PUBLIC tb_import)
