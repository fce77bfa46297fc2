#include "app/window/take/files.h"

#include "sim/base/error.h"
#include "sim/formats/sizes/reader.h"
#include "sim/io/text.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// Printing these can take seconds, so it is left to the writer's thread.
typedef struct PathCopy {
    size_t count;
    const double *rolls_deg; // NULL, or after the rows
    AsPathRow rows[];
} PathCopy;

typedef struct StencilCopy {
    int width, height;
    uint8_t greys[];
} StencilCopy;

static TakeFile file_named(const char *name) {
    TakeFile file = {0};
    text_append(file.name, sizeof file.name, "%s", name);
    return file;
}

static bool read_whole(const char *file, MeshCopy *copy, AsError *error) {
    struct stat status;
    if (stat(file, &status) == 0 && !S_ISREG(status.st_mode)) {
        return as_fail(error, AS_FAILED, "%.600s is a pipe, which cannot be read again", file);
    }
    FILE *stream = fopen(file, "rbe");
    if (!stream) {
        return as_fail(error, AS_FAILED, "cannot copy %.600s: %s", file, strerror(errno));
    }
    copy->size = fstat(fileno(stream), &status) == 0 ? (size_t)status.st_size : 0;
    copy->bytes = malloc(copy->size + 1);
    const bool ok = (copy->bytes && fread(copy->bytes, 1, copy->size + 1, stream) == copy->size) ||
                    as_fail(error, AS_FAILED, "cannot copy %.600s: %s", file, strerror(errno));
    (void)fclose(stream);
    return ok;
}

static const char *extension_of(const char *file) {
    const char *start = file + strlen(file);
    while (start > file && isalnum((unsigned char)start[-1])) {
        start--;
    }
    return start > file && start[-1] == '.' ? start - 1 : "";
}

bool take_files_copy_meshes(const AsScene *scene, MeshCopy copies[AS_MAX_PARTS], AsError *error) {
    for (int part = 0; part < scene->def.part_count; part++) {
        const char *file = scene->parts[part].file;
        int first = 0;
        while (strcmp(file, scene->parts[first].file) != 0) {
            first++;
        }
        text_append(copies[part].name, sizeof copies[part].name, "mesh-%d%s", first + 1,
                    extension_of(file));
        if (first == part && !read_whole(file, &copies[part], error)) {
            return false;
        }
    }
    return true;
}

void take_files_add_mesh(TakeWriter *writer, const MeshCopy *copy) {
    if (copy->bytes) {
        TakeFile file = file_named(copy->name);
        file.data = copy->bytes;
        file.size = copy->size;
        file.is_lent = true;
        take_writer_add(writer, file);
    }
}

static ValueText name_by_contents(const char *stem, uint64_t hash, const void *data, size_t size,
                                  const char *extension) {
    for (const uint8_t *byte = data; byte < (const uint8_t *)data + size; byte++) {
        hash = (hash ^ *byte) * 0x100000001b3U; // FNV-1a
    }
    ValueText name = {""};
    text_append(name.text, sizeof name.text, "%s-%016" PRIx64 ".%s", stem, hash, extension);
    return name;
}

static bool print_stencil(const void *data, FILE *stream) {
    const StencilCopy *copy = data;
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)copy->width,
                       .height = (png_uint_32)copy->height,
                       .format = PNG_FORMAT_GRAY};
    return png_image_write_to_stdio(&image, stream, 0, copy->greys, 0, NULL) != 0;
}

ValueText take_files_add_stencil(TakeWriter *writer, const AsStencil *stencil, const char *known) {
    const size_t size = (size_t)stencil->width * (size_t)stencil->height;
    const uint64_t shape = (uint64_t)stencil->width << 32;
    const ValueText name = name_by_contents("stencil", shape, stencil->blocked, size, "png");
    if (strcmp(name.text, known) == 0) {
        return name;
    }
    StencilCopy *copy = malloc(sizeof *copy + size);
    if (copy) {
        *copy = (StencilCopy){stencil->width, stencil->height};
        for (size_t i = 0; i < size; i++) {
            copy->greys[i] = stencil->blocked[i] ? 0 : 255;
        }
    }
    TakeFile file = file_named(name.text);
    file.data = copy;
    file.print = print_stencil;
    take_writer_add(writer, file);
    return name;
}

ValueText take_files_add_sizes(TakeWriter *writer, const AsCanDef *can, const char *known) {
    const ValueText name = name_by_contents("sizes", 0, can->size_table,
                                            can->size_rows * sizeof *can->size_table, "csv");
    if (strcmp(name.text, known) != 0) {
        TakeText text;
        if (take_text_open(&text)) {
            size_table_write(can, text.stream);
        }
        take_writer_add(writer, take_text_close(&text, name.text));
    }
    return name;
}

ValueText take_files_path_name(int number) {
    ValueText name = {""};
    text_append(name.text, sizeof name.text, "path-%d.csv", number);
    return name;
}

static void print_header(bool has_rolls, FILE *stream) {
    (void)fprintf(stream, "t,x,y,z,dx,dy,dz,trigger%s\n", has_rolls ? ",roll_deg" : "");
}

// With all the digits that it takes to read them back exactly.
static void print_rows(const AsPathRow *rows, const double *rolls_deg, size_t count, FILE *stream) {
    for (const AsPathRow *row = rows; row < rows + count; row++) {
        (void)fprintf(stream, "%.17g,%.17g,%.17g,%.17g,%.17g,%.17g,%.17g,%d", row->time_s,
                      row->position.x, row->position.y, row->position.z, row->direction.x,
                      row->direction.y, row->direction.z, row->trigger);
        if (rolls_deg) {
            (void)fprintf(stream, ",%.17g", rolls_deg[row - rows]);
        }
        (void)fputc('\n', stream);
    }
}

static bool print_path(const void *data, FILE *stream) {
    const PathCopy *copy = data;
    print_header(copy->rolls_deg != NULL, stream);
    print_rows(copy->rows, copy->rolls_deg, copy->count, stream);
    return true;
}

void take_files_add_path(TakeWriter *writer, int number, const AsCanDef *can) {
    const size_t row_bytes = can->path_rows * sizeof *can->path;
    const size_t roll_bytes = can->path_roll_deg ? can->path_rows * sizeof(double) : 0;
    PathCopy *copy = malloc(sizeof *copy + row_bytes + roll_bytes);
    if (copy) {
        *copy = (PathCopy){.count = can->path_rows};
        memcpy(copy->rows, can->path, row_bytes);
        if (can->path_roll_deg) {
            copy->rolls_deg = memcpy(copy->rows + copy->count, can->path_roll_deg, roll_bytes);
        }
    }
    TakeFile file = file_named(take_files_path_name(number).text);
    file.data = copy;
    file.print = print_path;
    take_writer_add(writer, file);
}

off_t take_files_add_rows(TakeWriter *writer, int number, off_t offset, const AsPathRow *rows,
                          size_t count) {
    TakeText text;
    if (take_text_open(&text)) {
        if (offset == 0) {
            print_header(false, text.stream);
        }
        print_rows(rows, NULL, count, text.stream);
    }
    TakeFile file = take_text_close(&text, take_files_path_name(number).text);
    file.offset = offset;
    take_writer_add(writer, file);
    return offset + (off_t)file.size;
}

bool take_text_open(TakeText *text) {
    *text = (TakeText){0};
    text->stream = open_memstream(&text->bytes, &text->size);
    return text->stream != NULL;
}

TakeFile take_text_close(TakeText *text, const char *name) {
    TakeFile file = file_named(name);
    if (!text->stream) {
        return file;
    }
    const bool is_sound = !ferror(text->stream);
    if (fclose(text->stream) == 0 && is_sound) {
        file.data = text->bytes;
        file.size = text->size;
    } else {
        free(text->bytes);
    }
    return file;
}
