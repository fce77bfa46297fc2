// A 3MF file is a zip archive with a model in XML. Assimp reads its shapes, but ignores its unit
// and its checksum, takes a flawed number for 0, and expands objects within objects without end. So
// the model is surveyed first.
#include "sim/base/array.h"
#include "sim/base/error.h"
#include "sim/formats/mesh/cad/assimp.h"
#include "sim/io/text.h"

#include <expat.h>
#include <limits.h>
#include <math.h>
#include <minizip/unzip.h>
#include <string.h>

#define USUAL_MODEL "3D/3dmodel.model"
#define TRANSFORM_NUMBERS 12

typedef struct Object {
    uint64_t id, triangles;
    size_t first_component, component_count;
} Object;

typedef struct Ids {
    uint64_t *ids;
    size_t count, room;
} Ids;

typedef struct Survey {
    Reading *reading;
    XML_Parser parser;
    bool ok;
    Object *objects; // the last is the one being read
    size_t object_count, object_room;
    uint64_t triangles; // of all objects, each counted once
    Ids components;     // of all objects
    Ids placed;         // the build's items, and then what they are made of
} Survey;

static const char *attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2) {
        if (strcmp(*attributes, name) == 0) {
            return attributes[1];
        }
    }
    return NULL;
}

// Exactly `count` numbers, between spaces.
static bool check_numbers(Survey *survey, const char **attributes, const char *name, int count) {
    const char *text = attribute(attributes, name);
    const char *rest = text ? text : "";
    int found = 0;
    for (char *end = NULL; isfinite(strtof(rest, &end)) && end > rest && (!*end || *end == ' ');
         rest = end) {
        found++;
    }
    return (found == count && !rest[strspn(rest, " ")]) ||
           as_fail(survey->reading->error, AS_BAD_INPUT,
                   "the model has %s=\"%.80s\", expected %d finite number%s", name,
                   text ? text : "", count, count == 1 ? "" : "s");
}

static bool read_index(Survey *survey, const char **attributes, const char *name, uint64_t *index) {
    const char *text = attribute(attributes, name);
    text = text ? text : "";
    char *end = NULL;
    *index = strtoull(text, &end, 10);
    return (end > text && !end[strspn(end, " ")] && *index <= INT_MAX) ||
           as_fail(survey->reading->error, AS_BAD_INPUT,
                   "the model has %s=\"%.80s\", expected a whole number", name, text);
}

static bool read_unit(Survey *survey, const char *name) {
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"micron", 1e-6}, {"millimeter", 0.001}, {"centimeter", 0.01},
                 {"inch", 0.0254}, {"foot", 0.3048},      {"meter", 1}};
    for (int i = 0; i < COUNT_OF(units); i++) {
        if (text_same(name ? name : "millimeter", units[i].name)) {
            survey->reading->mesh->unit_m = units[i].metres;
            return true;
        }
    }
    return as_fail(survey->reading->error, AS_BAD_INPUT,
                   "the model has unit=\"%.80s\", expected micron, millimeter, centimeter, inch, "
                   "foot or meter",
                   name);
}

static bool add_id(Survey *survey, Ids *list, uint64_t id) {
    if (!AS_MAKE_ROOM(list->ids, list->room, list->count + 1)) {
        return reading_refuse_size(survey->reading);
    }
    list->ids[list->count++] = id;
    return assimp_check_nodes(survey->reading, list->count);
}

// An item of the build, or a component of an object.
static bool read_use(Survey *survey, const char **attributes, Ids *list) {
    for (const char **name = attributes; *name; name += 2) {
        const char *colon = strchr(*name, ':');
        if (colon && strcmp(colon, ":path") == 0) {
            return as_fail(survey->reading->error, AS_BAD_INPUT,
                           "the model keeps its objects in several files, as slicers' projects do, "
                           "which Assimp cannot read; export it as a plain 3MF or as STL");
        }
    }
    uint64_t id = 0;
    return (!attribute(attributes, "transform") ||
            check_numbers(survey, attributes, "transform", TRANSFORM_NUMBERS)) &&
           read_index(survey, attributes, "objectid", &id) && add_id(survey, list, id);
}

static bool read_object(Survey *survey, const char **attributes) {
    if (!AS_MAKE_ROOM(survey->objects, survey->object_room, survey->object_count + 1)) {
        return reading_refuse_size(survey->reading);
    }
    Object *object = &survey->objects[survey->object_count++];
    *object = (Object){.first_component = survey->components.count};
    return read_index(survey, attributes, "id", &object->id) &&
           assimp_check_nodes(survey->reading, survey->object_count);
}

static bool read_element(Survey *survey, const char *name, const char **attributes) {
    Object *object = survey->object_count > 0 ? &survey->objects[survey->object_count - 1] : NULL;
    if (strcmp(name, "vertex") == 0) {
        return check_numbers(survey, attributes, "x", 1) &&
               check_numbers(survey, attributes, "y", 1) &&
               check_numbers(survey, attributes, "z", 1);
    }
    if (object && strcmp(name, "triangle") == 0) {
        uint64_t vertex = 0;
        object->triangles++;
        return read_index(survey, attributes, "v1", &vertex) &&
               read_index(survey, attributes, "v2", &vertex) &&
               read_index(survey, attributes, "v3", &vertex) &&
               reading_check_limit(survey->reading, ++survey->triangles);
    }
    if (object && strcmp(name, "component") == 0) {
        object->component_count++;
        return read_use(survey, attributes, &survey->components);
    }
    if (strcmp(name, "item") == 0) {
        return read_use(survey, attributes, &survey->placed);
    }
    if (strcmp(name, "object") == 0) {
        return read_object(survey, attributes);
    }
    return strcmp(name, "model") != 0 || read_unit(survey, attribute(attributes, "unit"));
}

static void on_element(void *context, const char *name, const char **attributes) {
    Survey *survey = context;
    reading_step(survey->reading);
    if (survey->ok && !read_element(survey, name, attributes)) {
        survey->ok = false;
        survey->reading->lines.number = (long)XML_GetCurrentLineNumber(survey->parser);
        XML_StopParser(survey->parser, false);
    }
}

static bool refuse_archive(Reading *reading) {
    return as_fail(reading->error, AS_BAD_INPUT,
                   "the file is truncated or damaged, or is not 3MF: expected a zip archive "
                   "with " USUAL_MODEL);
}

static bool parse_model(Survey *survey, unzFile zip) {
    XML_SetUserData(survey->parser, survey);
    XML_SetStartElementHandler(survey->parser, on_element);
    char block[1 << 16];
    for (int size = 1; size > 0;) {
        size = unzReadCurrentFile(zip, block, sizeof block);
        if (size < 0) {
            return refuse_archive(survey->reading);
        }
        if (XML_Parse(survey->parser, block, size, size == 0) != XML_STATUS_OK) {
            return survey->ok && as_fail(survey->reading->error, AS_BAD_INPUT,
                                         "the model is damaged in line %lu: %s",
                                         XML_GetCurrentLineNumber(survey->parser),
                                         XML_ErrorString(XML_GetErrorCode(survey->parser)));
        }
    }
    return unzCloseCurrentFile(zip) == UNZ_OK || refuse_archive(survey->reading); // its checksum
}

static bool open_model(Reading *reading, unzFile zip) {
    char model[PATH_MAX] = "";
    uint64_t bytes = 0;
    for (int step = unzGoToFirstFile(zip); step == UNZ_OK; step = unzGoToNextFile(zip)) {
        char name[sizeof model] = "";
        unz_file_info64 entry = {0};
        unzGetCurrentFileInfo64(zip, &entry, name, sizeof name - 1, NULL, 0, NULL, 0);
        bytes += entry.uncompressed_size;
        if (!assimp_check_size(reading, entry.uncompressed_size) ||
            !assimp_check_size(reading, bytes)) {
            return false;
        }
        const char *dot = strrchr(name, '.');
        if (dot && text_same(dot, ".model") && (!*model || text_same(name, USUAL_MODEL))) {
            memcpy(model, name, sizeof model);
        }
    }
    return (*model && unzGoToFirstFile(zip) == UNZ_OK && unzLocateFile(zip, model, 1) == UNZ_OK &&
            unzOpenCurrentFile(zip) == UNZ_OK) ||
           refuse_archive(reading);
}

static int compare_objects(const void *a, const void *b) {
    const uint64_t first = ((const Object *)a)->id, second = ((const Object *)b)->id;
    return (first > second) - (first < second);
}

static bool count_placed_triangles(Survey *survey, uint64_t *triangles) {
    if (survey->object_count == 0) {
        return true;
    }
    qsort(survey->objects, survey->object_count, sizeof(Object), compare_objects);
    for (size_t i = 0; i < survey->placed.count; i++) {
        const Object wanted = {.id = survey->placed.ids[i]};
        const Object *object = bsearch(&wanted, survey->objects, survey->object_count,
                                       sizeof(Object), compare_objects);
        if (!object) {
            return as_fail(survey->reading->error, AS_BAD_INPUT,
                           "the model places object %d, which it does not have", (int)wanted.id);
        }
        *triangles += object->triangles;
        for (size_t k = 0; k < object->component_count; k++) {
            if (!add_id(survey, &survey->placed,
                        survey->components.ids[object->first_component + k])) {
                return false;
            }
        }
    }
    return true;
}

// minizip gets the open stream in place of a name, and leaves it open.
static void *lend_stream(void *unused, const void *stream, int mode) {
    (void)unused, (void)mode;
    return (void *)stream;
}

static int keep_stream(void *unused, void *stream) {
    (void)unused, (void)stream;
    return 0;
}

static bool survey_archive(Reading *reading, uint64_t *triangles) {
    zlib_filefunc64_def access;
    fill_fopen64_filefunc(&access);
    access.zopen64_file = lend_stream;
    access.zclose_file = keep_stream;
    unzFile zip = unzOpen2_64(reading->bytes, &access);
    if (!zip) {
        return refuse_archive(reading);
    }
    Survey survey = {.reading = reading, .parser = XML_ParserCreate(NULL), .ok = true};
    const bool ok = (survey.parser || reading_refuse_size(reading)) && open_model(reading, zip) &&
                    parse_model(&survey, zip) && count_placed_triangles(&survey, triangles);
    XML_ParserFree(survey.parser);
    free(survey.objects);
    free(survey.components.ids);
    free(survey.placed.ids);
    unzClose(zip);
    return ok;
}

bool read_3mf(Reading *reading) {
    AssimpFile file = {.extension = "3mf"};
    const bool ok = survey_archive(reading, &file.triangles) && assimp_file_load(reading, &file) &&
                    assimp_read(reading, &file);
    free(file.bytes);
    return ok;
}
