#include "sim/scene/take/sittings.h"

#include "sim/base/error.h"
#include "sim/io/input_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *sitting_file(const Config *config, TakeFileName name) {
    return input_resolve(config->file, name.text);
}

bool sitting_file_exists(const Config *config, const char *file) {
    return input_in_memory(config->source, file) ||
           (!input_in_memory(config->source, config->file) && access(file, F_OK) == 0);
}

bool sitting_find_next(const Config *config, char **file, AsError *error) {
    *file = NULL;
    if (config->take.format == 0) {
        return true;
    }
    char *next = sitting_file(config, take_config_name(config->take.sitting + 1));
    char *after_next = sitting_file(config, take_config_name(config->take.sitting + 2));
    const bool ok = (next && after_next) || as_fail(error, AS_FAILED, "out of memory");
    // If it is missing from the middle of the chain, reading it will say so.
    if (next && after_next &&
        (sitting_file_exists(config, next) || sitting_file_exists(config, after_next))) {
        *file = next;
    } else {
        free(next);
    }
    free(after_next);
    return ok;
}

bool sitting_check_order(const Config *before, const Config *next, AsError *error) {
    const uint64_t sitting = before->take.sitting + 1, frame = take_first_frame(before->take);
    return (next->take.sitting == sitting && next->take.start_frame >= frame) ||
           as_fail(error, AS_BAD_INPUT,
                   "%.400s: expected a [take] with sitting = %" PRIu64
                   " and a start_frame from %" PRIu64 ", as it follows %.400s",
                   next->file, sitting, frame, before->file);
}

static bool set_unless_given(Config *config, SectionKind kind, const char *key, const char *text,
                             AsError *error) {
    ConfigSection *section = &config->unnamed[kind];
    return config_entry(section, key) ||
           config_set(section, key, text, (Origin){config->file, 1}, error);
}

bool sitting_migrate(Config *config, AsError *error) {
    return config->take.format != 1 ||
           (set_unless_given(config, SECTION_FILM, "runs", "off", error) &&
            set_unless_given(config, SECTION_PAPER, "stencil_size", "paper", error));
}

void sitting_rename_cans(Config *config) {
    for (int i = 0; config->take.sitting > 1 && i < config->can_count; i++) {
        char *name = config->cans[i].name;
        char ending[32] = "";
        text_append(ending, sizeof ending, "-in-sitting-%" PRIu64, config->take.sitting);
        if (strlen(name) + strlen(ending) > MAX_NAME_BYTES) {
            (void)snprintf(name, MAX_NAME_BYTES, "can-%d", i + 1);
        }
        text_append(name, MAX_NAME_BYTES + 1, "%s", ending);
    }
}
