// Generated meshes, with their fronts outwards or towards +z. Free each with mesh_discard.
#pragma once

#include "sim/sim.h"

AsPartDef mesh_plate(AsVector center, double width, double height, int cuts); // 2 cuts² triangles
AsPartDef mesh_box(AsVector center, double side, int cuts);                   // 12 cuts²
// 12 cuts². Its radius swells and shrinks by the share `bumps`, which makes hollows from 0.03 on.
AsPartDef mesh_sphere(AsVector center, double radius, double bumps, int cuts);
void mesh_discard(AsPartDef *mesh);

// Loose triangles, to build awkward parts from and to spoil as exporters do.
// Start from {0}, or with a seed. Free it with soup_discard.
typedef struct Soup {
    AsVector (*triangles)[3];
    size_t count, room;
    uint32_t seed; // moves on with each random choice
} Soup;

void soup_discard(Soup *soup);
double soup_area(const Soup *soup, size_t first); // of the triangles from that one on
AsPartDef soup_part(const Soup *soup);            // free it with mesh_discard

void soup_add_triangle(Soup *soup, AsVector a, AsVector b, AsVector c);
void soup_add_rectangle(Soup *soup, AsVector corner, AsVector along, AsVector across);
void soup_add_box(Soup *soup, AsVector low, AsVector high); // its top, towards +z, comes last
// Turns a line of (radius, z) points about the z axis.
void soup_add_lathed(Soup *soup, const double (*profile)[2], int points, int segments);

// These change each triangle by chance.
void soup_split(Soup *soup);   // at a point on an edge, which leaves T-junctions
void soup_reverse(Soup *soup); // its winding
void soup_repeat(Soup *soup);  // in either winding, or flattened to a line
void soup_shuffle(Soup *soup);
void soup_jitter(Soup *soup, double most); // each corner apart

void soup_turn(Soup *soup); // all as one, about the origin
