// The memory seam. Only this module knows whether a buffer is managed, device or host memory.
// Create and destroy buffers only while no work is queued.
#pragma once

#include "sim/device/device.h"

// The new buffer is zeroed. One that does not fit free memory is AS_BAD_INPUT.
bool as_buffer_create(AsDevice *device, AsBuffer *buffer, AsBufferRole role, size_t bytes,
                      AsError *error);
void as_buffer_destroy(AsDevice *device, AsBuffer *buffer); // takes a zeroed AsBuffer

// These queue work on the first `bytes` of a buffer; as_device_wait finishes it. Sending or zeroing
// hands a buffer to the kernels, and fetching hands it to the host.
bool as_buffer_send(const AsDevice *device, const AsBuffer *buffer, size_t bytes, AsError *error);
bool as_buffer_fetch(const AsDevice *device, const AsBuffer *buffer, size_t bytes, AsError *error);
bool as_buffer_zero(const AsDevice *device, const AsBuffer *buffer, size_t bytes, AsError *error);

// Queues a copy between two buffers, as kernels see them.
bool as_buffer_copy(const AsDevice *device, const AsBuffer *to, size_t to_offset,
                    const AsBuffer *from, size_t from_offset, size_t bytes, AsError *error);

// These copy between any buffer and ordinary memory, and wait.
bool as_buffer_read(const AsDevice *device, const AsBuffer *buffer, size_t offset, size_t bytes,
                    void *to, AsError *error);
bool as_buffer_write(const AsDevice *device, const AsBuffer *buffer, size_t offset, size_t bytes,
                     const void *from, AsError *error);
