#include "sim/scene/config_reader.h"

#include "sim/base/error.h"
#include "sim/io/input_file.h"
#include "sim/io/text.h"
#include "sim/io/text_stream.h"

#include <ctype.h>
#include <string.h>

typedef struct ConfigReader {
    Config *config;
    ConfigSection *section;
    bool is_in_take_header;
    LineReader lines;
    AsError *error;
} ConfigReader;

static Origin current_origin(const ConfigReader *reader) {
    return (Origin){reader->config->file, reader->lines.number};
}

static bool is_blank_or_comment(char *text) {
    text = text_trim(text);
    return *text == '\0' || *text == ';' || *text == '#';
}

// Comments may be in any encoding, but a name that is misread would be another name.
static bool check_readable(const char *text, AsError *error) {
    return !strstr(text, UNREADABLE) ||
           as_fail(error, AS_BAD_INPUT, "\"%.80s\" is not UTF-8; save the file as UTF-8", text);
}

static bool read_header(ConfigReader *reader, char *line) {
    char *end = strchr(line, ']');
    if (!end || !is_blank_or_comment(end + 1)) {
        return as_fail(reader->error, AS_BAD_INPUT, "expected [section] on a line of its own");
    }
    *end = '\0';
    if (!check_readable(line + 1, reader->error)) {
        return false;
    }
    reader->is_in_take_header = text_same(text_trim(line + 1), TAKE_SECTION);
    if (reader->is_in_take_header) {
        reader->config->take = (TakeHeader){.format = TAKE_FORMAT, .sitting = 1};
        return true;
    }
    reader->section =
        config_open_section(reader->config, line + 1, current_origin(reader), reader->error);
    return reader->section != NULL;
}

// Two quotes in a row stand for one.
static char *unquote(char *text, AsError *error) {
    const char quote = text[0];
    char *to = text;
    for (char *from = text + 1; *from; from++) {
        if (*from == quote && *++from != quote) {
            *to = '\0';
            if (is_blank_or_comment(from)) {
                return text_trim(text);
            }
            break;
        }
        *to++ = *from;
    }
    as_fail(error, AS_BAD_INPUT, "a value that starts with a quote must end with one");
    return NULL;
}

// A # that starts the value is a colour, and one inside a word is part of a file name. In a list of
// colours, any word may start with one.
static char *cut_comment(char *text, bool lists_colors) {
    for (char *at = text; *at; at++) {
        if (*at == ';' || (*at == '#' && at > text && isspace((unsigned char)at[-1]) &&
                           !(lists_colors && isalnum((unsigned char)at[1])))) {
            *at = '\0';
            break;
        }
    }
    return text_trim(text);
}

static bool read_setting(ConfigReader *reader, char *line) {
    char *sign = line + strcspn(line, "=:;");
    if (*sign != '=' && *sign != ':') {
        return as_fail(reader->error, AS_BAD_INPUT,
                       "got \"%.80s\", expected KEY = VALUE, [section] or a ; comment", line);
    }
    *sign = '\0';
    const char *key = text_trim(text_make_plain(line));
    if (!reader->section && !reader->is_in_take_header) {
        return as_fail(reader->error, AS_BAD_INPUT, "\"%.80s\" comes before any [section]", key);
    }
    char *text = text_trim(sign + 1);
    const Setting *setting =
        reader->is_in_take_header ? NULL : setting_find(reader->section->kind, key);
    text = *text == '"' || *text == '\''
               ? unquote(text, reader->error)
               : cut_comment(text, setting && setting->type == VALUE_PALETTE);
    if (!text || !check_readable(text, reader->error)) {
        return false;
    }
    if (reader->is_in_take_header) {
        return take_header_set(&reader->config->take, key, text_trim(text_make_plain(text)),
                               reader->error);
    }
    if (setting && setting->type != VALUE_FILE_NAME) {
        text = text_trim(text_make_plain(text));
    }
    return config_set(reader->section, key, text, current_origin(reader), reader->error);
}

bool config_read(Config *config, const void *bytes, size_t size, AsError *error) {
    FILE *stream = input_open_bytes(bytes, size, error);
    FILE *text = stream ? text_stream_open(stream, error) : NULL;
    ConfigReader reader = {.config = config, .lines = {.stream = text}, .error = error};
    bool ok = text != NULL, awaits_end = false;
    for (char *line; ok && (line = line_reader_next(&reader.lines, error));) {
        line = text_trim(line);
        if (config->take.format == 0 && text_starts_with(line, TAKE_FIRST_LINE)) {
            config->take = TAKE_HEADER_OF_FORMAT_1; // unless a [take] follows
        }
        awaits_end = (awaits_end || text_starts_with(line, TAKE_WHOLE_FIRST_LINE)) &&
                     !text_starts_with(line, TAKE_LAST_LINE);
        ok = is_blank_or_comment(line) ||
             (*line == '[' ? read_header(&reader, line) : read_setting(&reader, line));
    }
    if (ok && awaits_end && !reader.lines.failed) {
        ok = as_fail(
            error, AS_BAD_INPUT,
            "the take is cut short; if you did that on purpose, end it with the line \"%s\"",
            TAKE_LAST_LINE);
    }
    line_reader_free(&reader.lines);
    if (text) {
        (void)fclose(text);
    }
    if (stream) {
        (void)fclose(stream);
    }
    return (ok && !reader.lines.failed) || blame_origin(current_origin(&reader), error);
}
