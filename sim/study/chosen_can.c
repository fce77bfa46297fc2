#include "sim/study/chosen_can.h"

#include "sim/base/error.h"
#include "sim/io/text.h"

int can_chosen(const AsScene *scene, const char *name, const char *flag, AsError *error) {
    const int count = scene->def.can_count;
    for (int i = 0; i < count; i++) {
        if (name ? text_same(name, scene->cans[i].name) : count == 1) {
            return i;
        }
    }
    if (count == 0) {
        as_fail(error, AS_BAD_INPUT, "%s needs a can; add one with --set can.NAME", flag);
    } else if (name) {
        as_fail(error, AS_BAD_INPUT, "--can: there is no can named \"%.80s\"", name);
    } else {
        as_fail(error, AS_BAD_INPUT, "%s is for one can, so choose it with --can NAME", flag);
    }
    for (int i = 0; i < count; i++) {
        text_append(error->message, sizeof error->message, "%s %s", i == 0 ? "; the cans are" : ",",
                    scene->cans[i].name);
    }
    return AS_NO_CAN;
}
