// Each allocation has pages of its own, whose protection says who may touch it now. It ends against
// a guard page, but for the few bytes that align it, and those are checked when it is freed.
#include "tests/stand_in/runtime/internal.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MOST_ALLOCATIONS 256
#define ALIGNMENT 16
#define POISON 0xff // a NaN as a float, and far out of range as an index
#define READ_WRITE (PROT_READ | PROT_WRITE)

static Allocation allocations[MOST_ALLOCATIONS];
static Allocation *const allocations_end = allocations + MOST_ALLOCATIONS;
static volatile Owner page_owner = OWNER_HOST;
static volatile cudaStream_t running_stream;
static struct sigaction earlier_handler;

static size_t page_size(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

static size_t round_up(size_t bytes, size_t unit) {
    return (bytes + unit - 1) / unit * unit;
}

static bool lies_in(const void *address, const void *start, size_t bytes) {
    return (uintptr_t)address - (uintptr_t)start < bytes;
}

Allocation *allocation_near(const void *address) {
    const size_t guard = page_size();
    for (Allocation *each = allocations; each < allocations_end; each++) {
        if (each->start && lies_in(address, each->pages - guard, each->page_bytes + 2 * guard)) {
            return each;
        }
    }
    return NULL;
}

Allocation *allocation_holding(const char *name, const void *address, size_t bytes) {
    Allocation *allocation = allocation_near(address);
    if (!allocation || allocation->kind == MEMORY_PINNED) {
        breach("%s is a host pointer, or was freed", name);
    }
    const size_t offset = (uintptr_t)address - (uintptr_t)allocation->start;
    if (offset > allocation->bytes || bytes > allocation->bytes - offset) {
        breach("%s overruns its allocation: %zu bytes from byte %zu of %zu", name, bytes, offset,
               allocation->bytes);
    }
    return allocation;
}

size_t page_of(const Allocation *allocation, const void *address) {
    return (size_t)((const char *)address - allocation->pages) / page_size();
}

static void protect(char *pages, size_t bytes, int protection) {
    if (mprotect(pages, bytes, protection) != 0) {
        breach("cannot protect pages");
    }
}

void allocation_protect(Allocation *allocation, int protection) {
    if (allocation->protection != protection) {
        protect(allocation->pages, allocation->page_bytes, protection);
    }
    allocation->protection = protection;
}

// Gives one side at most these rights, and fewer to a page that would have to migrate first.
static void open_to(Allocation *allocation, Side side, int rights) {
    if (!allocation->page_sides) {
        allocation_protect(allocation, rights);
        return;
    }
    const size_t count = allocation->page_bytes / page_size();
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && allocation->page_sides[end] == allocation->page_sides[first]) {
            end++;
        }
        const int protection = rights & page_rights(allocation, first, side);
        if (end - first == count) {
            allocation_protect(allocation, protection);
        } else {
            protect(allocation->pages + first * page_size(), (end - first) * page_size(),
                    protection);
            allocation->protection = -1;
        }
    }
}

static bool is_in_use(const Allocation *allocation) {
    return allocation->is_global ? work_is_queued() : stream_is_busy(allocation->stream);
}

static bool running_stream_may_use(const Allocation *allocation) {
    return allocation->kind == MEMORY_DEVICE || allocation->is_global ||
           allocation->stream == running_stream;
}

// Idle managed pages are closed too: the host's first touch faults, is counted, and opens them.
static void protect_for_owner(Allocation *allocation) {
    if (allocation->kind == MEMORY_PINNED) {
        if (!is_in_use(allocation) || allocation->stream == running_stream) {
            allocation_protect(allocation, READ_WRITE);
        }
    } else if (page_owner == OWNER_HOST && allocation->touched) {
        open_to(allocation, SIDE_HOST, READ_WRITE);
    } else if (page_owner != OWNER_HOST && running_stream_may_use(allocation)) {
        open_to(allocation, SIDE_GPU,
                page_owner == OWNER_KERNEL && allocation->read_mostly ? PROT_READ : READ_WRITE);
    } else {
        allocation_protect(allocation, PROT_NONE);
    }
}

void hand_pages_to(Owner owner, cudaStream_t stream) {
    page_owner = owner;
    running_stream = stream;
    for (Allocation *each = allocations; each < allocations_end; each++) {
        if (each->start) {
            each->touched = false;
            protect_for_owner(each);
        }
    }
}

void withdraw_all_pages(void) {
    for (Allocation *each = allocations; each < allocations_end; each++) {
        if (each->start) {
            allocation_protect(each, PROT_NONE);
        }
    }
}

static void on_fault_of_gpu(Allocation *allocation, size_t page) {
    if (!running_stream_may_use(allocation)) {
        breach("the GPU used memory that is not attached to its stream");
    }
    if (page_owner == OWNER_KERNEL && page_rights(allocation, page, SIDE_GPU) != PROT_NONE) {
        breach("a kernel wrote to read-mostly memory");
    }
    serve_page_fault(allocation, page, SIDE_GPU);
}

static void on_fault_of_host(Allocation *allocation, size_t page) {
    if (allocation->kind == MEMORY_DEVICE) {
        breach("the host touched device memory");
    }
    if (machine.is_forked) {
        breach("a forked child touched its parent's buffer");
    }
    if (machine.faulted) {
        breach("the host touched a buffer after a fault");
    }
    if (is_in_use(allocation)) {
        breach("the host touched %s memory before synchronising",
               allocation->kind == MEMORY_MANAGED ? "managed" : "pinned");
    }
    if (allocation->touched) {
        serve_page_fault(allocation, page, SIDE_HOST);
    } else {
        count_event(STAND_IN_HOST_TOUCH, allocation);
        allocation->touched = true;
    }
}

static void on_fault(int signal, siginfo_t *info, void *context) {
    (void)context;
    Allocation *allocation = allocation_near(info->si_addr);
    if (!allocation) {
        (void)sigaction(signal, &earlier_handler, NULL); // the access repeats, and goes there
        return;
    }
    if (!lies_in(info->si_addr, allocation->pages, allocation->page_bytes)) {
        breach("an access overruns an allocation of %zu bytes", allocation->bytes);
    }
    const size_t page = page_of(allocation, info->si_addr);
    if (page_owner == OWNER_HOST) {
        on_fault_of_host(allocation, page);
    } else {
        on_fault_of_gpu(allocation, page);
    }
    protect_for_owner(allocation);
}

// Done for each allocation, because cmocka sets a handler of its own for each test.
static void watch_for_faults(void) {
    const struct sigaction ours = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
    struct sigaction before;
    if (sigaction(SIGSEGV, &ours, &before) == 0 && before.sa_sigaction != on_fault) {
        earlier_handler = before;
    }
}

Allocation *allocation_map(MemoryKind kind, size_t bytes) {
    Allocation *allocation = allocations;
    while (allocation < allocations_end && allocation->start) {
        allocation++;
    }
    const size_t page_bytes = round_up(bytes, page_size());
    char *mapping =
        mmap(NULL, page_bytes + 2 * page_size(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (allocation == allocations_end || mapping == MAP_FAILED) {
        breach("the scene is too large for the stand-in");
    }
    char *pages = mapping + page_size();
    *allocation = (Allocation){.start = pages + page_bytes - round_up(bytes, ALIGNMENT),
                               .bytes = bytes,
                               .kind = kind,
                               .pages = pages,
                               .page_bytes = page_bytes,
                               .protection = PROT_NONE};
    allocation_protect(allocation, READ_WRITE);
    memset(pages, POISON, page_bytes);
    if (kind == MEMORY_MANAGED && machine.setup.profile == STAND_IN_CONCURRENT) {
        allocation->page_sides = calloc(page_bytes / page_size(), 1); // on neither side yet
        if (!allocation->page_sides) {
            abort();
        }
    }
    protect_for_owner(allocation);
    watch_for_faults();
    return allocation;
}

static bool is_poison(const char *from, const char *to) {
    while (from < to && (unsigned char)*from == POISON) {
        from++;
    }
    return from == to;
}

void allocation_unmap(Allocation *allocation) {
    allocation_protect(allocation, READ_WRITE);
    if (!is_poison(allocation->pages, allocation->start) ||
        !is_poison(allocation->start + allocation->bytes,
                   allocation->pages + allocation->page_bytes)) {
        breach("a write overran an allocation of %zu bytes", allocation->bytes);
    }
    (void)munmap(allocation->pages - page_size(), allocation->page_bytes + 2 * page_size());
    free(allocation->page_sides);
    *allocation = (Allocation){0};
}

uint64_t allocated_bytes(MemoryKind kind) {
    uint64_t bytes = 0;
    for (const Allocation *each = allocations; each < allocations_end; each++) {
        bytes += each->kind == kind ? each->bytes : 0;
    }
    return bytes;
}

StandInCounts stand_in_counts_for(const void *allocation) {
    return allocation_holding("what is counted", allocation, 1)->counts;
}

void stand_in_clear_counts(void) {
    machine.counts = (StandInCounts){0};
    for (Allocation *each = allocations; each < allocations_end; each++) {
        each->counts = (StandInCounts){0};
    }
}
