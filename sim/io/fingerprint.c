#include "sim/io/fingerprint.h"

#include "sim/base/hash.h"
#include "sim/io/input_file.h"

static uint64_t hash_of_name(const char *name) {
    uint64_t hash = AS_EMPTY_HASH;
    as_hash_bytes(&hash, name, strlen(name));
    return hash;
}

static bool hash_contents(const AsSceneSource *source, const char *name, uint64_t *hash) {
    FILE *stream = input_open(source, name, &(AsError){0});
    if (!stream) {
        return false;
    }
    *hash = AS_EMPTY_HASH;
    char piece[1 << 14];
    for (size_t size = sizeof piece; size == sizeof piece;) {
        size = fread(piece, 1, sizeof piece, stream);
        as_hash_bytes(hash, piece, size);
        as_hash_bytes(hash, &size, sizeof size);
    }
    const bool is_whole = !ferror(stream);
    (void)fclose(stream);
    return is_whole;
}

// 0 unless it is a plain file.
static uint64_t stamp_on_disk(const char *name) {
    struct stat status;
    return stat(name, &status) == 0 && S_ISREG(status.st_mode) ? input_stamp(1, &status) : 0;
}

Fingerprint fingerprint_take(const AsSceneSource *source, const char *name) {
    const bool is_in_memory = input_in_memory(source, name) != NULL;
    Fingerprint print = {.name = hash_of_name(name),
                         .stamp = is_in_memory ? 0 : stamp_on_disk(name)};
    print.is_taken = (is_in_memory || print.stamp) && hash_contents(source, name, &print.contents);
    return print;
}

bool fingerprint_matches(Fingerprint print, const AsSceneSource *source, const char *name) {
    if (!print.is_taken || print.name != hash_of_name(name)) {
        return false;
    }
    uint64_t contents = 0;
    return input_in_memory(source, name)
               ? hash_contents(source, name, &contents) && contents == print.contents
               : print.stamp && print.stamp == stamp_on_disk(name);
}
