#include "render/encode/video.h"

#include "sim/base/error.h"
#include "sim/io/draft.h"
#include "sim/io/output_file.h"
#include "sim/io/process.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/socket.h>
#include <unistd.h>

// ffmpeg's standard input and output as files, in which it can seek.
#define INPUT_FILE "file:/dev/fd/0"
#define OUTPUT_FILE "file:/dev/fd/1"

// Players want colour at half resolution, hence even sides, and guess its meaning unless told.
// ffmpeg 7.1 and later take that meaning from the filters, and earlier ones from the options.
static const char player_filters[] =
    "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p,"
    "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
#define FOR_PLAYERS                                                                                \
    "-vf", player_filters, "-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc",      \
        "iec61966-2-1"

// The pictures are encoded into a draft as they come. A second pass makes the file, with what is
// known only at the end.
typedef struct Format {
    const char *extension;
    int stride; // it keeps one picture in this many
    const char *drafting[32], *finishing[16];
} Format;

// A GIF's palette depends on all its pictures. Keeping them in a lossless draft until it is known
// spares ffmpeg from holding them in memory. Ordered dithering leaves still parts of the picture
// still, which keeps the file small.
static const Format formats[] = {
    {".mp4",
     1,
     {FOR_PLAYERS, "-c:v", "libx264", "-preset", "veryfast", "-crf", "18", "-f", "mp4",
      OUTPUT_FILE},
     {"-c", "copy", "-movflags", "+faststart", "-f", "mp4"}},
    {".webm",
     1,
     {FOR_PLAYERS, "-c:v", "libvpx-vp9", "-deadline", "realtime", "-cpu-used", "7", "-row-mt", "1",
      "-crf", "26", "-b:v", "0", "-f", "webm", OUTPUT_FILE},
     {"-c", "copy", "-f", "webm"}},
    {".gif",
     3,
     {"-c:v", "ffv1", "-f", "nut", OUTPUT_FILE, "-vf", "palettegen", "-c:v", "png", "-f",
      "image2pipe", "pipe:3"},
     {"-f", "png_pipe", "-i", "pipe:3", "-lavfi",
      "paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle", "-f", "gif"}},
};

struct Video {
    const char *name;
    const Format *format;
    OutputFile file;
    FILE *draft, *palette; // only a GIF uses the second
    Process ffmpeg;
    int feed; // to ffmpeg, or -1: a socket, as only that can be written without risking SIGPIPE
    AsPicture frame; // of the film's size; without pixels before the first picture
    uint64_t pictures;
};

static bool fail(const Video *video, const char *cause, AsError *error) {
    return as_fail(error, AS_FAILED, "cannot write %.600s: %s", video->file.name, cause);
}

static const Format *format_of(const char *name) {
    const char *extension = strrchr(name, '.');
    for (size_t i = 0; extension && i < sizeof formats / sizeof formats[0]; i++) {
        if (strcasecmp(extension, formats[i].extension) == 0) {
            return &formats[i];
        }
    }
    return NULL;
}

static bool blame_film(const Video *video, AsError *error) {
    return as_fail(error, error->status, "cannot write %.400s: %s", video->name, error->message);
}

static ProcessCall ffmpeg_call(void) {
    ProcessCall call = process_call("ffmpeg");
    // Without -xerror, ffmpeg reports success after some failed writes.
    PROCESS_ADD(&call, "-nostdin", "-loglevel", "error", "-xerror", "-y");
    return call;
}

static bool run_ffmpeg(Video *video, const ProcessCall *call, AsError *error) {
    return (process_start(&video->ffmpeg, call, error) && process_wait(&video->ffmpeg, error)) ||
           blame_film(video, error);
}

Video *video_open(const char *name, AsError *error) {
    const Format *format = format_of(name);
    if (!format) {
        as_fail(error, AS_BAD_INPUT,
                "cannot write %.600s: a video's name must end in .mp4, .webm or .gif", name);
        return NULL;
    }
    Video *video = malloc(sizeof *video);
    if (!video) {
        as_fail(error, AS_FAILED, "out of memory");
        return NULL;
    }
    *video = (Video){.format = format, .name = name, .feed = -1};
    ProcessCall trial = ffmpeg_call();
    PROCESS_ADD(&trial, "-version");
    if (!output_file_check(name, error) || !run_ffmpeg(video, &trial, error) ||
        !output_file_open(&video->file, name, error)) {
        video_discard(video);
        return NULL;
    }
    return video;
}

static bool start(Video *video, int width, int height, AsError *error) {
    video->frame =
        (AsPicture){calloc((size_t)width * (size_t)height, sizeof(uint32_t)), width, height};
    if (!video->frame.pixels) {
        return fail(video, strerror(errno), error);
    }
    char size[32];
    char rate[16];
    (void)snprintf(size, sizeof size, "%dx%d", width, height);
    (void)snprintf(rate, sizeof rate, "%d", AS_FRAMES_PER_SECOND / video->format->stride);
    ProcessCall call = ffmpeg_call();
    PROCESS_ADD(&call, "-f", "rawvideo", "-pixel_format", "bgr0", "-video_size", size, "-framerate",
                rate, "-i", "pipe:0");
    process_add(&call, video->format->drafting);
    video->draft = *video->file.target ? draft_open(video->file.target) : tmpfile();
    video->palette = video->draft ? tmpfile() : NULL;
    if (!video->palette) {
        return fail(video, strerror(errno), error);
    }
    call.output = fileno(video->draft);
    call.extra = fileno(video->palette);

    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return fail(video, strerror(errno), error);
    }
    video->feed = ends[0];
    call.input = ends[1];
    const bool started = process_start(&video->ffmpeg, &call, error) || blame_film(video, error);
    close(ends[1]);
    return started;
}

// Between the four pixels round a place.
static uint32_t pixel_between(AsPicture picture, double x, double y) {
    x = fmin(fmax(x - 0.5, 0), picture.width - 1);
    y = fmin(fmax(y - 0.5, 0), picture.height - 1);
    const uint32_t *upper = picture.pixels + (ptrdiff_t)y * picture.width + (int)x;
    const uint32_t *lower = y > floor(y) ? upper + picture.width : upper;
    const int right = x > floor(x);
    uint32_t pixel = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        const double across = x - floor(x), down = y - floor(y);
        const double above =
            (upper[0] >> shift & 255) * (1 - across) + (upper[right] >> shift & 255) * across;
        const double below =
            (lower[0] >> shift & 255) * (1 - across) + (lower[right] >> shift & 255) * across;
        pixel |= (uint32_t)(above + (below - above) * down + 0.5) << shift;
    }
    return pixel;
}

// Scales a picture into the middle of the frame, keeping its shape.
static void fit(AsPicture frame, AsPicture picture) {
    const double scale =
        fmax((double)picture.width / frame.width, (double)picture.height / frame.height);
    for (int row = 0; row < frame.height; row++) {
        for (int column = 0; column < frame.width; column++) {
            const double x = (column + 0.5 - frame.width / 2.0) * scale + picture.width / 2.0;
            const double y = (row + 0.5 - frame.height / 2.0) * scale + picture.height / 2.0;
            const bool is_inside = x >= 0 && x <= picture.width && y >= 0 && y <= picture.height;
            frame.pixels[row * frame.width + column] = is_inside ? pixel_between(picture, x, y) : 0;
        }
    }
}

static bool end_feed(Video *video, AsError *error) {
    close(video->feed);
    video->feed = -1;
    return process_wait(&video->ffmpeg, error) || blame_film(video, error);
}

static bool send_frame(Video *video, const char *bytes, AsError *error) {
    size_t left = (size_t)video->frame.width * (size_t)video->frame.height * sizeof(uint32_t);
    while (left > 0) {
        const ssize_t sent = send(video->feed, bytes, left, MSG_NOSIGNAL);
        if (sent >= 0) {
            bytes += sent;
            left -= (size_t)sent;
        } else if (errno != EINTR) {
            return end_feed(video, error) && fail(video, "ffmpeg stopped reading", error);
        }
    }
    return true;
}

bool video_add(Video *video, AsPicture picture, AsError *error) {
    if (!video->frame.pixels && !start(video, picture.width, picture.height, error)) {
        return false;
    }
    if (video->pictures++ % (uint64_t)video->format->stride != 0) {
        return true;
    }
    if (picture.width == video->frame.width && picture.height == video->frame.height) {
        return send_frame(video, (const char *)picture.pixels, error);
    }
    fit(video->frame, picture);
    return send_frame(video, (const char *)video->frame.pixels, error);
}

static bool make_file(Video *video, AsError *error) {
    ProcessCall call = ffmpeg_call();
    call.input = fileno(video->draft);
    call.output = fileno(video->file.stream);
    call.extra = fileno(video->palette);
    if (lseek(call.extra, 0, SEEK_SET) != 0) {
        return fail(video, strerror(errno), error);
    }
    PROCESS_ADD(&call, "-i", INPUT_FILE);
    process_add(&call, video->format->finishing);
    PROCESS_ADD(&call, OUTPUT_FILE);
    return run_ffmpeg(video, &call, error);
}

bool video_finish(Video *video, AsError *error) {
    const bool written = (video->pictures > 0 || fail(video, "no picture was drawn", error)) &&
                         end_feed(video, error) && make_file(video, error) &&
                         output_file_commit(&video->file, error);
    video_discard(video);
    return written;
}

void video_discard(Video *video) {
    if (!video) {
        return;
    }
    process_kill(&video->ffmpeg);
    if (video->feed >= 0) {
        close(video->feed);
    }
    if (video->draft) {
        (void)fclose(video->draft);
    }
    if (video->palette) {
        (void)fclose(video->palette);
    }
    output_file_discard(&video->file);
    free(video->frame.pixels);
    free(video);
}
