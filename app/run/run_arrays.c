// as_run_read: the outputs that are also given as arrays.
#include "app/run/run.h"
#include "render/encode/png_writer.h"
#include "sim/base/array.h"
#include "sim/base/error.h"
#include "sim/io/c_locale.h"

#include <string.h>

// What a visitor has been shown so far.
typedef struct List {
    AsArray *array;
    size_t item_bytes, room;
    int part; // whose facets are coming
} List;

static void append(void *context, const void *item) {
    List *list = context;
    AsArray *array = list->array;
    if (++array->rows <= list->room + 1) { // once an item is lost, the rest are only counted
        array->items = as_with_room(array->items, &list->room, array->rows, list->item_bytes);
    }
    if (array->rows <= list->room) {
        memcpy((char *)array->items + (array->rows - 1) * list->item_bytes, item, list->item_bytes);
    }
}

static bool check_fits(bool fits, AsError *error) {
    return fits || as_fail(error, AS_BAD_INPUT, "the array does not fit in memory");
}

static bool allocate(AsArray *array, int rows, int columns, size_t item_bytes, AsError *error) {
    *array = (AsArray){NULL, (size_t)rows, (size_t)columns};
    array->items = reallocarray(NULL, array->rows * array->columns, item_bytes);
    return check_fits(array->items, error);
}

static bool read_thickness(AsRun *run, List *list, AsError *error) {
    const AsInfo info = as_sim_info(run->sim);
    return allocate(list->array, info.paper_rows, info.paper_columns, list->item_bytes, error) &&
           as_sim_read_film(run->sim, 0, info.paper_rows, list->array->items, error);
}

static bool read_paper(AsRun *run, List *list, AsError *error) {
    const AsInfo info = as_sim_info(run->sim);
    return allocate(list->array, info.paper_rows, info.paper_columns, list->item_bytes, error) &&
           as_sim_read_colors(run->sim, 0, info.paper_rows, list->array->items, error);
}

static bool read_screenshot(AsRun *run, List *list, AsError *error) {
    if (!view_open(&run->view, run->live.first, run->sim, error) ||
        !view_draw_screenshot(&run->view, run->sim, error)) {
        return false;
    }
    const AsPicture picture = as_renderer_picture(run->view.renderer);
    *list->array =
        (AsArray){picture_colors(picture, error), (size_t)picture.height, (size_t)picture.width};
    return list->array->items != NULL;
}

static void add_reading(void *list, const AsReading *reading) {
    append(list, reading);
}

static bool read_readings(AsRun *run, List *list, AsError *error) {
    return all_readings_visit(run->scene, run->sim, &run->meters, add_reading, list, error) &&
           check_fits(list->array->rows <= list->room, error);
}

static void add_particle(void *list, const AsParticle *particle) {
    append(list, particle);
}

static bool read_particles(AsRun *run, List *list, AsError *error) {
    return as_sim_particles(run->sim, add_particle, list, error) &&
           check_fits(list->array->rows <= list->room, error);
}

static void add_facet(void *list, const AsFacet *facet) {
    append(list, &(AsPartFacet){*facet, ((List *)list)->part});
}

static bool read_facets(AsRun *run, List *list, AsError *error) {
    bool ok = true;
    for (; ok && list->part < run->scene->def.part_count; list->part++) {
        ok = as_sim_part_facets(run->sim, list->part, add_facet, list, error);
    }
    return ok && check_fits(list->array->rows <= list->room, error);
}

static const struct Reader {
    const char *kind;
    bool (*read)(AsRun *run, List *list, AsError *error);
    size_t item_bytes;
} readers[] = {
    {"paper", read_paper, sizeof(AsColor)},
    {"thickness", read_thickness, sizeof(double)},
    {"part-thickness", read_facets, sizeof(AsPartFacet)},
    {"readings", read_readings, sizeof(AsReading)},
    {"particles", read_particles, sizeof(AsParticle)},
    {"screenshot", read_screenshot, sizeof(AsColor)},
};

static bool refuse_kind(const char *kind, AsError *error) {
    as_fail(error, AS_BAD_INPUT, "there is no array \"%.80s\"; allowed are", kind);
    for (int i = 0; i < COUNT_OF(readers); i++) {
        text_append(error->message, sizeof error->message, "%s %s", i > 0 ? "," : "",
                    readers[i].kind);
    }
    return false;
}

bool as_run_read(AsRun *run, const char *kind, AsArray *array, AsError *error) {
    IN_C_LOCALE;
    *array = (AsArray){.columns = 1};
    const struct Reader *reader = readers;
    while (!text_same(kind, reader->kind)) {
        if (++reader == readers + COUNT_OF(readers)) {
            return refuse_kind(kind, error);
        }
    }
    List list = {.array = array, .item_bytes = reader->item_bytes};
    if (output_check_need(output_kind_find(kind), run->scene, error) &&
        reader->read(run, &list, error)) {
        return true;
    }
    free(array->items);
    *array = (AsArray){0};
    return false;
}
