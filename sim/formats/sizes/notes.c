#include "sim/formats/sizes/notes.h"

#include "sim/formats/sizes/header.h"
#include "sim/io/table/cell.h"

#include <ctype.h>
#include <string.h>

static const char basis_labels[] = "distributionbase distributionbasis distributiontype "
                                   "distribution resulttransformtype resulttype basis weighting";
static const char median_labels[] = "mediansize mediandiameter median dv50 dx50 d50 x50 dv05 d05";

static const char *after_label(const char *text, const char *labels) {
    text += strspn(text, "#\" \t");
    for (Word label; text_next_word(&labels, &label);) {
        const char *rest = text_after_name(text, label);
        if (rest && !isalnum((unsigned char)*rest)) {
            return rest;
        }
    }
    return NULL;
}

static unsigned read_basis(const char *text) {
    char first[32] = "";
    text += strspn(text, "\" \t,;:=|");
    text_append(first, sizeof first, "%.*s", (int)strcspn(text, "\" \t,;|"), text);
    const unsigned says = size_words_of(first).says;
    return says == SAYS_VOLUME || says == SAYS_NUMBER || says == SAYS_OTHER ? says : 0;
}

static double read_median(const char *text) {
    char first[32] = "";
    text += strcspn(text, "0123456789");
    size_t length = strspn(text, "0123456789");
    if (text[length] == '.' || text[length] == ',') {
        length += 1 + strspn(text + length + 1, "0123456789");
    }
    text_append(first, sizeof first, "%.*s", (int)length, text);
    CellNumber number;
    return table_cell_number(first, QUANTITY_LENGTH, &number) ? number.value : 0;
}

void size_notes_read(SizeNotes *notes, const char *text) {
    const char *basis = after_label(text, basis_labels), *median = after_label(text, median_labels);
    if (basis && !notes->basis) {
        notes->basis = read_basis(basis);
    }
    if (median && notes->median_um == 0) {
        notes->median_um = read_median(median);
    }
}
