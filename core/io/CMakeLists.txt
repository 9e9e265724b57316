texelbench_module(io
    SOURCES CubeLayout.cpp Decoder.cpp Encoder.cpp FaceNames.cpp InputFile.cpp OutputFile.cpp Registry.cpp
            codecs/Exif.cpp codecs/ExrLayers.cpp codecs/ExrReader.cpp codecs/ExrWriter.cpp codecs/JpegReader.cpp
            codecs/NpyWriter.cpp codecs/Png.cpp codecs/RadianceReader.cpp
    PUBLIC tb_model
    PRIVATE JPEG::JPEG OpenEXR::OpenEXR PNG::PNG)
