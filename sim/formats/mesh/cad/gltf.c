#include "sim/formats/mesh/cad/gltf.h"

#include "sim/base/error.h"
#include "sim/formats/mesh/cad/assimp.h"
#include "sim/formats/mesh/cad/gltf_shapes.h"
#include "sim/formats/mesh/reader.h"
#include "sim/io/text.h"
#include "sim/io/text_stream.h"

#include <ctype.h>
#include <endian.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

// A .glb starts with this. The JSON follows, and then a Chunk of binary data.
typedef struct Chunk {
    uint32_t size;
    char type[4];
} Chunk;

typedef struct GlbHeader {
    char magic[4];
    uint32_t version, size;
    Chunk json;
} GlbHeader;

typedef struct Packing {
    Reading *reading;
    json_t *root;
    uint64_t own_start, own_size; // of the binary data in a .glb that is being read
    char *data;                   // of all buffers, one after another
    size_t size;
} Packing;

static size_t padded(size_t size) {
    return (size + 3) / 4 * 4;
}

static bool find_own_data(Packing *packing, const GlbHeader *header) {
    Reading *reading = packing->reading;
    const uint64_t start = sizeof *header + (uint64_t)le32toh(header->json.size);
    if (le32toh(header->size) > reading->size) {
        return as_fail(reading->error, AS_BAD_INPUT,
                       "the file is truncated: it has %" PRIu64 " of its %" PRIu32 " bytes",
                       reading->size, le32toh(header->size));
    }
    Chunk chunk = {0};
    if (fseeko(reading->bytes, (off_t)start, SEEK_SET) == 0 &&
        fread(&chunk, sizeof chunk, 1, reading->bytes) == 1) {
        packing->own_start = start + sizeof chunk;
        packing->own_size = le32toh(chunk.size);
    }
    return true;
}

static bool parse_json(Packing *packing) {
    Reading *reading = packing->reading;
    GlbHeader header = {0};
    const bool is_binary = fread(&header, sizeof header, 1, reading->bytes) == 1 &&
                           memcmp(header.magic, "glTF", sizeof header.magic) == 0;
    if (is_binary && !find_own_data(packing, &header)) {
        return false;
    }
    (void)fseeko(reading->bytes, is_binary ? (off_t)sizeof header : 0, SEEK_SET);
    FILE *text = text_stream_open(reading->bytes, reading->error);
    if (!text) {
        return false;
    }
    json_error_t fault;
    packing->root =
        json_loadf(text, JSON_ALLOW_NUL | (is_binary ? JSON_DISABLE_EOF_CHECK : 0), &fault);
    (void)fclose(text);
    if (!packing->root) {
        reading->lines.number = is_binary ? 0 : fault.line;
        return as_fail(reading->error, AS_BAD_INPUT,
                       "the file is truncated or damaged, or is not glTF: %s", fault.text);
    }
    const char *version =
        json_string_value(json_object_get(json_object_get(packing->root, "asset"), "version"));
    return (version && text_starts_with(version, "2.")) ||
           as_fail(reading->error, AS_BAD_INPUT, "the file is not glTF of version 2");
}

static bool add_data(Packing *packing, FILE *stream, uint64_t size, const char *name) {
    const size_t start = packing->size;
    if (!assimp_check_size(packing->reading, start + size)) {
        return false;
    }
    char *data = realloc(packing->data, start + padded(size) + 1);
    if (!data) {
        return reading_refuse_size(packing->reading);
    }
    packing->data = data;
    packing->size += padded(size);
    memset(data + start + size, 0, padded(size) - size);
    return fread(data + start, 1, size, stream) == size ||
           as_fail(packing->reading->error, AS_BAD_INPUT,
                   "%.400s is truncated: a buffer needs %" PRIu64 " bytes of it", name, size);
}

// A file from elsewhere must not bring the user's other files into a take, so it may name only
// those in its own folder and below.
static bool name_from_uri(const char *uri, char name[PATH_MAX]) {
    size_t length = 0;
    for (; *uri && length < PATH_MAX - 1; length++) {
        const bool is_escape =
            *uri == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2]);
        const long letter = is_escape ? strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16) : *uri;
        name[length] = (char)(letter == '\\' ? '/' : letter);
        uri += is_escape ? 3 : 1;
    }
    name[length] = '\0';
    return !*uri && *name != '/' && !strchr(name, ':') && !text_starts_with(name, "../") &&
           !strstr(name, "/../");
}

static bool add_side_file(Packing *packing, const char *uri, uint64_t size) {
    Reading *reading = packing->reading;
    Mesh *mesh = reading->mesh;
    char name[PATH_MAX];
    if (!name_from_uri(uri, name)) {
        return as_fail(reading->error, AS_BAD_INPUT,
                       "a buffer is at \"%.200s\", expected a file in the same folder or below it",
                       uri);
    }
    char *file = input_resolve(reading->file, name);
    if (!file) {
        return reading_refuse_size(reading);
    }
    mesh->side_files[mesh->side_file_count++] = file;
    struct stat status;
    if (!input_in_memory(reading->source, file) && stat(file, &status) == 0 &&
        !S_ISREG(status.st_mode)) {
        return as_fail(reading->error, AS_BAD_INPUT, "%.400s must be a plain file", file);
    }
    FILE *stream = input_open(reading->source, file, reading->error);
    if (!stream) {
        return false;
    }
    const bool ok = add_data(packing, stream, size, file);
    (void)fclose(stream);
    return ok;
}

static bool add_buffer(Packing *packing, const char *uri, uint64_t size) {
    FILE *own = packing->reading->bytes;
    if (uri) {
        return add_side_file(packing, uri, size);
    }
    return size <= packing->own_size && fseeko(own, (off_t)packing->own_start, SEEK_SET) == 0
               ? add_data(packing, own, size, "the file")
               : as_fail(packing->reading->error, AS_BAD_INPUT,
                         "the file is damaged: a buffer has no data");
}

// Turns a view to the packed data, which is buffer 0. A buffer that is spelt out in the JSON stays
// there, one place on. Any other notes where it has been packed.
static bool move_view(Packing *packing, json_t *view) {
    json_t *buffer = gltf_element(packing->root, "buffers", json_object_get(view, "buffer"));
    const uint64_t size = gltf_count(buffer, "byteLength"), offset = gltf_count(view, "byteOffset");
    if (!json_is_object(buffer) || offset + gltf_count(view, "byteLength") > size) {
        return as_fail(packing->reading->error, AS_BAD_INPUT,
                       "the file is damaged: a view lies outside its buffer");
    }
    const char *uri = json_string_value(json_object_get(buffer, "uri"));
    if (uri && text_starts_with(uri, "data:") && strchr(uri, ',')) {
        json_object_set_new(view, "buffer",
                            json_integer((json_int_t)gltf_count(view, "buffer") + 1));
        return true;
    }
    if (!json_object_get(buffer, "packedAt")) {
        json_object_set_new(buffer, "packedAt", json_integer((json_int_t)packing->size));
        if (!add_buffer(packing, uri, size)) {
            return false;
        }
    }
    const uint64_t start = gltf_count(buffer, "packedAt") + offset;
    json_object_set_new(view, "buffer", json_integer(0));
    json_object_set_new(view, "byteOffset", json_integer((json_int_t)start));
    return true;
}

static bool gather_buffers(Packing *packing) {
    json_t *buffers = json_object_get(packing->root, "buffers");
    const json_t *views = json_object_get(packing->root, "bufferViews");
    Mesh *mesh = packing->reading->mesh;
    mesh->side_files = (char **)calloc(json_array_size(buffers) + 1, sizeof *mesh->side_files);
    bool ok = mesh->side_files || reading_refuse_size(packing->reading);
    for (size_t i = 0; ok && i < json_array_size(views); i++) {
        ok = move_view(packing, json_array_get(views, i));
    }
    json_array_insert_new(buffers, 0, json_pack("{sI}", "byteLength", (json_int_t)packing->size));
    return ok;
}

static bool write_glb(const Packing *packing, AssimpFile *glb) {
    char *json = json_dumps(packing->root, JSON_COMPACT);
    FILE *stream = json ? open_memstream(&glb->bytes, &glb->size) : NULL;
    if (!stream) {
        free(json);
        return reading_refuse_size(packing->reading);
    }
    const size_t json_size = padded(strlen(json));
    const size_t size =
        sizeof(GlbHeader) + json_size + (packing->size > 0 ? sizeof(Chunk) + packing->size : 0);
    const GlbHeader header = {{'g', 'l', 'T', 'F'},
                              htole32(2),
                              htole32((uint32_t)size),
                              {htole32((uint32_t)json_size), {'J', 'S', 'O', 'N'}}};
    (void)fwrite(&header, sizeof header, 1, stream);
    (void)fprintf(stream, "%-*s", (int)json_size, json);
    if (packing->size > 0) {
        (void)fwrite(&(Chunk){htole32((uint32_t)packing->size), "BIN"}, sizeof(Chunk), 1, stream);
        (void)fwrite(packing->data, 1, packing->size, stream);
    }
    free(json);
    return fclose(stream) == 0 && glb->size == size ? assimp_check_size(packing->reading, size)
                                                    : reading_refuse_size(packing->reading);
}

static bool pack(Reading *reading, AssimpFile *glb) {
    Packing packing = {.reading = reading};
    const bool ok = assimp_check_size(reading, reading->size) && parse_json(&packing) &&
                    gltf_keep_shapes(reading, packing.root, &glb->triangles) &&
                    gather_buffers(&packing) && write_glb(&packing, glb);
    json_decref(packing.root);
    free(packing.data);
    return ok;
}

bool read_gltf(Reading *reading) {
    AssimpFile glb = {.extension = "glb"};
    reading->mesh->unit_m = 1;
    const bool ok = pack(reading, &glb) && assimp_read(reading, &glb);
    free(glb.bytes);
    return ok;
}

bool gltf_pack(const char *file, char **bytes, size_t *size, AsError *error) {
    Mesh mesh = {0};
    Reading reading = {
        .file = file, .bytes = input_open(NULL, file, error), .error = error, .mesh = &mesh};
    if (!reading.bytes) {
        return false;
    }
    AssimpFile glb = {0};
    const bool ok = reading_measure(&reading) && pack(&reading, &glb);
    *bytes = glb.bytes;
    *size = glb.size;
    mesh_free(&mesh);
    (void)fclose(reading.bytes);
    return ok;
}
