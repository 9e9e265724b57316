#pragma once

#include "io/codecs/JumpGuard.h"

#include <array>
#include <cstdio>

#include <jpeglib.h>

#include <jerror.h>

namespace tb {

/// Sends libjpeg's errors to a JumpGuard, with the warnings that mean lost pixels: libjpeg would paint those gray.
struct JpegErrors : jpeg_error_mgr {
    JumpGuard guard;
    ErrorKind kind;

    explicit JpegErrors(ErrorKind errorKind) : jpeg_error_mgr{}, kind(errorKind)
    {
        jpeg_std_error(this);
        error_exit = [](j_common_ptr codec) {
            std::array<char, JMSG_LENGTH_MAX> message{};
            codec->err->format_message(codec, message.data());
            auto& self = *static_cast<JpegErrors*>(codec->err);
            const bool unsupported = self.msg_code == JERR_BAD_PRECISION || self.msg_code == JERR_SOF_UNSUPPORTED;
            self.guard.setError({unsupported ? ErrorKind::UnsupportedFile : self.kind,
                                 fmt::format("libjpeg reports: {}.", message.data()),
                                 {}});
            self.guard.leave();
        };
        emit_message = [](j_common_ptr codec, int level) {
            const int code = codec->err->msg_code;
            if (level < 0 && (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
                codec->err->error_exit(codec);
        };
    }
};

} // namespace tb
