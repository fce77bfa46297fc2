#include "sim/flight/launch.h"

bool as_launch_on_particles(const AsDevice *device, AsParticlePass pass, const AsFlight *flight,
                            AsError *error) {
    static const char *const names[] = {"fly_parcels", "fly_points", "pack_points", "draw"};
    return flight->tiles == 0 ||
           AS_LAUNCH(device, names[pass], as_cpu_particles(device, pass, flight),
                     as_cuda_particles(device->stream, pass, *flight), error);
}
