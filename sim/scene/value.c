#include "sim/scene/value.h"

#include "sim/base/error.h"
#include "sim/formats/color_text.h"
#include "sim/io/text.h"
#include "sim/scene/state.h"

#include <assert.h>
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#define MAX_NUMBERS 3
#define APPEND(value, ...) text_append((value)->text, sizeof(value)->text, __VA_ARGS__)

static int number_count(ValueType type) {
    if (type == VALUE_VECTOR) {
        return 3;
    }
    return type == VALUE_SIZE || type == VALUE_PIXELS ? 2 : 1;
}

static bool is_stored_as_int(ValueType type) {
    return type == VALUE_INT || type == VALUE_PIXELS;
}

static bool is_in_range(const Setting *setting, double value) {
    return (setting->above_min ? value > setting->min : value >= setting->min) &&
           value <= setting->max;
}

static bool has_comma_between_digits(const char *text) {
    for (const char *at = strchr(text, ','); at; at = strchr(at + 1, ',')) {
        if (at > text && isdigit((unsigned char)at[-1]) && isdigit((unsigned char)at[1])) {
            return true;
        }
    }
    return false;
}

static bool is_word(const Setting *setting, const char *text) {
    return setting->word && text_same(text, setting->word);
}

// Read with an exponent, 45.3 % is the very same number as 0.453.
static bool read_percentage(const char *text, double *share) {
    const size_t digits = strcspn(text, " %");
    char number[200] = "";
    text_append(number, sizeof number, "%.*se-2", (int)digits, text);
    return strcmp(text + digits + strspn(text + digits, " "), "%") == 0 &&
           text_to_real(number, share);
}

static bool read_number(const Setting *setting, const char *text, double *number) {
    if (setting->word_for_each && is_word(setting, text)) {
        *number = setting->word_value;
        return true;
    }
    return text_to_real(text, number) && is_in_range(setting, *number) &&
           (!is_stored_as_int(setting->type) || *number == floor(*number));
}

static bool split_numbers(const Setting *setting, const char *text, int count, double *numbers) {
    const char *separators = count == 2 ? " \t,xX" : " \t,"; // a size may be 1280x720
    const bool may_hold_decimal_comma = has_comma_between_digits(text);
    for (int i = 0; i < count; i++) {
        char word[128] = "";
        size_t length = strcspn(text, separators);
        if (length >= sizeof word) {
            return false;
        }
        memcpy(word, text, length);
        if (!read_number(setting, word, &numbers[i])) {
            return false;
        }
        text += length;
        text += strspn(text, " \t");
        if (i + 1 < count && *text && strchr(separators, *text)) {
            text += 1 + strspn(text + 1, " \t");
        } else if (i + 1 < count && may_hold_decimal_comma) {
            return false; // "0,5 1" is not the three numbers that it could be read as
        }
    }
    return *text == '\0';
}

static bool read_numbers(const Setting *setting, const char *text, double *numbers) {
    if (setting->is_share && read_percentage(text, numbers)) {
        return is_in_range(setting, *numbers);
    }
    const int count = number_count(setting->type);
    if (!split_numbers(setting, text, count, numbers)) {
        return false;
    }
    bool is_zero = true;
    for (int i = 0; i < count; i++) {
        is_zero = is_zero && numbers[i] == 0;
    }
    return !(setting->is_direction && is_zero);
}

static bool parse_numbers(const Setting *setting, const char *text, char *field) {
    const bool is_other_word = setting->other_word && text_same(text, setting->other_word);
    const double meant = is_other_word ? setting->other_value : setting->word_value;
    double numbers[MAX_NUMBERS] = {meant, meant, meant};
    if (!is_other_word && !is_word(setting, text) && !read_numbers(setting, text, numbers)) {
        return false;
    }
    for (size_t i = 0; i < (size_t)number_count(setting->type); i++) {
        if (is_stored_as_int(setting->type)) {
            memcpy(field + i * sizeof(int), &(int){(int)numbers[i]}, sizeof(int));
        } else {
            memcpy(field + i * sizeof(double), &numbers[i], sizeof(double));
        }
    }
    return true;
}

static bool parse_count(const Setting *setting, const char *text, uint64_t *count) {
    if (is_word(setting, text)) {
        *count = (uint64_t)setting->word_value;
        return true;
    }
    return text_to_count(text, count) && is_in_range(setting, (double)*count);
}

static bool parse_choice(const Setting *setting, const char *text, void *field) {
    for (int i = 0; setting->choices[i]; i++) {
        if (text_same(text, setting->choices[i])) {
            memcpy(field, &i, sizeof i);
            return true;
        }
    }
    return false;
}

static bool parse_palette(const Setting *setting, const char *text, Palette *palette) {
    *palette = standard_palette;
    return is_word(setting, text) || palette_from_text(text, palette);
}

static bool parse_field(const Setting *setting, const char *text, void *field) {
    switch (setting->type) {
    case VALUE_COUNT:
        return parse_count(setting, text, field);
    case VALUE_SWITCH:
        return text_to_switch(text, field);
    case VALUE_CHOICE:
        return parse_choice(setting, text, field);
    case VALUE_COLOR:
        return color_from_text(text, field);
    case VALUE_PALETTE:
        return parse_palette(setting, text, field);
    case VALUE_FILE_NAME:
        return *text != '\0';
    default:
        return parse_numbers(setting, text, field);
    }
}

bool value_parse(const Setting *setting, const char *text, void *owner, AsError *error) {
    if (parse_field(setting, text, (char *)owner + setting->offset)) {
        return true;
    }
    as_fail(error, AS_BAD_INPUT, "got \"%.80s\", expected %s", text, value_allowed(setting).text);
    if (setting->unit) {
        text_append(error->message, sizeof error->message, " (%s)", setting->unit);
    }
    if (setting->type == VALUE_COLOR || setting->type == VALUE_PALETTE) {
        text_append(error->message, sizeof error->message, ": ");
        color_append_names(error->message, sizeof error->message);
    } else if (has_comma_between_digits(text)) {
        text_append(error->message, sizeof error->message,
                    "; write numbers with a decimal point and no comma inside");
    } else if (setting->is_share) {
        text_append(error->message, sizeof error->message,
                    "; a percentage needs its sign, as in 45 %%");
    }
    return false;
}

static double load_number(const Setting *setting, const char *field, size_t index) {
    if (is_stored_as_int(setting->type)) {
        int whole = 0;
        memcpy(&whole, field + index * sizeof whole, sizeof whole);
        return whole;
    }
    double real = 0;
    memcpy(&real, field + index * sizeof real, sizeof real);
    return real;
}

static void format_numbers(const Setting *setting, const void *field, ValueText *value) {
    const size_t count = (size_t)number_count(setting->type);
    size_t words = 0;
    for (size_t i = 0; i < count; i++) {
        const double number = load_number(setting, field, i);
        const bool has_word = setting->word && (number == setting->word_value || isnan(number));
        words += has_word;
        const RealText digits = text_from_real(number);
        APPEND(value, "%s%s", i > 0 ? " " : "", has_word ? setting->word : digits.text);
    }
    if (setting->word && words == count) {
        value->text[strlen(setting->word)] = '\0';
    }
}

static void format_count(const Setting *setting, const uint64_t *count, ValueText *value) {
    if (setting->word && (double)*count == setting->word_value) {
        APPEND(value, "%s", setting->word);
    } else {
        APPEND(value, "%" PRIu64, *count);
    }
}

static void format_palette(const Setting *setting, const Palette *palette, ValueText *value) {
    static_assert(MAX_PALETTE_COLORS * sizeof "#rrggbb" <= sizeof value->text, "all must fit");
    if (palette->count == STANDARD_COLORS &&
        memcmp(palette->colors, standard_palette.colors, STANDARD_COLORS * sizeof(AsColor)) == 0) {
        APPEND(value, "%s", setting->word);
        return;
    }
    for (int i = 0; i < palette->count; i++) {
        APPEND(value, "%s%s", i > 0 ? "," : "", color_to_text(palette->colors[i]).text);
    }
}

static bool is_built_in(const Setting *setting, const char *const *file) {
    return *file && *file == setting_built_in(setting, *file);
}

ValueText value_format(const Setting *setting, const void *owner) {
    const void *field = (const char *)owner + setting->offset;
    ValueText value = {""};
    switch (setting->type) {
    case VALUE_COUNT:
        format_count(setting, field, &value);
        break;
    case VALUE_SWITCH:
        APPEND(&value, "%s", *(const bool *)field ? "on" : "off");
        break;
    case VALUE_CHOICE:
        APPEND(&value, "%s", setting->choices[*(const unsigned *)field]);
        break;
    case VALUE_COLOR:
        APPEND(&value, "%s", color_to_text(*(const AsColor *)field).text);
        break;
    case VALUE_PALETTE:
        format_palette(setting, field, &value);
        break;
    case VALUE_FILE_NAME:
        APPEND(&value, "%s",
               is_built_in(setting, field) ? *(const char *const *)field : setting->word);
        break;
    default:
        format_numbers(setting, field, &value);
    }
    return value;
}

const char *value_file(const Setting *setting, const void *owner) {
    const void *field = (const char *)owner + setting->offset;
    return setting->type == VALUE_FILE_NAME && !is_built_in(setting, field)
               ? *(const char *const *)field
               : NULL;
}

static void append_choices(const char *const *choices, ValueText *allowed) {
    APPEND(allowed, "%s", choices[0]);
    for (int i = 1; choices[i]; i++) {
        APPEND(allowed, "%s%s", choices[i + 1] ? ", " : " or ", choices[i]);
    }
}

static void append_range(const Setting *setting, ValueText *allowed) {
    APPEND(allowed, setting->above_min ? " above %s, up to " : " from %s to ",
           text_from_real(setting->min).text);
    APPEND(allowed, "%s", isinf(setting->max) ? "2^63 - 1" : text_from_real(setting->max).text);
}

ValueText value_allowed(const Setting *setting) {
    static const char *const nouns[] = {
        [VALUE_REAL] = "a number",
        [VALUE_COUNT] = "a whole number",
        [VALUE_INT] = "a whole number",
        [VALUE_SWITCH] = "on or off",
        [VALUE_CHOICE] = "",
        [VALUE_COLOR] = "#rrggbb or a colour name",
        [VALUE_PALETTE] = "up to 20 colours, each #rrggbb or a name",
        [VALUE_VECTOR] = "three numbers",
        [VALUE_SIZE] = "two numbers",
        [VALUE_PIXELS] = "two whole numbers",
        [VALUE_FILE_NAME] = "a file name",
    };
    ValueText allowed = {""};
    APPEND(&allowed, "%s", nouns[setting->type]);
    if (setting->choices) {
        append_choices(setting->choices, &allowed);
    }
    if (setting->min < setting->max) {
        append_range(setting, &allowed);
    }
    if (setting->is_direction) {
        APPEND(&allowed, ", not all zero");
    }
    for (const char *const *word = setting->built_in; word && *word; word++) {
        APPEND(&allowed, ", %s", *word);
    }
    if (setting->other_word) {
        APPEND(&allowed, ", %s", setting->other_word);
    }
    if (setting->word) {
        APPEND(&allowed, ", or %s%s", setting->word,
               setting->word_for_each ? " for one or both" : "");
    }
    return allowed;
}
