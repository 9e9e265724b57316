texelbench_module(io
    SOURCES ArrayDescription.cpp BufferLayout.cpp CubeLayout.cpp Decoder.cpp Encoder.cpp FaceNames.cpp FileAccess.cpp FileNames.cpp
            Folders.cpp InputFile.cpp OutputFile.cpp OutputSet.cpp Registry.cpp Selection.cpp Series.cpp
            SliceGrid.cpp StagingFolder.cpp StoredFormat.cpp TagsJson.cpp TensorDecoder.cpp TensorEncoding.cpp TensorFile.cpp
            mobile/Astc.cpp mobile/BasisLz.cpp mobile/BlockCodec.cpp mobile/Etc.cpp mobile/Etc1sCodebooks.cpp
            mobile/Etc1sSlice.cpp mobile/HuffmanTable.cpp mobile/MobileFormats.cpp mobile/Uastc.cpp codecs/AstcReader.cpp
            codecs/Apng.cpp codecs/CubeTable.cpp codecs/Flow.cpp codecs/Hdf5Reader.cpp codecs/Npz.cpp codecs/Pickle.cpp
            codecs/Safetensors.cpp codecs/TiffSeries.cpp codecs/TiffTensorReader.cpp codecs/TiffTensorWriter.cpp
            codecs/BufferViewReader.cpp codecs/TorchEntries.cpp codecs/TorchReader.cpp codecs/Video.cpp codecs/Y4mReader.cpp
            codecs/ZipReader.cpp codecs/ZipWriter.cpp
            codecs/DdsReader.cpp codecs/DdsWriter.cpp codecs/Decompression.cpp codecs/GraphicsFormats.cpp
            codecs/Ktx1Reader.cpp codecs/Ktx2Reader.cpp codecs/Ktx2Writer.cpp codecs/KtxCommon.cpp
            codecs/Exif.cpp codecs/JpegReader.cpp codecs/JpegWriter.cpp codecs/Png.cpp codecs/PngChunks.cpp
            codecs/PngDeflate.cpp codecs/PngFilters.cpp codecs/PngInflate.cpp
            codecs/Embedded.cpp codecs/IccProfile.cpp codecs/QtImageReaders.cpp
            codecs/ExrAttributes.cpp codecs/ExrLayers.cpp codecs/ExrReader.cpp codecs/ExrRewrite.cpp codecs/ExrWriter.cpp
            codecs/Netpbm.cpp codecs/NpyReader.cpp codecs/NpyWriter.cpp
            codecs/RadianceReader.cpp codecs/RadianceWriter.cpp codecs/Raw.cpp codecs/TgaReader.cpp
            codecs/TiffFile.cpp codecs/TiffMetadata.cpp codecs/TiffPage.cpp codecs/TiffReader.cpp codecs/TiffWriter.cpp
    PUBLIC tb_sampler tb_tensor
    PRIVATE astcenc::astcenc JPEG::JPEG OpenEXR::OpenEXR PkgConfig::Isal PkgConfig::Zip PkgConfig::Zstd PNG::PNG
            Qt6::Gui TIFF::TIFF ZLIB::ZLIB)
# Their loops over bytes are vectorized only at -O3.
texelbench_compile_apart(codecs/ExrWriter.cpp codecs/PngFilters.cpp codecs/RadianceReader.cpp StoredFormat.cpp
    OPTIONS $<$<CONFIG:Release>:-O3>)
