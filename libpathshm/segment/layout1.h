/* Where release 0.1 keeps the words that its readers watch. This never changes. */
#ifndef PATHSHM_SEGMENT_LAYOUT1_H
#define PATHSHM_SEGMENT_LAYOUT1_H

#include <stdint.h>

/* From the start of the control section. */
enum {
    LAYOUT1_MOVING = 0,
    LAYOUT1_COMMITTED = 64,
    LAYOUT1_EDIT_SIGNAL = 88,
    LAYOUT1_REPAIR_SIGNAL = 136,
    LAYOUT1_CONTROL_BYTES = 192
};

/* The offset of the control section in a file of layout version 1, or 0 if its header is damaged.
 */
uint64_t layout1_control_offset(int descriptor, uint64_t file_bytes);

#endif
