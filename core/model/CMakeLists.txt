texelbench_module(model
    SOURCES ApiFormatNames.cpp Descriptor.cpp DescriptorText.cpp Flags.cpp Format.cpp FormatNames.cpp HostImage.cpp Layout.cpp Limits.cpp MemoryFlags.cpp
            Geometry.cpp Omissions.cpp Primaries.cpp Profile.cpp PublishedProfiles.cpp ValueRange.cpp Tags.cpp TexelText.cpp Validation.cpp
            ValueRules.cpp DriverVersions.cpp rules/ExtentRules.cpp rules/FlagRules.cpp rules/FormatRules.cpp rules/MemoryRules.cpp
            rules/NotKnown.cpp
    PUBLIC tb_base tb_texel)
texelbench_embed_text(tb_model H100Profile ${PROJECT_SOURCE_DIR}/resources/profiles/h100.json)
