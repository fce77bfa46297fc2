// What an instrument writes beside a size table, as far as it helps to read the table.
#pragma once

typedef struct SizeNotes {
    unsigned basis;   // SAYS_VOLUME, SAYS_NUMBER or SAYS_OTHER; 0 if none is stated
    double median_um; // or 0
} SizeNotes;

// Takes a label and its value, such as "Distribution Base: Volume" or "Dv (50), 74.8".
void size_notes_read(SizeNotes *notes, const char *text);
