#include "sim/formats/picture/png.h"

#include "sim/base/error.h"
#include "sim/formats/picture/exif.h"

#include <png.h>

static void give_up(png_structp png, const char *reason) {
    as_fail(png_get_error_ptr(png), AS_BAD_INPUT, "the PNG is damaged or cut short: %s", reason);
    png_longjmp(png, 1);
}

// libpng's warnings are about colour profiles and the like, which are not used.
static void ignore_warning(png_structp png, const char *warning) {
    (void)png;
    (void)warning;
}

static void read_pixels(png_structp png, png_infop info, const Canvas *canvas) {
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    png_read_update_info(png, info);
    const int width = (int)png_get_image_width(png, info);
    const int height = (int)png_get_image_height(png, info);
    const bool is_interlaced = png_get_interlace_type(png, info) != PNG_INTERLACE_NONE;
    Pixel row[MAX_PICTURE_SIDE];
    for (int pass = 0; pass < (is_interlaced ? PNG_INTERLACE_ADAM7_PASSES : 1); pass++) {
        const int columns = is_interlaced ? PNG_PASS_COLS(width, pass) : width;
        const int spacing = is_interlaced ? PNG_PASS_COL_OFFSET(pass) : 1;
        for (int y = PNG_PASS_START_ROW(pass); columns > 0 && y < height;
             y += is_interlaced ? PNG_PASS_ROW_OFFSET(pass) : 1) {
            png_read_row(png, (png_bytep)row, NULL);
            canvas_put(canvas, (size_t)y, (size_t)PNG_PASS_START_COL(pass), (size_t)spacing, row,
                       (size_t)columns);
        }
    }
}

static bool decode(png_structp png, png_infop info, Canvas *canvas, AsError *error) {
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); // all metadata
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, (png_const_bytep) "eXIf", 1);
    png_read_info(png, info);
    png_uint_32 exif_size = 0;
    png_bytep exif = NULL;
    png_get_eXIf_1(png, info, &exif_size, &exif);
    if (!canvas_open(canvas, png_get_image_width(png, info), png_get_image_height(png, info),
                     exif_orientation(exif, exif_size), error)) {
        return false;
    }
    read_pixels(png, info, canvas);
    return true;
}

bool png_decode(FILE *stream, Canvas *canvas, AsError *error) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, give_up, ignore_warning);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    const bool ok =
        info ? decode(png, info, canvas, error) : as_fail(error, AS_FAILED, "out of memory");
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}
