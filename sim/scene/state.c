#include "sim/scene/state.h"

#include "sim/base/error.h"

#include <string.h>

const Palette standard_palette = {{{235, 35, 45},
                                   {255, 125, 20},
                                   {255, 220, 30},
                                   {50, 205, 70},
                                   {25, 210, 255},
                                   {35, 80, 235},
                                   {145, 60, 225},
                                   {255, 90, 175},
                                   {250, 250, 250},
                                   {15, 15, 18}},
                                  STANDARD_COLORS};

// A mouse sweeps several times faster than an arm, so this paint hides better than real paint.
static const double hand_hiding_um = 10;

void scene_set_defaults(AsScene *scene, AsModel model) {
    scene->def = as_sim_def_default(model);
    scene->def.cans = scene->can_defs;
    scene->film = DEFAULT_FILM_SPEC;
    const AsCanDef usual = as_can_def_default(AS_MODEL_SPRAY);
    scene->hand = (HandSpec){standard_palette, hand_hiding_um, usual.viscosity, usual.dry_s};
    scene->window_size[0] = 1280;
    scene->window_size[1] = 720;
    scene->camera = (AsCamera){{NAN, NAN, NAN}, {NAN, NAN, NAN}, 40};
    for (int i = 0; i < AS_MAX_CANS; i++) {
        scene->can_defs[i] = as_can_def_default(model);
        scene->can_defs[i].rate = model == AS_MODEL_SPRAY ? AS_AUTO : scene->can_defs[i].rate;
        scene->cans[i] = DEFAULT_SCENE_CAN;
    }
    for (int i = 0; i < AS_MAX_PARTS; i++) {
        scene->parts[i] = (ScenePart){.path = DEFAULT_PATH_SETTINGS,
                                      .spin_axis = as_part_def_default().spin_axis,
                                      .pivot = {NAN, NAN, NAN},
                                      .color = as_part_def_default().color,
                                      .region = DEFAULT_PART_REGION};
    }
}

bool scene_opens_face_on(const AsScene *scene) {
    return scene->first_view == VIEW_FACE_ON && isnan(scene->camera.position.x);
}

bool scene_is_mask(const AsScene *scene, int part) {
    return scene->parts[part].role == AS_ROLE_MASK;
}

bool scene_coats_parts(const AsScene *scene) {
    for (int part = 0; part < scene->def.part_count; part++) {
        if (!scene_is_mask(scene, part)) {
            return true;
        }
    }
    return false;
}

int scene_section_count(const AsScene *scene, SectionKind kind) {
    if (!section_types[kind].is_named) {
        return 1;
    }
    return kind == SECTION_CAN ? scene->def.can_count : scene->def.part_count;
}

const char *scene_section_name(const AsScene *scene, SectionKind kind, int index) {
    if (!section_types[kind].is_named) {
        return "";
    }
    return kind == SECTION_CAN ? scene->cans[index].name : scene->parts[index].name;
}

void *scene_setting_owner(const AsScene *scene, const Setting *setting, int index) {
    return (char *)scene + (size_t)index * setting->stride;
}

bool scene_locate_error(const AsScene *scene, AsError *error) {
    const Config *config = scene->config;
    const SectionKind kind = error->section ? section_kind_find(error->section) : SECTION_KINDS;
    if (kind == SECTION_KINDS || !error->key) {
        return false;
    }
    // The engine takes the cells' size in metres.
    const char *key = strcmp(error->key, "cell_size") == 0 ? "cell_mm" : error->key;
    return blame_setting(config_section(config, kind, error->can), key, error);
}

int scene_find_can(const AsScene *scene, const char *name) {
    for (int i = 0; i < scene->def.can_count; i++) {
        if (text_same(name, scene->cans[i].name)) {
            return i;
        }
    }
    return AS_NO_CAN;
}

const char *as_version(void) {
    return AEROSOL_HAS_CUDA ? AEROSOL_VERSION " (CUDA and CPU)" : AEROSOL_VERSION " (CPU only)";
}

const AsSimDef *as_scene_def(const AsScene *scene) {
    return &scene->def;
}

const AsSceneSource *as_scene_source(const AsScene *scene) {
    return &scene->source;
}

const char *as_scene_file(const AsScene *scene, int number) {
    return number >= 0 && number < scene->file_count ? scene->files[number] : NULL;
}

const char *as_scene_can_name(const AsScene *scene, int can) {
    return can >= 0 && can < scene->def.can_count ? scene->cans[can].name : NULL;
}

const char *as_scene_part_name(const AsScene *scene, int part) {
    return part >= 0 && part < scene->def.part_count ? scene->parts[part].name : NULL;
}

const char *as_scene_warning(const AsScene *scene, int number) {
    return number >= 0 && number < scene->warnings.count ? scene->warnings.messages[number] : NULL;
}
