#include "sim/formats/picture/jpeg.h"

#include "sim/base/error.h"
#include "sim/formats/picture/exif.h"

#include <jerror.h>
#include <jpeglib.h>
#include <setjmp.h>
#include <string.h>

enum {
    EXIF_MARKER = JPEG_APP0 + 1,
    MOST_SCANS = 100, // each goes over the whole picture; encoders write about ten
    MOST_PADDING_BYTES = 16
};

typedef struct Decoder {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf way_out;
    AsError *error;
} Decoder;

static void give_up(j_common_ptr jpeg) {
    Decoder *decoder = jpeg->client_data;
    char reason[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, reason);
    const int code = jpeg->err->msg_code;
    const bool is_rare = code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED ||
                         code == JERR_CONVERSION_NOTIMPL;
    as_fail(decoder->error, AS_BAD_INPUT, "%s: %s",
            is_rare ? "this kind of JPEG cannot be read; export it as a plain one or a PNG"
                    : "the JPEG is damaged or cut short",
            reason);
    longjmp(decoder->way_out, 1);
}

// After a warning libjpeg makes up the pixels that it has lost. These lose none, and cameras
// write such files.
static void judge_warning(j_common_ptr jpeg, int level) {
    const Decoder *decoder = jpeg->client_data;
    const int code = jpeg->err->msg_code;
    const bool is_padding =
        code == JWRN_EXTRANEOUS_DATA &&
        (decoder->jpeg.input_scan_number == 0 || jpeg->err->msg_parm.i[0] <= MOST_PADDING_BYTES);
    if (level < 0 && !is_padding && code != JWRN_JFIF_MAJOR && code != JWRN_ADOBE_XFORM &&
        code != JWRN_NOT_SEQUENTIAL) {
        give_up(jpeg);
    }
}

static void limit_scans(j_common_ptr jpeg) {
    Decoder *decoder = jpeg->client_data;
    if (decoder->jpeg.input_scan_number > MOST_SCANS) {
        as_fail(decoder->error, AS_BAD_INPUT, "the JPEG is over the limit of %d scans", MOST_SCANS);
        longjmp(decoder->way_out, 1);
    }
}

static int orientation_of(const struct jpeg_decompress_struct *jpeg) {
    static const char name[] = "Exif\0";
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next) {
        if (marker->data_length > sizeof name && memcmp(marker->data, name, sizeof name) == 0) {
            return exif_orientation(marker->data + sizeof name, marker->data_length - sizeof name);
        }
    }
    return EXIF_UPRIGHT;
}

// Adobe's files hold the light that each ink lets through, and others the ink itself.
static Pixel from_inks(Pixel inks, bool is_adobe) {
    const int flip = is_adobe ? 0 : 255;
    const int light = inks.alpha ^ flip;
    return (Pixel){(uint8_t)((inks.r ^ flip) * light / 255),
                   (uint8_t)((inks.g ^ flip) * light / 255),
                   (uint8_t)((inks.b ^ flip) * light / 255), 255};
}

static void read_pixels(struct jpeg_decompress_struct *jpeg, const Canvas *canvas) {
    const bool has_inks = jpeg->out_color_space == JCS_CMYK;
    jpeg->out_color_space = has_inks ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    Pixel row[MAX_PICTURE_SIDE];
    for (size_t y = 0; y < jpeg->output_height; y++) {
        jpeg_read_scanlines(jpeg, &(JSAMPROW){(JSAMPROW)row}, 1);
        for (size_t x = 0; has_inks && x < jpeg->output_width; x++) {
            row[x] = from_inks(row[x], jpeg->saw_Adobe_marker);
        }
        canvas_put(canvas, y, 0, 1, row, jpeg->output_width);
    }
    jpeg_finish_decompress(jpeg);
}

static bool decode(Decoder *decoder, FILE *stream, Canvas *canvas) {
    if (setjmp(decoder->way_out)) {
        return false;
    }
    struct jpeg_decompress_struct *jpeg = &decoder->jpeg;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &decoder->progress;
    jpeg_stdio_src(jpeg, stream);
    jpeg_save_markers(jpeg, EXIF_MARKER, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    if (!canvas_open(canvas, jpeg->image_width, jpeg->image_height, orientation_of(jpeg),
                     decoder->error)) {
        return false;
    }
    read_pixels(jpeg, canvas);
    return true;
}

bool jpeg_decode(FILE *stream, Canvas *canvas, AsError *error) {
    Decoder decoder = {.progress.progress_monitor = limit_scans, .error = error};
    decoder.jpeg.client_data = &decoder;
    decoder.jpeg.err = jpeg_std_error(&decoder.errors);
    decoder.errors.error_exit = give_up;
    decoder.errors.emit_message = judge_warning;
    const bool ok = decode(&decoder, stream, canvas);
    jpeg_destroy_decompress(&decoder.jpeg);
    return ok;
}
