/* Orbits round a unit mass by the leapfrog method, all in f64. */
#include "../prelude.h"

__kernel void kepler(__global double4 *states, uint steps)
{
    const double dt = 1.0 / 64;
    double4 s = states[get_global_id(0)];

    for (uint i = 0; i < steps; i++) {
        s.lo += s.hi * (dt / 2);
        double squared = s.x * s.x + s.y * s.y;
        s.hi -= s.lo * (dt / (squared * sqrt(squared)));
        s.lo += s.hi * (dt / 2);
    }
    states[get_global_id(0)] = s;
}
