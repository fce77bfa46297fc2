#include "sim/study/chosen_can.h"

#include "sim/base/error.h"
#include "sim/io/text.h"

static int list_cans(const AsScene *scene, AsError *error) {
    for (int i = 0; i < scene->def.can_count; i++) {
        text_append(error->message, sizeof error->message, "%s %s", i == 0 ? "; the cans are" : ",",
                    scene->cans[i].name);
    }
    return AS_NO_CAN;
}

int can_named(const AsScene *scene, const char *name, AsError *error) {
    const int can = scene_find_can(scene, name);
    if (can != AS_NO_CAN) {
        return can;
    }
    as_fail(error, AS_BAD_INPUT, "there is no can named \"%.80s\"", name);
    return list_cans(scene, error);
}

int can_chosen(const AsScene *scene, const char *name, const char *flag, AsError *error) {
    if (scene->def.can_count == 0) {
        as_fail(error, AS_BAD_INPUT, "%s needs a can; add one with --set can.NAME", flag);
        return AS_NO_CAN;
    }
    if (!name && scene->def.can_count > 1) {
        as_fail(error, AS_BAD_INPUT, "%s is for one can, so choose it with --can NAME", flag);
        return list_cans(scene, error);
    }
    const int can = name ? can_named(scene, name, error) : 0;
    if (can == AS_NO_CAN) {
        as_fail(error, AS_BAD_INPUT, "--can: %s", error->message);
    }
    return can;
}
