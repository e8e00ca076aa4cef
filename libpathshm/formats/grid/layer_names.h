/* What the name of a layer, in any editor, says about whether it holds the walls. */
#ifndef PATHSHM_FORMATS_GRID_LAYER_NAMES_H
#define PATHSHM_FORMATS_GRID_LAYER_NAMES_H

#include "formats/text/text.h"

/* From the weakest sign to the strongest. Only the strongest in a level counts, since a layer named
 * "Wall" beside one named "Collisions" is art. */
typedef enum wall_sign {
    SIGN_DENIED, /* "NoCollision" */
    SIGN_NONE,
    SIGN_ART,      /* "Wallpaper", "wall shadows" */
    SIGN_WALL,     /* "Walls", "stonewall2" */
    SIGN_COLLIDER, /* "Colliders", "collides" */
    SIGN_COLLISION
} wall_sign;

wall_sign wall_sign_of(span name);

/* "Solid", "Obstacles 2": this may mean walls too, but is not taken so unasked. */
bool speaks_of_obstacles(span name);

/* Removes the next word from a name such as "NoCollision", "wall_2" or "up-left". It is empty after
 * the last. */
span take_name_word(span *name);

#endif
