/* Checking what a saved file holds, whose checksum anybody could have forged.
 *
 * What passes can't make a query, an edit or repair read out of bounds or run for ever. Its costs
 * may still be wrong: only filling the matrices again could tell, which pathshm_check() does. */
#ifndef PATHSHM_BUILD_LOAD_VALIDATE_H
#define PATHSHM_BUILD_LOAD_VALIDATE_H

#include "segment/segment.h"

/* NULL, or what is wrong with the fixed sections or the states. The header has no header_fault().
 */
const char *structure_fault(const segment *shared);

#endif
