#include "sim/device/memory.h"

#include "sim/base/error.h"
#include "sim/device/driver.h"

static const AsMemoryDriver *memory_of(const AsDevice *device) {
    return device->driver->memory;
}

bool as_out_of_memory(const AsDevice *device, size_t bytes, AsError *error) {
    return as_fail(error, AS_BAD_INPUT, "out of memory on %s: %.3g MB more do not fit",
                   device->name, (double)bytes / 1e6);
}

bool as_buffer_create(AsDevice *device, AsBuffer *buffer, AsBufferRole role, size_t bytes,
                      AsError *error) {
    *buffer = (AsBuffer){0};
    uint64_t free_bytes = 0;
    if (!as_device_free_bytes(device, &free_bytes, error)) {
        return false;
    }
    if (bytes > free_bytes) {
        return as_out_of_memory(device, bytes, error);
    }
    AS_ON_DEVICE(device);
    AsBuffer created = {.bytes = bytes ? bytes : 1, .role = role}; // CUDA refuses a size of 0
    if (!memory_of(device)->allocate(device, &created, error)) {
        memory_of(device)->release(&created);
        return false;
    }
    device->allocated_bytes += created.bytes;
    *buffer = created;
    return true;
}

void as_buffer_destroy(AsDevice *device, AsBuffer *buffer) {
    if (buffer->bytes > 0) {
        AS_ON_DEVICE(device);
        memory_of(device)->release(buffer);
        device->allocated_bytes -= buffer->bytes;
    }
    *buffer = (AsBuffer){0};
}

bool as_buffer_send(const AsDevice *device, const AsBuffer *buffer, size_t bytes, AsError *error) {
    AS_ON_DEVICE(device);
    return bytes == 0 || memory_of(device)->send(device, buffer, bytes, error);
}

bool as_buffer_fetch(const AsDevice *device, const AsBuffer *buffer, size_t bytes, AsError *error) {
    AS_ON_DEVICE(device);
    return bytes == 0 || memory_of(device)->fetch(device, buffer, bytes, error);
}

bool as_buffer_zero(const AsDevice *device, const AsBuffer *buffer, size_t bytes, AsError *error) {
    AS_ON_DEVICE(device);
    return bytes == 0 || memory_of(device)->zero(device, buffer, bytes, error);
}

bool as_buffer_copy(const AsDevice *device, const AsBuffer *to, size_t to_offset,
                    const AsBuffer *from, size_t from_offset, size_t bytes, AsError *error) {
    AS_ON_DEVICE(device);
    return bytes == 0 ||
           memory_of(device)->copy(device, (char *)to->device + to_offset,
                                   (const char *)from->device + from_offset, bytes, error);
}

static bool copy_and_wait(const AsDevice *device, void *to, const void *from, size_t bytes,
                          AsError *error) {
    AS_ON_DEVICE(device);
    return bytes == 0 || (memory_of(device)->copy(device, to, from, bytes, error) &&
                          as_device_wait(device, error));
}

bool as_buffer_read(const AsDevice *device, const AsBuffer *buffer, size_t offset, size_t bytes,
                    void *to, AsError *error) {
    return copy_and_wait(device, to, (const char *)buffer->device + offset, bytes, error);
}

bool as_buffer_write(const AsDevice *device, const AsBuffer *buffer, size_t offset, size_t bytes,
                     const void *from, AsError *error) {
    return copy_and_wait(device, (char *)buffer->device + offset, from, bytes, error);
}
