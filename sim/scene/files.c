#include "sim/scene/files.h"

#include "sim/base/error.h"
#include "sim/formats/sizes/reader.h"
#include "sim/formats/stencil_reader.h"
#include "sim/formats/svg/reader.h"
#include "sim/io/input_file.h"
#include "sim/io/text.h"
#include "sim/paths/path_reader.h"
#include "sim/scene/changes.h"
#include "sim/scene/config.h"

#include <stdlib.h>
#include <string.h>

// `index` says which section of its kind names the file.
typedef bool FileReader(Scene *scene, int index, FILE *stream, const char *file, AsError *error);

bool scene_files_add(Scene *scene, char *file, AsError *error) {
    const size_t size = ((size_t)scene->file_count + 1) * sizeof *scene->files;
    char **files = file ? (char **)realloc((void *)scene->files, size) : NULL;
    if (!files) {
        free(file);
        return as_fail(error, AS_FAILED, "out of memory");
    }
    scene->files = files;
    files[scene->file_count++] = file;
    return true;
}

static bool load(Scene *scene, const ConfigSection *section, int index, const char *key,
                 FileReader *read, AsError *error) {
    const Setting *setting = setting_find(section->kind, key);
    const ConfigEntry *entry = config_entry(section, key);
    if (!entry || text_same(entry->text, setting->word)) {
        return true;
    }
    if (!scene_files_add(scene, input_resolve(entry->origin.file, entry->text), error)) {
        return false;
    }
    const char *file = scene->files[scene->file_count - 1];
    char *owner = scene_setting_owner(scene, setting, index);
    memcpy(owner + setting->offset, (const void *)&file, sizeof file);
    FILE *stream = input_open(file, error);
    if (!stream) {
        return blame_setting(section, key, error);
    }
    const bool ok = read(scene, index, stream, file, error);
    (void)fclose(stream);
    return ok;
}

static bool is_svg(const char *file) {
    const char *extension = file ? strrchr(file, '.') : NULL;
    return extension && (text_same(extension, ".svg") || text_same(extension, ".svgz"));
}

static bool read_path(Scene *scene, int can, FILE *stream, const char *file, AsError *error) {
    if (!is_svg(file)) {
        return path_read(stream, file, &scene->cans[can], &scene->warnings, error);
    }
    Drawing drawing = {0};
    const bool ok = svg_read(stream, file, &drawing, &scene->warnings, error) &&
                    (trace_drawing(&drawing, &scene->tracings[can], &scene->def.paper,
                                   &scene->cans[can], error) ||
                     blame_origin((Origin){file, 0}, error));
    free(drawing.curves);
    return ok;
}

static bool read_stencil(Scene *scene, int index, FILE *stream, const char *file, AsError *error) {
    (void)index;
    return stencil_read(stream, file, &scene->def.paper.stencil, &scene->warnings, error);
}

static bool read_sizes(Scene *scene, int can, FILE *stream, const char *file, AsError *error) {
    return size_table_read(stream, file, &scene->cans[can], &scene->warnings, error);
}

static bool load_path(Scene *scene, int can, AsError *error) {
    const ConfigSection *section = &scene->config->cans[can];
    const ConfigEntry *entry = config_entry(section, "path");
    if (!entry || !text_same(entry->text, raster_word)) {
        return load(scene, section, can, "path", read_path, error);
    }
    scene->path_files[can] = raster_word;
    return raster_plan(&scene->rasters[can], &scene->tracings[can], &scene->def.paper,
                       &scene->cans[can], error) ||
           blame_setting(section, "raster_spacing", error);
}

static void check_path_keys_are_used(Scene *scene, int can) {
    const char *name = scene->can_names[can];
    const bool is_drawing = is_svg(scene->path_files[can]);
    const bool is_raster = scene->path_files[can] == raster_word;
    const Tracing *tracing = &scene->tracings[can];
    if (!is_drawing && !is_raster &&
        (tracing->speed != DEFAULT_TRACING.speed ||
         tracing->standoff != DEFAULT_TRACING.standoff)) {
        warnings_add(&scene->warnings,
                     "can %s has no SVG path or raster, so it ignores path_speed and standoff",
                     name);
    }
    if (!is_drawing && tracing->fit != DEFAULT_TRACING.fit) {
        warnings_add(&scene->warnings, "can %s has no SVG path, so it ignores path_fit", name);
    }
    const Raster *raster = &scene->rasters[can];
    if (is_raster && scene->cans[can].path_rows == 2 && raster->spacing >= 1) {
        warnings_add(&scene->warnings,
                     "can %s makes only one pass, as its raster_spacing is %g metres", name,
                     raster->spacing);
    }
    if (!is_raster && (raster->center[0] != 0 || raster->center[1] != 0 || raster->size[0] != 0 ||
                       raster->spacing != DEFAULT_RASTER.spacing || raster->angle_deg != 0)) {
        warnings_add(&scene->warnings, "can %s ignores its raster keys without path = raster",
                     name);
    }
}

static void check_size_keys_are_used(Scene *scene, int index) {
    const AsCanDef *can = &scene->cans[index];
    AsCanDef usual = as_can_def_default(scene->def.model);
    cap_apply(scene->caps[index], &usual);
    if (can->size_rows > 0 && can->diameter_um > 0) {
        warnings_add(&scene->warnings, "can %s has a diameter_um, so it ignores size_table",
                     scene->can_names[index]);
    } else if (can->size_rows > 0 &&
               (can->dv50_um != usual.dv50_um || can->size_spread != usual.size_spread)) {
        warnings_add(&scene->warnings,
                     "can %s has a size_table, so it ignores dv50_um and size_spread",
                     scene->can_names[index]);
    }
}

// The part may hold the mesh of an earlier scene, to be kept or replaced.
static bool read_mesh(Scene *scene, int index, FILE *stream, const char *file, AsError *error) {
    const ConfigSection *section = &scene->config->parts[index];
    ScenePart *part = &scene->parts[index];
    PlacedMesh *earlier = part->placed;
    part->placed =
        placed_mesh_load(stream, file, &part->placement, earlier, &scene->warnings, error);
    placed_mesh_release(earlier);
    if (!part->placed) {
        return blame_setting(section, "mesh", error);
    }
    const bool has_units = config_entry(section, "units") != NULL;
    return placed_mesh_check_size(part->placed, section->name, has_units, &scene->warnings,
                                  error) ||
           blame_setting(section, has_units ? "units" : "mesh", error);
}

static bool load_parts(Scene *scene, const Scene *earlier, AsError *error) {
    AsPartDef *defs = calloc(AS_MAX_PARTS, sizeof *defs);
    scene->def.parts = defs;
    if (!defs) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    for (int i = 0; i < scene->def.part_count; i++) {
        const ConfigSection *section = &scene->config->parts[i];
        ScenePart *part = &scene->parts[i];
        if (earlier && i < earlier->def.part_count) {
            part->placed = earlier->parts[i].placed;
            part->placed->users++;
        }
        if (!load(scene, section, i, "mesh", read_mesh, error)) {
            return false;
        }
        if (!part->file) {
            as_fail(error, AS_BAD_INPUT, "a part needs an STL, OBJ or PLY file");
            return blame_setting(section, "mesh", error);
        }
        defs[i] = placed_mesh_def(part->placed);
        defs[i].color = part->color;
        defs[i].cell_size = part->cell_mm / 1000;
        defs[i].largest_cell = scene->def.paper.largest_texel / 2; // a reading takes two cells
    }
    return true;
}

static bool read_changes(Scene *scene, int index, FILE *stream, const char *file, AsError *error) {
    (void)index;
    return changes_read(scene, stream, file, error);
}

bool scene_files_start(Scene *scene, AsError *error) {
    const Config *config = scene->config;
    return scene_files_add(scene, strdup(config->file), error) &&
           load(scene, &config->unnamed[SECTION_SIMULATION], 0, "changes", read_changes, error);
}

bool scene_files_load(Scene *scene, const Scene *earlier, AsError *error) {
    const Config *config = scene->config;
    bool ok = load(scene, &config->unnamed[SECTION_PAPER], 0, "stencil", read_stencil, error);
    for (int i = 0; ok && i < config->can_count; i++) {
        ok = load_path(scene, i, error) &&
             load(scene, &config->cans[i], i, "size_table", read_sizes, error);
        check_path_keys_are_used(scene, i);
        check_size_keys_are_used(scene, i);
    }
    return ok && load_parts(scene, earlier, error);
}

void scene_files_free(Scene *scene) {
    for (int i = 0; i < scene->def.part_count; i++) {
        placed_mesh_release(scene->parts[i].placed);
    }
    free((void *)scene->def.parts);
    free((void *)scene->def.paper.stencil.blocked);
    for (int i = 0; i < scene->def.can_count; i++) {
        free((void *)scene->cans[i].path);
        free((void *)scene->cans[i].path_roll_deg);
        free((void *)scene->cans[i].size_table);
    }
    for (int i = 0; i < scene->file_count; i++) {
        free(scene->files[i]);
    }
    free((void *)scene->files);
}
