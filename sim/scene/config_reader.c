// inih picks out the keys. As commonly built it cuts long lines, hides empty sections and joins
// indented lines, so headers and whole values are taken from the lines on their way to it.
#include "sim/scene/config_reader.h"

#include "sim/base/error.h"
#include "sim/io/input_file.h"
#include "sim/io/text.h"
#include "sim/io/text_stream.h"

#include <ctype.h>
#include <ini.h>
#include <string.h>

typedef struct ConfigReader {
    Config *config;
    ConfigSection *section;
    LineReader lines;
    char *setting_line; // given to inih and not yet answered
    AsError *error;
    bool failed;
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

// A # that starts the value is a colour, and one inside a word is part of a file name.
static char *cut_comment(char *text) {
    for (char *at = text; *at; at++) {
        if (*at == ';' || (*at == '#' && at > text && isspace((unsigned char)at[-1]))) {
            *at = '\0';
            break;
        }
    }
    return text_trim(text);
}

static bool read_setting(ConfigReader *reader, const char *key, char *line) {
    if (!reader->section) {
        return as_fail(reader->error, AS_BAD_INPUT, "\"%.80s\" comes before any [section]", key);
    }
    char *text = text_trim(line + strcspn(line, "=:") + 1);
    text = *text == '"' || *text == '\'' ? unquote(text, reader->error) : cut_comment(text);
    if (!text || !check_readable(text, reader->error)) {
        return false;
    }
    const Setting *setting = setting_find(reader->section->kind, key);
    if (setting && setting->type != VALUE_FILE_NAME) {
        text = text_trim(text_make_plain(text));
    }
    return config_set(reader->section, key, text, current_origin(reader), reader->error);
}

static int on_setting(void *context, const char *section, const char *key, const char *cut_value) {
    (void)section;
    (void)cut_value;
    ConfigReader *reader = context;
    char bare_key[128] = "";
    text_append(bare_key, sizeof bare_key, "%s", key);
    reader->failed =
        !read_setting(reader, text_trim(text_make_plain(bare_key)), reader->setting_line);
    reader->setting_line = NULL;
    return 1;
}

static char *next_setting_line(ConfigReader *reader) {
    for (char *line; (line = line_reader_next(&reader->lines, reader->error));) {
        if (reader->lines.bytes > MAX_CONFIG_BYTES) {
            reader->failed =
                !as_fail(reader->error, AS_BAD_INPUT, "the config is over the limit of 1 MiB");
            return NULL;
        }
        line = text_trim(line);
        if (*line != '[' && !is_blank_or_comment(line)) {
            return line;
        }
        if (*line == '[' && !read_header(reader, line)) {
            reader->failed = true;
            return NULL;
        }
    }
    reader->failed = reader->lines.failed;
    return NULL;
}

static char *feed_line(char *buffer, int size, void *context) {
    ConfigReader *reader = context;
    if (reader->failed || reader->setting_line) {
        return NULL;
    }
    reader->setting_line = next_setting_line(reader);
    if (!reader->setting_line) {
        return NULL;
    }
    // Short of a full buffer, which some versions take as a sign that the line goes on.
    (void)snprintf(buffer, (size_t)size, "%.*s\n", size - 3, reader->setting_line);
    return buffer;
}

bool config_read(Config *config, FILE *stream, AsError *error) {
    FILE *text = text_stream_open(stream, error);
    if (!text) {
        return blame_origin((Origin){config->file, 0}, error);
    }
    ConfigReader reader = {.config = config, .lines = {.stream = text}, .error = error};
    (void)ini_parse_stream(feed_line, &reader, on_setting, &reader);
    if (reader.setting_line) {
        reader.failed = true;
        as_fail(error, AS_BAD_INPUT,
                "got \"%.80s\", expected KEY = VALUE, [section] or a ; comment",
                reader.setting_line);
    }
    line_reader_free(&reader.lines);
    (void)fclose(text);
    return !reader.failed || blame_origin(current_origin(&reader), error);
}
