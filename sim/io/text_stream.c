#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier, cert-*): for fopencookie
#include "sim/io/text_stream.h"

#include "sim/base/error.h"

#include <errno.h>
#include <stdlib.h>
#include <unicode/ucnv.h>

#define BUFFER_LENGTH 4096

typedef struct Decoder {
    FILE *stream;
    UConverter *from, *to;
    char bytes[BUFFER_LENGTH];
    const char *next, *end;     // the bytes still to decode
    UChar pivot[BUFFER_LENGTH]; // ICU converts by way of UTF-16
    UChar *pivot_next, *pivot_end;
    bool is_finished;
} Decoder;

static void refill(Decoder *decoder) {
    decoder->next = decoder->bytes;
    decoder->end = decoder->bytes + fread(decoder->bytes, 1, BUFFER_LENGTH, decoder->stream);
}

static ssize_t read_text(void *cookie, char *text, size_t size) {
    Decoder *decoder = cookie;
    char *end = text;
    while (end == text && !decoder->is_finished) {
        if (decoder->next == decoder->end) {
            refill(decoder);
        }
        if (ferror(decoder->stream)) {
            return -1;
        }
        const bool is_last = decoder->next == decoder->end;
        UErrorCode status = U_ZERO_ERROR;
        ucnv_convertEx(decoder->to, decoder->from, &end, text + size, &decoder->next, decoder->end,
                       decoder->pivot, &decoder->pivot_next, &decoder->pivot_end,
                       decoder->pivot + BUFFER_LENGTH, false, is_last, &status);
        if (U_FAILURE(status) && status != U_BUFFER_OVERFLOW_ERROR) {
            errno = EILSEQ;
            return -1;
        }
        decoder->is_finished = is_last && U_SUCCESS(status);
    }
    return end - text;
}

static int close_text(void *cookie) {
    Decoder *decoder = cookie;
    ucnv_close(decoder->from);
    ucnv_close(decoder->to);
    free(decoder);
    return 0;
}

FILE *text_stream_open(FILE *bytes, AsError *error) {
    Decoder *decoder = calloc(1, sizeof *decoder);
    if (!decoder) {
        as_fail(error, AS_FAILED, "out of memory");
        return NULL;
    }
    decoder->stream = bytes;
    decoder->pivot_next = decoder->pivot_end = decoder->pivot;
    refill(decoder);
    UErrorCode status = U_ZERO_ERROR;
    int32_t mark_length = 0;
    const char *marked = ucnv_detectUnicodeSignature(
        decoder->next, (int32_t)(decoder->end - decoder->next), &mark_length, &status);
    decoder->next += mark_length;
    decoder->from = ucnv_open(marked ? marked : "UTF-8", &status);
    decoder->to = ucnv_open("UTF-8", &status);
    const cookie_io_functions_t functions = {.read = read_text, .close = close_text};
    FILE *text = U_SUCCESS(status) ? fopencookie(decoder, "r", functions) : NULL;
    if (!text) {
        close_text(decoder);
        as_fail(error, AS_BAD_INPUT, "cannot decode the text: %s", u_errorName(status));
    }
    return text;
}
