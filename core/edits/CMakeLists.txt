texelbench_module(edits
    SOURCES Clipboard.cpp MipFollowing.cpp Redefine.cpp StructureEdits.cpp TexelEdits.cpp
    PUBLIC tb_import)
