// Each input and output claims the place that its name leads to. Sorting the claims puts those to
// one place side by side.
#include "app/run/output_clashes.h"

#include "sim/base/array.h"
#include "sim/base/error.h"
#include "sim/io/file_place.h"
#include "sim/io/input_file.h"
#include "sim/io/text.h"
#include "sim/scene/config.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

typedef struct Claim {
    FilePlace place;
    const char *flag; // of an output; NULL for an input
    char *name;
    size_t number; // in the order of claiming, inputs first
} Claim;

typedef struct Claims {
    Claim *at;
    size_t count, capacity;
} Claims;

static bool add_claim(Claims *claims, const char *flag, const char *name, AsError *error) {
    Claim claim = {.flag = flag, .number = claims->count};
    if (!file_place_find(name, &claim.place)) {
        return true;
    }
    if (!AS_MAKE_ROOM(claims->at, claims->capacity, claims->count + 1) || !claims->at) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    claim.name = strdup(name);
    claims->at[claims->count++] = claim;
    return claim.name || as_fail(error, AS_FAILED, "out of memory");
}

static bool claim_named_files(Claims *claims, const Setting *setting, const ConfigEntry *entry,
                              AsError *error) {
    bool ok = true;
    for (; ok && entry && entry->text; entry = entry->replaced) {
        if (text_same(entry->text, setting->word) || setting_built_in(setting, entry->text)) {
            continue;
        }
        char *name = input_resolve(entry->origin.file, entry->text);
        ok = name ? add_claim(claims, NULL, name, error)
                  : as_fail(error, AS_FAILED, "out of memory");
        free(name);
    }
    return ok;
}

static bool claim_inputs(Claims *claims, const ConfigSection *sections, int count, AsError *error) {
    for (const ConfigSection *section = sections; section < sections + count; section++) {
        const SectionType *type = &section_types[section->kind];
        for (int i = 0; i < type->count; i++) {
            if (type->settings[i].type == VALUE_FILE_NAME &&
                !claim_named_files(claims, &type->settings[i], &section->entries[i], error)) {
                return false;
            }
        }
    }
    return true;
}

// The files of an earlier series may be links to anywhere, or read-only.
static bool claim_existing_members(Claims *claims, const Outputs *outputs, AsError *error) {
    const char *series = outputs_series(outputs);
    char name[PATH_MAX];
    DIR *folder = series && file_name_sibling(series, ".", name) ? opendir(name) : NULL;
    if (!folder) {
        return true;
    }
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(folder));) {
        if (particle_series_may_write(series, outputs->frame_limit, entry->d_name) &&
            file_name_sibling(series, entry->d_name, name)) {
            ok = output_file_check(name, error) && add_claim(claims, "particles", name, error);
        }
    }
    closedir(folder);
    return ok;
}

static bool claim_all(Claims *claims, const Outputs *outputs, const AsScene *scene,
                      AsError *error) {
    const Config *config = scene->config;
    bool ok = claim_inputs(claims, config->unnamed, SECTION_KINDS, error) &&
              claim_inputs(claims, config->cans, config->can_count, error) &&
              claim_inputs(claims, config->parts, config->part_count, error);
    for (int i = 0; ok && i < scene->file_count; i++) {
        ok = add_claim(claims, NULL, scene->files[i], error);
    }
    for (int kind = 0; ok && kind < MAX_OUTPUT_KINDS; kind++) {
        const char *name = outputs->files[kind];
        ok = !name || add_claim(claims, output_kinds[kind].name, name, error);
    }
    ok = ok && (!outputs->plan || add_claim(claims, "plan", outputs->plan, error));
    return ok && claim_existing_members(claims, outputs, error);
}

static bool refuse(const Claim *claim, const char *flag, AsError *error) {
    if (!claim->flag) {
        return as_fail(error, AS_BAD_INPUT, "--%s would overwrite the input %.600s", flag,
                       claim->name);
    }
    if (strcmp(claim->flag, flag) == 0) {
        return as_fail(error, AS_BAD_INPUT, "--%s would write twice to %.600s, through a link",
                       flag, claim->name);
    }
    return as_fail(error, AS_BAD_INPUT, "--%s and --%s would both write to %.600s", claim->flag,
                   flag, claim->name);
}

static bool is_new_member(const FilePlace *place, const Outputs *outputs) {
    const char *series = outputs_series(outputs);
    char folder[PATH_MAX];
    return series && !place->exists &&
           particle_series_may_write(series, outputs->frame_limit, place->base) &&
           file_name_sibling(series, ".", folder) && file_place_is_in(place, folder);
}

// Most of a take's files are named after their keys, such as path-1.csv and stencil.png.
static bool belongs_to_a_take(const char *base) {
    char key[NAME_MAX + 1] = "";
    text_append(key, sizeof key, "%.*s", (int)strcspn(base, "-."), base);
    for (SectionKind kind = 0; kind < SECTION_KINDS; kind++) {
        const Setting *setting = setting_find(kind, key);
        if (setting && setting->type == VALUE_FILE_NAME) {
            return true;
        }
    }
    return text_same(base, take_config_name(1).text) || text_same(base, TAKE_CACHE_NAME) ||
           (word_is_among((Word){key, strlen(key)}, "sitting sizes view") &&
            !text_same(output_extension(base), ".png"));
}

static bool check_files_to_come(const Claim *claim, const Outputs *outputs, AsError *error) {
    const FilePlace *place = &claim->place;
    if (is_new_member(place, outputs)) {
        return refuse(claim, "particles", error);
    }
    const bool is_in_take = outputs->take_folder && file_place_is_in(place, outputs->take_folder);
    return !(claim->flag && is_in_take && belongs_to_a_take(place->base)) ||
           refuse(claim, outputs->take_flag, error);
}

static int compare_claims(const void *first, const void *second) {
    const Claim *a = first, *b = second;
    const int order = file_place_compare(&a->place, &b->place);
    return order != 0 ? order : (a->number > b->number) - (a->number < b->number);
}

bool output_clashes_check(const Outputs *outputs, const AsScene *scene, AsError *error) {
    Claims claims = {0};
    bool ok = claim_all(&claims, outputs, scene, error);
    if (claims.count > 0) {
        qsort(claims.at, claims.count, sizeof *claims.at, compare_claims);
    }
    for (size_t i = 0; ok && i < claims.count; i++) {
        const Claim *claim = &claims.at[i];
        const bool clashes =
            i > 0 && claim->flag && file_place_compare(&claim[-1].place, &claim->place) == 0;
        ok = clashes ? refuse(&claim[-1], claim->flag, error)
                     : check_files_to_come(claim, outputs, error);
    }
    for (size_t i = 0; i < claims.count; i++) {
        free(claims.at[i].name);
    }
    free(claims.at);
    return ok;
}
