texelbench_module(export
    SOURCES Export.cpp ExportDestinations.cpp ExportPlan.cpp ExportValues.cpp Losses.cpp Remedies.cpp
    PUBLIC tb_import)
