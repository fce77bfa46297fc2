#include "sim/paths/gcode/block.h"

#include "sim/base/error.h"
#include "sim/io/text.h"

#include <ctype.h>
#include <string.h>

#define DIGITS "0123456789"
#define LONGEST_NUMBER 63
#define LARGEST_NUMBER 1e9

// Passes over spaces and comments, which may stand anywhere.
static const char *skip_gaps(const char *at) {
    for (at += strspn(at, " \t"); *at == '('; at += strspn(at, " \t")) {
        for (int depth = 0; *at;) {
            depth += (*at == '(') - (*at == ')');
            at++;
            if (depth == 0) {
                break;
            }
        }
    }
    return at;
}

// G-code has no exponents, but scripts write them: 1e-05. A printer's E word has no such form.
static size_t exponent_length(const char *at) {
    return (*at == 'e' || *at == 'E') && (at[1] == '-' || at[1] == '+') &&
                   strspn(at + 2, DIGITS) == 2 && at[4] != '.' && (*at == 'e' || at[2] == '0')
               ? 4
               : 0;
}

// NaN if there is none.
static bool read_number(const char **at, char letter, double *value, AsError *error) {
    char text[LONGEST_NUMBER + 5] = "";
    size_t length = 0;
    const char *end = *at;
    for (const char *next = skip_gaps(end);
         *next && strchr("+-." DIGITS, *next) && length < LONGEST_NUMBER;
         next = end + strspn(end, " \t")) {
        text[length++] = *next;
        end = next + 1;
    }
    const size_t exponent = length > 0 ? exponent_length(end) : 0;
    memcpy(text + length, end, exponent);
    *at = end + exponent;
    *value = NAN;
    return length == 0 || (text_to_real(text, value) && fabs(*value) <= LARGEST_NUMBER) ||
           as_fail(error, AS_BAD_INPUT, "%c: got \"%s\", expected a number from -1e9 to 1e9",
                   letter, text);
}

static bool refuse_sign(const char *at, AsError *error) {
    if (*at == '#' || *at == '[' || *at == '<' || *at == '{') {
        return as_fail(
            error, AS_BAD_INPUT,
            "variables and expressions are not read; write the program out in plain numbers");
    }
    return as_fail(error, AS_BAD_INPUT, "cannot read \"%.40s\" as G-code%s", at,
                   *at == ',' ? "; write numbers with a decimal point, and no commas" : "");
}

static bool add_word(Block *block, char letter, double value, AsError *error) {
    if (letter != 'G' && letter != 'M') {
        if (block_has(block, letter)) {
            return as_fail(error, AS_BAD_INPUT, "%c comes twice in one line", letter);
        }
        block->letters |= 1U << (letter - 'A');
        block->values[letter - 'A'] = value;
        return true;
    }
    int *count = letter == 'G' ? &block->g_count : &block->m_count;
    if (!(value >= 0 && value < 1e5) || *count == MAX_BLOCK_CODES) {
        return as_fail(error, AS_BAD_INPUT,
                       "expected %c with the number of a code, at most %d times in a line", letter,
                       MAX_BLOCK_CODES);
    }
    (letter == 'G' ? block->g : block->m)[(*count)++] = (int)lround(10 * value);
    return true;
}

// M0, M1, M117 and M118 may go on with a message, and a printer's M862 with its name.
static bool ends_in_text(const Block *block) {
    const int code = block->m_count > 0 ? block->m[block->m_count - 1] / 10 : -1;
    return code == 117 || code == 118 || code == 862 ||
           (block->g_count == 0 && (code == 0 || code == 1));
}

bool block_read(const char *line, Block *block, AsError *error) {
    block->g_count = block->m_count = 0;
    block->letters = 0;
    const char *at = skip_gaps(line);
    if (*at == '%' || *at == '$') { // the tape's ends, and GRBL's own commands
        return true;
    }
    at += *at == '/'; // an optional line, which runs unless a switch on the machine is set
    // What follows a star is a checksum, and old files end with Ctrl+Z.
    for (at = skip_gaps(at); *at && !strchr(";*\x1a", *at) && !ends_in_text(block);
         at = skip_gaps(at)) {
        const char *word = at;
        const char letter = (char)toupper((unsigned char)*at++);
        double value = NAN;
        if (letter < 'A' || letter > 'Z') {
            return refuse_sign(word, error);
        }
        if (!read_number(&at, letter, &value, error)) {
            return false;
        }
        const char *next = skip_gaps(at);
        if (letter == 'O' && (*next == '<' || (isalpha((unsigned char)next[0]) &&
                                               isalpha((unsigned char)next[1]) && !isnan(value)))) {
            return as_fail(
                error, AS_BAD_INPUT,
                "loops and subroutines are not read; write the program out move by move");
        }
        if (isnan(value) && block->g_count + block->m_count == 0) {
            return refuse_sign(*next == '#' || *next == '[' ? next : word, error);
        }
        if (!add_word(block, letter, value, error)) {
            return false;
        }
    }
    return true;
}

bool block_has_any(const Block *block, const char *letters) {
    while (*letters && !block_has(block, *letters)) {
        letters++;
    }
    return *letters != '\0';
}

bool block_has_g(const Block *block, int tenths) {
    for (int i = 0; i < block->g_count; i++) {
        if (block->g[i] == tenths) {
            return true;
        }
    }
    return false;
}
