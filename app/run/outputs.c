#include "app/run/outputs.h"

#include "app/run/output_clashes.h"
#include "sim/base/error.h"
#include "sim/export/csv_writer.h"

#include <string.h>

#define DEFAULT_SERIES_INTERVAL 6

bool outputs_add(Outputs *outputs, AsOutput output, AsError *error) {
    const int kind = output_kind_find(output.kind);
    if (!output_kinds[kind].name) {
        as_fail(error, AS_BAD_INPUT, "there is no output \"%.80s\"; allowed are", output.kind);
        for (int i = 0; i < kind; i++) {
            text_append(error->message, sizeof error->message, "%s %s", i > 0 ? "," : "",
                        output_kinds[i].name);
        }
        return false;
    }
    if (outputs->files[kind]) {
        return as_fail(error, AS_BAD_INPUT, "--%s may be given only once", output.kind);
    }
    outputs->files[kind] = output.file;
    return true;
}

static bool refuse_extension(int kind, const char *extension, AsError *error) {
    const OutputFormat *formats = output_kinds[kind].formats;
    char list[64] = "";
    for (const OutputFormat *format = formats; format->extension; format++) {
        const char *joint = format[1].extension ? ", " : " or ";
        text_append(list, sizeof list, "%s%s", format == formats ? "" : joint, format->extension);
    }
    return as_fail(error, AS_BAD_INPUT, "--%s writes %s files, not %s", output_kinds[kind].name,
                   list, extension);
}

// A name may end in anything that does not promise another format.
static bool check_extension(int kind, const char *name, AsError *error) {
    static const char *const known[] = {
        ".avi", ".bmp", ".csv",  ".gif", ".gz",  ".html", ".ini", ".jpeg", ".jpg",  ".json",
        ".mov", ".mp4", ".npy",  ".npz", ".obj", ".pdf",  ".ply", ".png",  ".pvd",  ".stl",
        ".svg", ".tif", ".tiff", ".vti", ".vtk", ".vtp",  ".vtu", ".webm", ".webp", ".xlsx"};
    const char *extension = output_extension(name);
    for (int i = 0; i < COUNT_OF(known); i++) {
        if (text_same(extension, known[i]) &&
            !text_same(extension, output_format(kind, name)->extension)) {
            return refuse_extension(kind, extension, error);
        }
    }
    return true;
}

bool output_check_need(int kind, const AsScene *scene, AsError *error) {
    const OutputNeed need = output_kinds[kind].need;
    if ((need == NEEDS_SPRAY || need == NEEDS_FILM) && scene->def.model != AS_MODEL_SPRAY) {
        return as_fail(error, AS_BAD_INPUT, "--%s needs model = spray; the classic model has no %s",
                       output_kinds[kind].name, need == NEEDS_FILM ? "film" : "moving air");
    }
    if (need == NEEDS_PAPER && !scene->def.paper.enabled) {
        return as_fail(error, AS_BAD_INPUT,
                       "--%s needs the paper, which is off; for the parts, use --part-thickness",
                       output_kinds[kind].name);
    }
    return need != NEEDS_PARTS || scene->def.part_count > 0 ||
           as_fail(error, AS_BAD_INPUT,
                   "--part-thickness needs a [part.NAME] section; for the paper, use --thickness");
}

bool outputs_check(const Outputs *outputs, const AsScene *scene, AsError *error) {
    if (!output_clashes_check(outputs, scene, error)) {
        return false;
    }
    for (int kind = 0; kind < MAX_OUTPUT_KINDS; kind++) {
        const char *name = outputs->files[kind];
        if (name && !(output_check_need(kind, scene, error) && check_extension(kind, name, error) &&
                      output_file_check(name, error))) {
            return false;
        }
    }
    const VideoCut cut = outputs->cut;
    if ((cut.skips_pauses || cut.length_s != 0) && !outputs_file(outputs, "video")) {
        return as_fail(error, AS_BAD_INPUT, "--%s needs --video",
                       cut.skips_pauses ? "skip-pauses" : "video-length");
    }
    return outputs->every == 0 || outputs_series(outputs) ||
           as_fail(error, AS_BAD_INPUT, "--every needs a series: --particles FILE.pvd");
}

// The first kind whose file this is, or MAX_OUTPUT_KINDS.
static int kind_of_file(const Outputs *outputs, const char *name) {
    int kind = 0;
    while (kind < MAX_OUTPUT_KINDS &&
           !(outputs->files[kind] && output_names_collide(name, outputs->files[kind]))) {
        kind++;
    }
    return kind;
}

bool outputs_include(const Outputs *outputs, const char *name) {
    return kind_of_file(outputs, name) != MAX_OUTPUT_KINDS;
}

bool outputs_use_stdout(const Outputs *outputs) {
    for (int kind = 0; kind < MAX_OUTPUT_KINDS; kind++) {
        if (outputs->files[kind] && output_name_is_stdout(outputs->files[kind])) {
            return true;
        }
    }
    return false;
}

bool outputs_need_view(const Outputs *outputs) {
    bool needs = false;
    for (int kind = 0; kind < MAX_OUTPUT_KINDS; kind++) {
        needs = needs || (outputs->files[kind] && output_kinds[kind].need == NEEDS_VIEW);
    }
    return needs;
}

bool outputs_open_streams(const Outputs *outputs, const AsScene *scene, Streams *streams,
                          AsError *error) {
    if (outputs_file(outputs, "video")) {
        streams->video = video_open(outputs_file(outputs, "video"), error);
        if (!streams->video ||
            !filming_plan(&streams->filming, scene, outputs->cut, outputs->frame_limit, error)) {
            return false;
        }
    }
    if (outputs_series(outputs)) {
        const uint64_t every = outputs->every > 0 ? outputs->every : DEFAULT_SERIES_INTERVAL;
        streams->series = particle_series_open(outputs_file(outputs, "particles"), every, error);
        if (!streams->series) {
            return false;
        }
    }
    streams->air.is_wanted = outputs_file(outputs, "air") != NULL;
    streams->air.end_s = (double)outputs->frame_limit / AS_FRAMES_PER_SECOND;
    const char *hits = outputs_file(outputs, "hits");
    if (hits && !output_file_open(&streams->hits, hits, error)) {
        return false;
    }
    if (hits) {
        csv_write_hits_header(streams->hits.stream);
    }
    return true;
}

static bool fill(const OutputFormat *format, const Result *result, Streams *streams, FILE *stream,
                 AsError *error) {
    if (format->draw) {
        return format->draw(streams->view, result->sim, stream, error);
    }
    return format->recall ? format->recall(streams, result, stream, error)
                          : format->write(result, stream, error);
}

bool outputs_write(const Outputs *outputs, int kind, const Result *result, Streams *streams,
                   AsError *error) {
    // Where letter case does not count, two new names prove to be one only when the first exists.
    const int first = kind_of_file(outputs, outputs->files[kind]);
    if (first < kind) {
        return as_fail(error, AS_FAILED, "cannot write %.600s: it is the file of --%s",
                       outputs->files[kind], output_kinds[first].name);
    }
    const OutputFormat *format = output_format(kind, outputs->files[kind]);
    if (format->finish) {
        return format->finish(streams, result, error);
    }
    OutputFile file;
    if (!output_file_open(&file, outputs->files[kind], error)) {
        return false;
    }
    if (!fill(format, result, streams, file.stream, error)) {
        output_file_discard(&file);
        return false;
    }
    return output_file_commit(&file, error);
}
