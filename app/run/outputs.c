#include "app/run/outputs.h"

#include "app/report/report.h"
#include "app/report/thickness_picture.h"
#include "app/run/output_clashes.h"
#include "render/encode/png_writer.h"
#include "sim/base/error.h"
#include "sim/export/csv_writer.h"
#include "sim/export/part_meshes.h"
#include "sim/export/particle_vtp.h"
#include "sim/export/stats_writer.h"
#include "sim/export/thickness_arrays.h"
#include "sim/io/output_file.h"
#include "sim/io/text.h"

#include <string.h>

#define MAX_FORMATS 4

typedef struct Format {
    const char *extension;
    bool (*write)(Run *run, FILE *stream, AsError *error);
    bool (*finish)(Run *run, AsError *error); // in place of `write`, for a stream
} Format;

static const struct {
    const char *flag;
    Format formats[MAX_FORMATS + 1]; // the first is for a name that asks for none
} kinds[OUTPUT_KINDS] = {
    [OUTPUT_STATS] = {"--stats", {{".json", write_stats_json, NULL}}},
    [OUTPUT_PAPER] = {"--paper", {{".png", write_paper_png, NULL}}},
    [OUTPUT_THICKNESS] = {"--thickness",
                          {{".csv", csv_write_thickness, NULL},
                           {".npy", write_thickness_npy, NULL},
                           {".vti", write_thickness_vti, NULL},
                           {".png", write_thickness_png, NULL}}},
    [OUTPUT_PART_THICKNESS] = {"--part-thickness",
                               {{".vtp", write_parts_vtp, NULL}, {".ply", write_parts_ply, NULL}}},
    [OUTPUT_PARTICLES] = {"--particles",
                          {{".csv", csv_write_particles, NULL},
                           {".vtp", write_particles_vtp, NULL},
                           {".pvd", NULL, streams_finish_series}}},
    [OUTPUT_HITS] = {"--hits", {{".csv", NULL, streams_finish_hits}}},
    [OUTPUT_SCREENSHOT] = {"--screenshot", {{".png", write_screenshot_png, NULL}}},
    [OUTPUT_VIDEO] = {"--video",
                      {{".mp4", NULL, streams_finish_video},
                       {".webm", NULL, streams_finish_video},
                       {".gif", NULL, streams_finish_video}}},
    [OUTPUT_REPORT] = {"--report", {{".html", write_report, NULL}}},
};

static const char *extension_of(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? dot : "";
}

static const Format *format_of(OutputKind kind, const char *name) {
    for (const Format *format = kinds[kind].formats; format->extension; format++) {
        if (text_same(extension_of(name), format->extension)) {
            return format;
        }
    }
    return kinds[kind].formats;
}

const char *outputs_flag(OutputKind kind) {
    return kinds[kind].flag;
}

const char *outputs_series_name(const Outputs *outputs) {
    const char *name = outputs->names[OUTPUT_PARTICLES];
    return name && format_of(OUTPUT_PARTICLES, name)->finish ? name : NULL;
}

static bool refuse_extension(OutputKind kind, const char *extension, AsError *error) {
    const Format *formats = kinds[kind].formats;
    char list[64] = "";
    for (const Format *format = formats; format->extension; format++) {
        const char *joint = format[1].extension ? ", " : " or ";
        text_append(list, sizeof list, "%s%s", format == formats ? "" : joint, format->extension);
    }
    return as_fail(error, AS_BAD_INPUT, "%s writes %s files, not %s", kinds[kind].flag, list,
                   extension);
}

// A name may end in anything that does not promise another format.
static bool check_extension(OutputKind kind, const char *name, AsError *error) {
    static const char *const known[] = {
        ".avi", ".bmp", ".csv",  ".gif", ".gz",  ".html", ".ini", ".jpeg", ".jpg",  ".json",
        ".mov", ".mp4", ".npy",  ".npz", ".obj", ".pdf",  ".ply", ".png",  ".pvd",  ".stl",
        ".svg", ".tif", ".tiff", ".vti", ".vtk", ".vtp",  ".vtu", ".webm", ".webp", ".xlsx"};
    const char *extension = extension_of(name);
    for (int i = 0; i < COUNT_OF(known); i++) {
        if (text_same(extension, known[i]) &&
            !text_same(extension, format_of(kind, name)->extension)) {
            return refuse_extension(kind, extension, error);
        }
    }
    return true;
}

static bool check_surface(OutputKind kind, const Scene *scene, AsError *error) {
    if ((kind == OUTPUT_PAPER || kind == OUTPUT_THICKNESS) && !scene->def.paper.enabled) {
        return as_fail(error, AS_BAD_INPUT,
                       "%s needs the paper, which is off; for the parts, use --part-thickness",
                       kinds[kind].flag);
    }
    return kind != OUTPUT_PART_THICKNESS || scene->def.part_count > 0 ||
           as_fail(error, AS_BAD_INPUT,
                   "--part-thickness needs a [part.NAME] section; for the paper, use --thickness");
}

bool outputs_check(const Outputs *outputs, const Scene *scene, AsError *error) {
    if (!output_clashes_check(outputs, scene, error)) {
        return false;
    }
    for (OutputKind kind = 0; kind < OUTPUT_KINDS; kind++) {
        const char *name = outputs->names[kind];
        if (name && !(check_surface(kind, scene, error) && check_extension(kind, name, error) &&
                      output_file_check(name, error))) {
            return false;
        }
    }
    return outputs->every == 0 || outputs_series_name(outputs) ||
           as_fail(error, AS_BAD_INPUT, "--every needs a series: --particles FILE.pvd");
}

// The first kind whose file this is, or OUTPUT_KINDS.
static OutputKind kind_of_file(const Outputs *outputs, const char *name) {
    OutputKind kind = 0;
    while (kind < OUTPUT_KINDS &&
           !(outputs->names[kind] && output_names_collide(name, outputs->names[kind]))) {
        kind++;
    }
    return kind;
}

bool outputs_include(const Outputs *outputs, const char *name) {
    return kind_of_file(outputs, name) != OUTPUT_KINDS;
}

bool outputs_use_stdout(const Outputs *outputs) {
    for (OutputKind kind = 0; kind < OUTPUT_KINDS; kind++) {
        if (outputs->names[kind] && output_name_is_stdout(outputs->names[kind])) {
            return true;
        }
    }
    return false;
}

bool outputs_need_renderer(const Outputs *outputs) {
    return outputs->names[OUTPUT_SCREENSHOT] || outputs->names[OUTPUT_VIDEO];
}

bool outputs_open_streams(const Outputs *outputs, Streams *streams, AsError *error) {
    *streams = (Streams){0};
    if (outputs->names[OUTPUT_VIDEO]) {
        streams->video = video_open(outputs->names[OUTPUT_VIDEO], error);
        if (!streams->video) {
            return false;
        }
    }
    if (outputs_series_name(outputs)) {
        const uint64_t every = outputs->every > 0 ? outputs->every : DEFAULT_SERIES_INTERVAL;
        streams->series = particle_series_open(outputs->names[OUTPUT_PARTICLES], every, error);
        if (!streams->series) {
            return false;
        }
    }
    const char *hits = outputs->names[OUTPUT_HITS];
    return !hits || output_file_open(&streams->hits, hits, error);
}

bool outputs_write(const Outputs *outputs, OutputKind kind, Run *run, AsError *error) {
    if (!outputs->names[kind]) {
        return true;
    }
    // Where letter case does not count, two new names prove to be one only when the first exists.
    const OutputKind first = kind_of_file(outputs, outputs->names[kind]);
    if (first < kind) {
        return as_fail(error, AS_FAILED, "cannot write %.600s: it is the file of %s",
                       outputs->names[kind], kinds[first].flag);
    }
    const Format *format = format_of(kind, outputs->names[kind]);
    if (format->finish) {
        return format->finish(run, error);
    }
    OutputFile file;
    if (!output_file_open(&file, outputs->names[kind], error)) {
        return false;
    }
    if (!format->write(run, file.stream, error)) {
        output_file_discard(&file);
        return false;
    }
    return output_file_commit(&file, error);
}
