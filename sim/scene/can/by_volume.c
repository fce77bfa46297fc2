#include "sim/scene/can/by_volume.h"

#include "sim/base/error.h"
#include "sim/def/flow.h"

// Also if an override has since gone over to mass: that does not make a gun a spray can.
static bool was_ever_set(const ConfigSection *section, const char *key) {
    const ConfigEntry *entry = config_entry(section, key);
    while (entry && text_same(entry->text, setting_find(SECTION_CAN, key)->word)) {
        entry = entry->replaced;
    }
    return entry != NULL;
}

bool by_volume_apply(ByVolume given, ConfigSection *section, AsCanDef *can, AsError *error) {
    if (!was_ever_set(section, "flow_ml_min") && !was_ever_set(section, "solids_by_volume")) {
        return true;
    }
    if (!config_entry(section, "propellant")) {
        can->propellant = 0;
        if (!config_set(section, "propellant", "0", section->origin, error)) {
            return false;
        }
    }
    const double liquid = 1 - can->propellant;
    if (liquid == 0) {
        as_fail(error, AS_BAD_INPUT, "got 1, which leaves no paint; expected less");
        return blame_setting(section, "propellant", error);
    }
    if (given.solids > 0) {
        const double solids_kg_m3 = given.solids * can->solids_density;
        const double solvent_kg_m3 = (1 - given.solids) * can->solvent_density;
        can->solids = liquid * solids_kg_m3 / (solids_kg_m3 + solvent_kg_m3);
    }
    if (given.flow_ml_min > 0) {
        can->flow_g_s = given.flow_ml_min / 60 / as_ml_per_g(can);
    }
    return true;
}
