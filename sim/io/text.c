#include "sim/io/text.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unicode/uchar.h>
#include <unicode/ustring.h>

#define LONGEST_SUGGESTION 64

#define WORD_GAPS " \t\n_-.,:;/()[]{}="
#define SIGN_WORDS "%<>"

// The ASCII character that stands for a typeset one, or 0.
static char plain_form(UChar32 character) {
    if (u_isUWhiteSpace(character)) {
        return ' ';
    }
    if (u_hasBinaryProperty(character, UCHAR_DASH)) {
        return '-';
    }
    const bool is_full_width = character >= u'！' && character <= u'～';
    return is_full_width ? (char)(character - u'！' + '!') : '\0';
}

char *text_make_plain(char *text) {
    char *to = text;
    for (const char *from = text; *from;) {
        if (isascii(*from)) {
            *to++ = *from++;
            continue;
        }
        int32_t length = 0;
        UChar32 character = 0;
        U8_NEXT_OR_FFFD((const uint8_t *)from, length, -1, character);
        const char plain = plain_form(character);
        if (plain) {
            *to++ = plain;
        } else if (u_charType(character) != U_FORMAT_CHAR) {
            memmove(to, from, (size_t)length);
            to += length;
        }
        from += length;
    }
    *to = '\0';
    return text;
}

static size_t space_length(const char *text) {
    if (text[0] == '\xc2' && text[1] == '\xa0') { // the no-break space of pasted text
        return 2;
    }
    return isspace((unsigned char)*text) ? 1 : 0;
}

char *text_trim(char *text) {
    while (space_length(text) > 0) {
        text += space_length(text);
    }
    char *end = text;
    for (char *at = text; *at;) {
        size_t space = space_length(at);
        at += space > 0 ? space : 1;
        end = space > 0 ? end : at;
    }
    *end = '\0';
    return text;
}

char *text_after_bom(char *text) {
    return text_starts_with(text, "\xef\xbb\xbf") ? text + 3 : text;
}

bool text_same(const char *a, const char *b) {
    return strcasecmp(a, b) == 0;
}

bool text_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_is_utf8(const char *text) {
    UErrorCode status = U_ZERO_ERROR;
    u_strFromUTF8(NULL, 0, NULL, text, -1, &status);
    return status != U_INVALID_CHAR_FOUND;
}

bool text_next_word(const char **text, Word *word) {
    word->text = *text + strspn(*text, WORD_GAPS);
    word->length = strcspn(word->text, WORD_GAPS SIGN_WORDS);
    word->length += word->length == 0 && *word->text;
    *text = word->text + word->length;
    return word->length > 0;
}

bool word_is_among(Word word, const char *list) {
    while (*list) {
        const size_t length = strcspn(list, " ");
        if (length == word.length && strncasecmp(list, word.text, length) == 0) {
            return true;
        }
        list += length + (list[length] == ' ');
    }
    return false;
}

const char *text_after_name(const char *text, Word name) {
    for (size_t i = 0; i < name.length; i++) {
        text += i > 0 ? strspn(text, WORD_GAPS) : 0;
        if (tolower((unsigned char)*text++) != name.text[i]) {
            return NULL;
        }
    }
    return text;
}

void text_append(char *text, size_t size, const char *format, ...) {
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}

void text_write_quoted(const char *prefix, const char *text, FILE *stream) {
    (void)fprintf(stream, "\"%s", prefix);
    for (; *text; text++) {
        (void)fprintf(stream, *text == '"' ? "%c\"" : "%c", *text);
    }
    (void)fputc('"', stream);
}

void text_write_markup(FILE *page, const char *text) {
    const bool is_utf8 = text_is_utf8(text);
    for (; *text; text++) {
        const unsigned char byte = (unsigned char)*text;
        if (strchr("<>&\"'", byte)) {
            (void)fprintf(page, "&#%d;", byte);
        } else {
            const bool is_control = byte < ' ' && byte != '\n' && byte != '\t';
            (void)fputc(is_control || (byte >= 0x80 && !is_utf8) ? '?' : byte, page);
        }
    }
}

bool text_to_real(const char *text, double *value) {
    char *end = NULL;
    *value = strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*value) && !strpbrk(text, "xX");
}

bool text_to_count(const char *text, uint64_t *count) {
    if (*text && text[strspn(text, "0123456789")] == '\0') {
        *count = strtoull(text, NULL, 10);
        return *count <= INT64_MAX;
    }
    double value = 0;
    if (!text_to_real(text, &value) || value < 0 || value >= 0x1p63 || value != floor(value)) {
        return false;
    }
    *count = (uint64_t)value;
    return true;
}

bool text_to_switch(const char *text, bool *is_on) {
    static const char *const words[] = {"off", "on", "false", "true", "no", "yes", "0", "1"};
    for (int i = 0; i < COUNT_OF(words); i++) {
        if (text_same(text, words[i])) {
            *is_on = i % 2 == 1;
            return true;
        }
    }
    return false;
}

RealText text_from_real(double value) {
    RealText real;
    for (int digits = 6; digits <= 17; digits++) {
        (void)snprintf(real.text, sizeof real.text, "%.*g", digits, value);
        if (strtod(real.text, NULL) == value) {
            break;
        }
    }
    char *exponent = strchr(real.text, 'e');
    if (exponent) { // 1e6 rather than 1e+06
        long power = strtol(exponent + 1, NULL, 10);
        *exponent = '\0';
        text_append(real.text, sizeof real.text, "e%ld", power);
    }
    return real;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t edit_distance(const char *typed, const char *word, size_t word_length) {
    size_t row[LONGEST_SUGGESTION + 1];
    for (size_t j = 0; j <= word_length; j++) {
        row[j] = j;
    }
    for (size_t i = 0; typed[i]; i++) {
        size_t diagonal = i;
        row[0] = i + 1;
        for (size_t j = 1; j <= word_length; j++) {
            bool differs = tolower((unsigned char)typed[i]) != tolower((unsigned char)word[j - 1]);
            size_t replaced = diagonal + differs;
            diagonal = row[j];
            row[j] = smaller(replaced, smaller(row[j], row[j - 1]) + 1);
        }
    }
    return row[word_length];
}

void suggestion_offer(Suggestion *suggestion, const char *word) {
    size_t word_length = strlen(word);
    size_t typed_length = strlen(suggestion->typed);
    if (word_length > LONGEST_SUGGESTION || typed_length > LONGEST_SUGGESTION) {
        return;
    }
    // A key without its unit, such as cone for cone_deg, is as near as one slip.
    bool is_start = typed_length >= 3 && strncasecmp(suggestion->typed, word, typed_length) == 0;
    size_t distance = is_start ? 1 : edit_distance(suggestion->typed, word, word_length);
    bool is_near = distance <= 2 + word_length / 8 && distance < word_length;
    if (is_near && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = word;
        suggestion->distance = distance;
    }
}
