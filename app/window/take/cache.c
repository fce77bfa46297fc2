#include "app/window/take/cache.h"

#include "sim/io/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#define LABEL "aerosol_sim " AEROSOL_VERSION " painting 1"
#define MOST_DEFLATION 1032 // zlib's greatest ratio

// The file holds a Head, its Checksums, and the painting.
typedef struct Head {
    char label[64];
    uint64_t sittings, frame, frames_to_settle, files, bytes;
} Head;

typedef struct Checksum {
    char name[NAME_MAX + 1];
    uint64_t size, crc;
} Checksum;

static int open_regular(int folder, const char *name, struct stat *status) {
    const int file = openat(folder, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file >= 0 && (fstat(file, status) != 0 || !S_ISREG(status->st_mode))) {
        close(file);
        return -1;
    }
    return file;
}

static bool add_up(int folder, const char *name, Checksum *sum) {
    *sum = (Checksum){0};
    text_append(sum->name, sizeof sum->name, "%s", name);
    const int file = open_regular(folder, name, &(struct stat){0});
    if (file < 0) {
        return false;
    }
    Bytef block[1 << 16];
    ssize_t size = 0;
    while ((size = read(file, block, sizeof block)) > 0) {
        sum->size += (uint64_t)size;
        sum->crc = crc32_z(sum->crc, block, (size_t)size);
    }
    close(file);
    return size == 0;
}

bool take_cache_write(const TakePainting *painting, const Inventory *inventory, int folder,
                      FILE *stream) {
    gzFile zip = inventory->is_spoilt ? NULL : gzdopen(dup(fileno(stream)), "wb1");
    const Head head = {LABEL,
                       painting->sittings,
                       painting->frame,
                       painting->frames_to_settle,
                       inventory->count,
                       painting->size};
    bool ok = zip && gzfwrite(&head, sizeof head, 1, zip) == 1;
    for (size_t i = 0; ok && i < inventory->count; i++) {
        Checksum sum;
        ok = add_up(folder, inventory->files[i].name, &sum) &&
             inventory_file_is_unchanged(&inventory->files[i], folder) &&
             gzfwrite(&sum, sizeof sum, 1, zip) == 1;
    }
    ok = ok && gzfwrite(painting->bytes, 1, painting->size, zip) == painting->size;
    return gzclose(zip) == Z_OK && ok;
}

static bool check_file(gzFile zip, int folder, Inventory *inventory) {
    Checksum kept, found;
    if (gzfread(&kept, sizeof kept, 1, zip) != 1 || kept.name[NAME_MAX] != '\0') {
        return false;
    }
    inventory_note(inventory, folder, kept.name);
    return add_up(folder, kept.name, &found) && found.size == kept.size && found.crc == kept.crc;
}

static bool read_all(gzFile zip, uint64_t most_bytes, int folder, TakePainting *painting,
                     Inventory *inventory) {
    Head head;
    bool ok = gzfread(&head, sizeof head, 1, zip) == 1 && !gzdirect(zip) &&
              strncmp(head.label, LABEL, sizeof head.label) == 0 && head.bytes <= most_bytes;
    for (uint64_t i = 0; ok && i < head.files; i++) {
        ok = check_file(zip, folder, inventory);
    }
    if (!ok) {
        return false;
    }
    *painting = (TakePainting){head.sittings, head.frame, head.frames_to_settle, malloc(head.bytes),
                               head.bytes};
    // Reading past the end has zlib compare its own checksum.
    int fault = Z_OK;
    return painting->bytes && gzfread(painting->bytes, 1, head.bytes, zip) == head.bytes &&
           gzgetc(zip) == -1 && gzerror(zip, &fault) && fault == Z_OK;
}

void take_cache_read(int folder, TakePainting *painting, Inventory *inventory) {
    struct stat status;
    const int file = open_regular(folder, TAKE_CACHE_NAME, &status);
    gzFile zip = file < 0 ? NULL : gzdopen(file, "rb");
    *painting = (TakePainting){0};
    if (zip &&
        !read_all(zip, MOST_DEFLATION * (uint64_t)status.st_size, folder, painting, inventory)) {
        free(painting->bytes);
        *painting = (TakePainting){0};
        inventory_free(inventory);
    }
    (void)gzclose(zip);
}
