texelbench_module(io
    SOURCES ArrayDescription.cpp CubeLayout.cpp Decoder.cpp Encoder.cpp FaceNames.cpp FileAccess.cpp FileNames.cpp
            Folders.cpp InputFile.cpp OutputFile.cpp OutputSet.cpp Registry.cpp Selection.cpp Series.cpp
            SliceGrid.cpp StagingFolder.cpp StoredFormat.cpp TagsJson.cpp
            codecs/DdsReader.cpp codecs/DdsWriter.cpp codecs/Decompression.cpp codecs/GraphicsFormats.cpp
            codecs/Ktx1Reader.cpp codecs/Ktx2Reader.cpp codecs/Ktx2Writer.cpp codecs/KtxCommon.cpp
            codecs/Exif.cpp codecs/JpegReader.cpp codecs/JpegWriter.cpp codecs/Png.cpp codecs/PngChunks.cpp
            codecs/PngDeflate.cpp codecs/PngFilters.cpp codecs/PngInflate.cpp
            codecs/Embedded.cpp codecs/IccProfile.cpp codecs/QtImageReaders.cpp
            codecs/ExrAttributes.cpp codecs/ExrLayers.cpp codecs/ExrReader.cpp codecs/ExrRewrite.cpp codecs/ExrWriter.cpp
            codecs/Netpbm.cpp codecs/NpyHeader.cpp codecs/NpyReader.cpp codecs/NpyWriter.cpp
            codecs/RadianceReader.cpp codecs/RadianceWriter.cpp codecs/Raw.cpp codecs/TgaReader.cpp
            codecs/TiffFile.cpp codecs/TiffMetadata.cpp codecs/TiffPage.cpp codecs/TiffReader.cpp codecs/TiffWriter.cpp
    PUBLIC tb_sampler
    PRIVATE JPEG::JPEG OpenEXR::OpenEXR PkgConfig::Isal PkgConfig::Zstd PNG::PNG
            Qt6::Gui TIFF::TIFF ZLIB::ZLIB)
# Their loops over bytes are vectorized only at -O3.
texelbench_compile_apart(codecs/ExrWriter.cpp codecs/PngFilters.cpp codecs/RadianceReader.cpp
    OPTIONS $<$<CONFIG:Release>:-O3>)
