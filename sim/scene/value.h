// A setting's value, to and from text. `owner` is the struct that the setting's offset is in.
#pragma once

#include "sim/scene/settings.h"

typedef struct ValueText {
    char text[160];
} ValueText;

// On failure the message says what is allowed, and the caller adds where.
bool value_parse(const Setting *setting, const char *text, void *owner, AsError *error);
ValueText value_format(const Setting *setting, const void *owner);
const char *value_file(const Setting *setting, const void *owner); // NULL if it names none
ValueText value_allowed(const Setting *setting);
