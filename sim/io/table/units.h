// The units in which a table may give its numbers.
#pragma once

#include "sim/io/text.h"

typedef enum Quantity {
    ANY_QUANTITY,
    QUANTITY_LENGTH,
    QUANTITY_TIME,
    QUANTITY_ANGLE,
    QUANTITY_SHARE,
    QUANTITY_SPEED, // from here on, units of two words, which count only where they are asked for
    QUANTITY_FLOW,
    QUANTITIES
} Quantity;

typedef enum Unit {
    NO_UNIT,
    UNIT_M,
    UNIT_CM,
    UNIT_MM,
    UNIT_UM,
    UNIT_NM,
    UNIT_MIL,
    UNIT_IN,
    UNIT_FT,
    UNIT_S,
    UNIT_MS,
    UNIT_US,
    UNIT_NS,
    UNIT_MIN,
    UNIT_H,
    UNIT_DEG,
    UNIT_RAD,
    UNIT_MRAD,
    UNIT_GON,
    UNIT_TURN,
    UNIT_FRACTION,
    UNIT_PERCENT,
    UNIT_M_S,
    UNIT_CM_S,
    UNIT_MM_S,
    UNIT_IN_S,
    UNIT_FT_S,
    UNIT_M_MIN,
    UNIT_CM_MIN,
    UNIT_MM_MIN,
    UNIT_IN_MIN,
    UNIT_G_S,
    UNIT_G_MIN,
    UNIT_KG_MIN,
    UNIT_KG_H,
    UNIT_ML_S, // from here on by volume, and converted as if 1 mL weighed 1 g
    UNIT_ML_MIN,
    UNIT_L_MIN,
    UNITS
} Unit;

Quantity unit_quantity(Unit unit); // ANY_QUANTITY for NO_UNIT
const char *unit_symbol(Unit unit);
Unit unit_named(Word word, Quantity quantity); // or NO_UNIT

// Reads text such as "(mm)", "in mm", "Position [mm]" or "Units: s, mm" into the unit that it
// states for each quantity. False if it says anything else, or two things of one quantity.
bool units_stated(const char *text, Unit stated[QUANTITIES]);

// The same for text that may speak of one quantity only. `*unit` is NO_UNIT if it states none.
bool unit_stated(const char *text, Quantity quantity, Unit *unit);

// 7 cm, 70 mm and 0.07 m come out as the very same number of metres.
double unit_convert(double value, Unit from, Unit to);

void units_append_allowed(char *text, size_t size, Quantity quantity); // "m, cm or mm"
