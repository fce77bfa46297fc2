#include "sim/export/particle_series.h"

#include "sim/base/error.h"
#include "sim/export/particle_vtp.h"
#include "sim/export/vtk_xml.h"
#include "sim/io/draft.h"
#include "sim/io/file_place.h"
#include "sim/io/output_file.h"
#include "sim/io/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct Member {
    uint64_t frame;
    off_t start, end; // in the draft
} Member;

struct ParticleSeries {
    const char *name;
    uint64_t every;
    FILE *draft;
    Member *members;
    size_t count;
};

typedef struct Path {
    char text[PATH_MAX + 32];
} Path;

static Path member_path(const char *name, uint64_t frame) {
    Path path = {""};
    text_append(path.text, sizeof path.text, "%.*s_%06" PRIu64 ".vtp",
                (int)(strlen(name) - strlen(".pvd")), name, frame);
    return path;
}

bool particle_series_may_write(const char *name, uint64_t frame_limit, const char *base) {
    const char *number = strrchr(base, '_');
    const uint64_t frame = number ? strtoull(number + 1, NULL, 10) : 0;
    return frame <= frame_limit && strcmp(base, member_path(file_base_name(name), frame).text) == 0;
}

ParticleSeries *particle_series_open(const char *name, uint64_t every, AsError *error) {
    if (!text_is_utf8(file_base_name(name))) {
        as_fail(error, AS_BAD_INPUT, "cannot write %.600s: a series needs a name in UTF-8", name);
        return NULL;
    }
    ParticleSeries *series = malloc(sizeof *series);
    if (!series) {
        as_fail(error, AS_FAILED, "out of memory");
        return NULL;
    }
    *series = (ParticleSeries){.name = name, .every = every, .draft = draft_open(name)};
    if (!(series->draft || output_fail(name, error)) ||
        !output_file_check(member_path(name, 0).text, error)) {
        particle_series_discard(series);
        return NULL;
    }
    return series;
}

static bool add_frame(ParticleSeries *series, const Result *result, AsError *error) {
    Member *members = realloc(series->members, (series->count + 1) * sizeof *members);
    if (!members) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    series->members = members;
    const off_t start = ftello(series->draft);
    if (!write_particles_vtp(result, series->draft, error)) {
        return false;
    }
    if (ferror(series->draft) || fflush(series->draft) != 0) {
        return output_fail(member_path(series->name, result->frames).text, error);
    }
    members[series->count++] = (Member){result->frames, start, ftello(series->draft)};
    return true;
}

bool particle_series_add(ParticleSeries *series, const Result *result, AsError *error) {
    return result->frames % series->every != 0 || add_frame(series, result, error);
}

static bool write_member(const ParticleSeries *series, Member member, AsError *error) {
    const Path path = member_path(series->name, member.frame);
    OutputFile file;
    if (!output_file_open(&file, path.text, error)) {
        return false;
    }
    const bool ok = draft_move_range(series->draft, member.start, member.end, file.stream)
                        ? output_file_commit(&file, error)
                        : output_fail(path.text, error);
    output_file_discard(&file);
    return ok;
}

static bool write_list(const ParticleSeries *series, const Result *result, AsError *error) {
    OutputFile file;
    if (!output_file_open(&file, series->name, error)) {
        return false;
    }
    FILE *stream = file.stream;
    vtk_begin_file(stream, "Collection");
    (void)fputs("<Collection>\n", stream);
    for (size_t i = 0; i < series->count; i++) {
        const uint64_t frame = series->members[i].frame;
        (void)fprintf(stream, "<DataSet timestep=\"%.12g\" file=\"",
                      (double)frame / AS_FRAMES_PER_SECOND);
        text_write_markup(stream, member_path(file_base_name(series->name), frame).text);
        (void)fputs("\"/>\n", stream);
    }
    (void)fputs("</Collection>\n", stream);
    vtk_end_file(stream);
    vtk_note_if_incomplete(stream, result);
    return output_file_commit(&file, error);
}

bool particle_series_finish(ParticleSeries *series, const Result *result, AsError *error) {
    const bool has_last =
        series->count > 0 && series->members[series->count - 1].frame == result->frames;
    bool ok = has_last || add_frame(series, result, error);
    for (size_t i = 0; ok && i < series->count; i++) {
        ok = write_member(series, series->members[i], error);
    }
    ok = ok && write_list(series, result, error);
    particle_series_discard(series);
    return ok;
}

void particle_series_discard(ParticleSeries *series) {
    if (series) {
        if (series->draft) {
            (void)fclose(series->draft);
        }
        free(series->members);
        free(series);
    }
}
