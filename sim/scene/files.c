#include "sim/scene/files.h"

#include "sim/base/error.h"
#include "sim/base/vector.h"
#include "sim/formats/sizes/reader.h"
#include "sim/paths/part_path.h"
#include "sim/scene/can_path.h"
#include "sim/scene/changes.h"
#include "sim/scene/config.h"
#include "sim/scene/file_list.h"
#include "sim/scene/pictures.h"
#include "sim/scene/take/view_track.h"

#include <stdlib.h>
#include <string.h>

#define SAME_PLACE 1e-6 // m

static bool read_sizes(AsScene *scene, int can, FILE *stream, const char *file, AsError *error) {
    return size_table_read(stream, file, &scene->can_defs[can], &scene->warnings, error);
}

static void check_size_keys_are_used(AsScene *scene, int index) {
    const AsCanDef *can = &scene->def.cans[index];
    AsCanDef usual = as_can_def_default(scene->def.model);
    cap_apply(scene->cans[index].cap, &usual);
    if (can->size_rows > 0 && can->diameter_um > 0) {
        warnings_add(&scene->warnings, "can %s has a diameter_um, so it ignores size_table",
                     scene->cans[index].name);
    } else if (can->size_rows > 0 &&
               (can->dv50_um != usual.dv50_um || can->size_spread != usual.size_spread)) {
        warnings_add(&scene->warnings,
                     "can %s has a size_table, so it ignores dv50_um and size_spread",
                     scene->cans[index].name);
    }
}

// Its own comes first, as that may be placed right too.
static PlacedMesh *find_mesh_of(const AsScene *scene, int index, const char *file) {
    for (int i = 0; i < scene->def.part_count; i++) {
        PlacedMesh *placed = scene->parts[(index + i) % scene->def.part_count].placed;
        if (placed_mesh_is_of(placed, &scene->source, file)) {
            return placed;
        }
    }
    return NULL;
}

// The part may hold the mesh of an earlier scene, to be kept or replaced.
static bool read_mesh(AsScene *scene, int index, FILE *stream, const char *file, AsError *error) {
    const ConfigSection *section = &scene->config->parts[index];
    ScenePart *part = &scene->parts[index];
    PlacedMesh *earlier = part->placed;
    part->placed = placed_mesh_load(&scene->source, stream, file, &part->placement,
                                    find_mesh_of(scene, index, file), &scene->warnings, error);
    placed_mesh_release(earlier);
    if (!part->placed) {
        return blame_setting(section, "mesh", error);
    }
    const Mesh *mesh = &part->placed->mesh;
    for (size_t i = 0; i < mesh->side_file_count; i++) {
        if (!scene_files_add(scene, strdup(mesh->side_files[i]), error)) {
            return false;
        }
    }
    return placed_mesh_check_size(part->placed, section->name, &scene->warnings, error) ||
           blame_setting(section, config_entry(section, "units") ? "units" : "mesh", error);
}

static bool read_part_path(AsScene *scene, int index, FILE *stream, const char *file,
                           AsError *error) {
    return part_path_read(stream, file, &scene->parts[index].path,
                          (AsPartDef *)&scene->def.parts[index], &scene->warnings, error);
}

// A part that is not placed otherwise has its pose at rest where its path starts.
static void suit_path(AsScene *scene, int index) {
    const ConfigSection *section = &scene->config->parts[index];
    ScenePart *part = &scene->parts[index];
    const AsPartDef *def = &scene->def.parts[index];
    const bool has_pivot = !isnan(part->pivot.x);
    if (def->path_rows > 0 && !has_pivot) {
        const AsVector start = def->path[0].position;
        if (!config_entry(section, "position")) {
            part->placement.position = start;
        } else if (as_vector_length(as_vector_sub(part->placement.position, start)) > SAME_PLACE) {
            warnings_add(
                &scene->warnings,
                "part %s starts at %.3g %.3g %.3g, as its path says, and not at its position; "
                "to move it from there by the path's numbers, set pivot = 0 0 0",
                part->name, start.x, start.y, start.z);
        }
    }
    if (def->path_rows == 0 && !path_settings_same(&part->path, &DEFAULT_PATH_SETTINGS)) {
        warnings_add(&scene->warnings, "part %s has no path, so it ignores its path_ keys",
                     part->name);
    }
    if (part->spin_rpm == 0 && def->path_rows == 0 &&
        (has_pivot || !as_vector_same(part->spin_axis, as_part_def_default().spin_axis))) {
        warnings_add(&scene->warnings,
                     "part %s has no spin_rpm or path, so it ignores spin_axis and pivot",
                     part->name);
    }
}

static AsPartDef part_def_of(const AsScene *scene, int index) {
    const ScenePart *part = &scene->parts[index];
    AsPartDef def = placed_mesh_def(part->placed);
    def.role = part->role;
    def.color = part->color;
    def.cell_size = part->cell_mm / 1000;
    def.largest_cell = scene->def.paper.largest_texel / 2; // a reading takes two cells
    def.pivot =
        as_vector_sub(isnan(part->pivot.x) ? part->placement.position : part->pivot, def.position);
    def.spin_rpm = part->spin_rpm;
    def.spin_axis = part->spin_axis;
    def.path = scene->def.parts[index].path;
    def.path_rows = scene->def.parts[index].path_rows;
    return def;
}

static bool load_parts(AsScene *scene, const AsScene *earlier, AsError *error) {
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
        if (!scene_file_read(scene, section, i, "path", read_part_path, error)) {
            return false;
        }
        suit_path(scene, i);
        if (!scene_file_read(scene, section, i, "mesh", read_mesh, error)) {
            return false;
        }
        if (!part->file) {
            as_fail(error, AS_BAD_INPUT, "a part needs an " MESH_FORMATS " file");
            return blame_setting(section, "mesh", error);
        }
        defs[i] = part_def_of(scene, i);
    }
    return true;
}

static bool read_changes(AsScene *scene, int index, FILE *stream, const char *file,
                         AsError *error) {
    (void)index;
    return changes_read(scene, stream, file, error);
}

bool scene_files_start(AsScene *scene, AsError *error) {
    const Config *config = scene->config;
    char *view = NULL; // read only when the take is filmed
    return scene_files_add(scene, strdup(config->file), error) &&
           view_track_find(config, &view, error) &&
           (!view || scene_files_add(scene, view, error)) &&
           scene_file_read(scene, &config->unnamed[SECTION_SIMULATION], 0, "changes", read_changes,
                           error);
}

bool scene_files_load(AsScene *scene, const AsScene *earlier, AsError *error) {
    const Config *config = scene->config;
    bool ok = load_parts(scene, earlier, error);
    for (int i = 0; ok && i < config->can_count; i++) {
        ok = can_path_make(scene, i, error) &&
             scene_file_read(scene, &config->cans[i], i, "size_table", read_sizes, error);
        check_size_keys_are_used(scene, i);
    }
    return ok;
}

void scene_files_free(AsScene *scene) {
    for (int i = 0; i < scene->def.part_count; i++) {
        placed_mesh_release(scene->parts[i].placed);
        free(scene->def.parts ? (void *)scene->def.parts[i].path : NULL);
    }
    free((void *)scene->def.parts);
    scene_pictures_free(scene);
    for (int i = 0; i < scene->def.can_count; i++) {
        free((void *)scene->def.cans[i].path);
        free((void *)scene->def.cans[i].path_roll_deg);
        free((void *)scene->def.cans[i].path_flow_g_s);
        free((void *)scene->def.cans[i].size_table);
    }
    for (int i = 0; i < scene->file_count; i++) {
        free(scene->files[i]);
    }
    free((void *)scene->files);
}
