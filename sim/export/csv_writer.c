#include "sim/export/csv_writer.h"

#include "sim/base/error.h"
#include "sim/io/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct RowWriter {
    FILE *stream;
    const AsScene *scene;
} RowWriter;

void csv_write_text(const char *text, FILE *stream) {
    const bool looks_like_formula = strspn(text, "=+-@") > 0;
    if (looks_like_formula || strpbrk(text, ",;\"#")) {
        text_write_quoted(looks_like_formula ? "'" : "", text, stream);
    } else {
        (void)fputs(text, stream);
    }
}

// A can that has been removed has no name.
static void write_can_name(const RowWriter *writer, int can) {
    csv_write_text(can < 0 ? "" : writer->scene->cans[can].name, writer->stream);
}

static void write_film_row(const double *film_um, int columns, FILE *stream) {
    for (int x = 0; x < columns; x++) {
        if (film_um[x] == 0) { // most texels, and far quicker
            (void)putc_unlocked('0', stream);
        } else {
            (void)fprintf(stream, "%.7g", film_um[x]);
        }
        (void)putc_unlocked(x + 1 < columns ? ',' : '\n', stream);
    }
}

bool csv_write_thickness(const Result *result, FILE *stream, AsError *error) {
    const AsInfo info = as_sim_info(result->sim);
    double *film_um = malloc((size_t)info.paper_columns * sizeof *film_um);
    if (!film_um) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    bool ok = true;
    for (int y = 0; ok && y < info.paper_rows && !ferror(stream); y++) {
        ok = as_sim_read_film(result->sim, y, 1, film_um, error);
        if (ok) {
            write_film_row(film_um, info.paper_columns, stream);
        }
    }
    free(film_um);
    return ok;
}

static void write_particle(void *context, const AsParticle *particle) {
    const RowWriter *writer = context;
    const AsVector place = particle->position;
    const AsVector velocity = particle->velocity;
    write_can_name(writer, particle->can);
    (void)fprintf(writer->stream, ",%" PRIu64 ",%.9g,%.9g,%.9g,%.9g,%.9g,%.9g,%.7g,%.7g\n",
                  particle->id, place.x, place.y, place.z, velocity.x, velocity.y, velocity.z,
                  particle->diameter_um, particle->age_s);
}

bool csv_write_particles(const Result *result, FILE *stream, AsError *error) {
    (void)fputs("can,id,x,y,z,vx,vy,vz,diameter_um,age_s\n", stream);
    RowWriter writer = {stream, result->scene};
    return as_sim_particles(result->sim, write_particle, &writer, error);
}

void csv_write_hits_header(FILE *stream) {
    (void)fputs("can,id,time_s,x,y,z,diameter_um,surface\n", stream);
}

static void write_hit(void *context, const AsHit *hit) {
    static const char *const surfaces[] = {
        [AS_SURFACE_PAPER] = "paper", [AS_SURFACE_WALL] = "wall", [AS_SURFACE_STENCIL] = "stencil"};
    const RowWriter *writer = context;
    write_can_name(writer, hit->can);
    (void)fprintf(writer->stream, ",%" PRIu64 ",%.12g,%.9g,%.9g,%.9g,%.7g,", hit->id, hit->time_s,
                  hit->position.x, hit->position.y, hit->position.z, hit->diameter_um);
    csv_write_text(hit->part >= 0 ? writer->scene->parts[hit->part].name : surfaces[hit->surface],
                   writer->stream);
    (void)fputc('\n', writer->stream);
}

bool csv_write_hits(const Result *result, FILE *stream, AsError *error) {
    RowWriter writer = {stream, result->scene};
    return as_sim_hits(result->sim, write_hit, &writer, error);
}
