#include "app/window/take/files.h"

#include "sim/base/error.h"
#include "sim/formats/mesh/cad/gltf.h"
#include "sim/formats/sizes/reader.h"
#include "sim/io/input_file.h"
#include "sim/io/text.h"

#include <ctype.h>
#include <errno.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

// Printing these can take seconds, so it is left to the writer's thread.
typedef struct PathCopy {
    size_t count;
    const double *rolls_deg, *flows_g_s; // NULL, or after the rows
    AsPathRow rows[];
} PathCopy;

typedef struct PictureCopy {
    png_image image;
    uint8_t samples[];
} PictureCopy;

static TakeFile file_named(const char *name) {
    TakeFile file = {0};
    text_append(file.name, sizeof file.name, "%s", name);
    return file;
}

// So all the sittings of a take share one copy.
static ValueText name_by_contents(const char *stem, uLong seed, const void *data, size_t size,
                                  const char *extension) {
    ValueText name = {""};
    text_append(name.text, sizeof name.text, "%s-%08lx%08lx%.16s", stem, crc32_z(seed, data, size),
                adler32_z(1, data, size), extension);
    return name;
}

static bool read_whole(const char *file, FileCopy *copy, AsError *error) {
    struct stat status;
    if (stat(file, &status) == 0 && !S_ISREG(status.st_mode)) {
        return as_fail(error, AS_FAILED, "%.600s is a pipe, which cannot be read again", file);
    }
    FILE *stream = input_open(NULL, file, error);
    if (!stream) {
        return as_fail(error, AS_FAILED, "cannot copy %.600s: %s", file, strerror(errno));
    }
    const off_t size = fseeko(stream, 0, SEEK_END) == 0 ? ftello(stream) : -1;
    copy->size = size > 0 && fseeko(stream, 0, SEEK_SET) == 0 ? (size_t)size : 0;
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

static const char *file_of(const AsScene *scene, int number) {
    const ScenePart *part = &scene->parts[number / PART_FILES];
    return number % PART_FILES == PART_MESH ? part->file : part->path_file;
}

bool take_files_copy_parts(const AsScene *scene, FileCopy *copies, AsError *error) {
    for (int number = 0; number < PART_FILES * scene->def.part_count; number++) {
        const char *file = file_of(scene, number);
        if (!file) {
            continue;
        }
        int first = 0;
        while (!file_of(scene, first) || strcmp(file, file_of(scene, first)) != 0) {
            first++;
        }
        FileCopy *copy = &copies[number];
        const bool is_mesh = number % PART_FILES == PART_MESH;
        const bool has_side_files =
            is_mesh && scene->parts[number / PART_FILES].placed->mesh.side_file_count > 0;
        if (first < number) {
            copy->name = copies[first].name;
        } else if (has_side_files ? gltf_pack(file, &copy->bytes, &copy->size, error)
                                  : read_whole(file, copy, error)) {
            copy->name = name_by_contents(is_mesh ? "mesh" : "motion", 0, copy->bytes, copy->size,
                                          has_side_files ? ".glb" : extension_of(file));
        } else {
            return false;
        }
    }
    return true;
}

void take_files_add_copy(TakeWriter *writer, const FileCopy *copy) {
    if (copy->bytes) {
        TakeFile file = file_named(copy->name.text);
        file.data = copy->bytes;
        file.size = copy->size;
        file.is_lent = file.is_named_by_contents = true;
        take_writer_add(writer, file);
    }
}

static bool print_picture(const void *data, FILE *stream) {
    const PictureCopy *copy = data;
    png_image image = copy->image;
    return png_image_write_to_stdio(&image, stream, 0, copy->samples, 0, NULL) != 0;
}

// A grey picture is a stencil, whose samples say where it blocks.
static ValueText add_picture(TakeWriter *writer, const char *stem, png_image image,
                             const uint8_t *samples, const char *known) {
    const size_t size = (size_t)image.width * image.height * PNG_IMAGE_PIXEL_SIZE(image.format);
    const ValueText name = name_by_contents(stem, image.width, samples, size, ".png");
    if (strcmp(name.text, known) == 0) {
        return name;
    }
    PictureCopy *copy = malloc(sizeof *copy + size);
    if (copy) {
        copy->image = image;
        copy->image.version = PNG_IMAGE_VERSION;
        memcpy(copy->samples, samples, size);
        for (size_t i = 0; image.format == PNG_FORMAT_GRAY && i < size; i++) {
            copy->samples[i] = samples[i] ? 0 : 255;
        }
    }
    TakeFile file = file_named(name.text);
    file.data = copy;
    file.print = print_picture;
    file.is_named_by_contents = true;
    take_writer_add(writer, file);
    return name;
}

ValueText take_files_add_stencil(TakeWriter *writer, const AsStencil *stencil, const char *known) {
    const png_image image = {.width = (png_uint_32)stencil->width,
                             .height = (png_uint_32)stencil->height,
                             .format = PNG_FORMAT_GRAY};
    return add_picture(writer, "stencil", image, stencil->blocked, known);
}

ValueText take_files_add_ground(TakeWriter *writer, const AsPhoto *ground, const char *known) {
    const png_image image = {.width = (png_uint_32)ground->width,
                             .height = (png_uint_32)ground->height,
                             .format = PNG_FORMAT_RGB,
                             .flags = PNG_IMAGE_FLAG_FAST}; // the first stroke waits behind it
    return add_picture(writer, "ground", image, (const uint8_t *)ground->pixels, known);
}

ValueText take_files_add_sizes(TakeWriter *writer, const AsCanDef *can, const char *known) {
    const ValueText name = name_by_contents("sizes", 0, can->size_table,
                                            can->size_rows * sizeof *can->size_table, ".csv");
    if (strcmp(name.text, known) != 0) {
        MemoryText text;
        if (take_text_open(&text)) {
            size_table_write(can, text.stream);
        }
        take_writer_add(writer, take_text_close(&text, name.text));
    }
    return name;
}

static void print_header(bool has_rolls, bool has_flows, FILE *stream) {
    (void)fprintf(stream, "t,x,y,z,dx,dy,dz,trigger%s%s\n", has_rolls ? ",roll_deg" : "",
                  has_flows ? ",flow_g_s" : "");
}

// With all the digits that it takes to read them back exactly.
static void print_rows(const AsPathRow *rows, const double *rolls_deg, const double *flows_g_s,
                       size_t count, FILE *stream) {
    for (const AsPathRow *row = rows; row < rows + count; row++) {
        (void)fprintf(stream, "%.17g,%.17g,%.17g,%.17g,%.17g,%.17g,%.17g,%d", row->time_s,
                      row->position.x, row->position.y, row->position.z, row->direction.x,
                      row->direction.y, row->direction.z, row->trigger);
        if (rolls_deg) {
            (void)fprintf(stream, ",%.17g", rolls_deg[row - rows]);
        }
        if (flows_g_s) {
            (void)fprintf(stream, ",%.17g", flows_g_s[row - rows]);
        }
        (void)fputc('\n', stream);
    }
}

static bool print_path(const void *data, FILE *stream) {
    const PathCopy *copy = data;
    print_header(copy->rolls_deg != NULL, copy->flows_g_s != NULL, stream);
    print_rows(copy->rows, copy->rolls_deg, copy->flows_g_s, copy->count, stream);
    return true;
}

void take_files_add_path(TakeWriter *writer, const char *name, const AsCanDef *can) {
    const size_t row_bytes = can->path_rows * sizeof *can->path;
    const size_t roll_bytes = can->path_roll_deg ? can->path_rows * sizeof(double) : 0;
    const size_t flow_bytes = can->path_flow_g_s ? can->path_rows * sizeof(double) : 0;
    PathCopy *copy = malloc(sizeof *copy + row_bytes + roll_bytes + flow_bytes);
    if (copy) {
        *copy = (PathCopy){.count = can->path_rows};
        memcpy(copy->rows, can->path, row_bytes);
        if (can->path_roll_deg) {
            copy->rolls_deg = memcpy(copy->rows + copy->count, can->path_roll_deg, roll_bytes);
        }
        if (can->path_flow_g_s) {
            copy->flows_g_s =
                memcpy((char *)copy->rows + row_bytes + roll_bytes, can->path_flow_g_s, flow_bytes);
        }
    }
    TakeFile file = file_named(name);
    file.data = copy;
    file.print = print_path;
    take_writer_add(writer, file);
}

static off_t add_text_at(TakeWriter *writer, MemoryText *text, const char *name, off_t offset) {
    TakeFile file = take_text_close(text, name);
    file.offset = offset;
    take_writer_add(writer, file);
    return offset + (off_t)file.size;
}

off_t take_files_add_rows(TakeWriter *writer, const char *name, off_t offset, const AsPathRow *rows,
                          size_t count) {
    MemoryText text;
    if (take_text_open(&text)) {
        if (offset == 0) {
            print_header(false, false, text.stream);
        }
        print_rows(rows, NULL, NULL, count, text.stream);
    }
    return add_text_at(writer, &text, name, offset);
}

off_t take_files_add_view(TakeWriter *writer, uint64_t sitting, off_t offset, ViewRow row) {
    MemoryText text;
    if (take_text_open(&text)) {
        view_track_write(row, offset == 0, text.stream);
    }
    return add_text_at(writer, &text, view_track_name(sitting).text, offset);
}

bool take_text_open(MemoryText *text) {
    return memory_text_open(text, &(AsError){0});
}

TakeFile take_text_close(MemoryText *text, const char *name) {
    TakeFile file = file_named(name);
    if (text->stream && memory_text_flush(text, &(AsError){0})) {
        file.size = text->size;
        file.data = memory_text_take(text);
    }
    memory_text_free(text);
    return file;
}
