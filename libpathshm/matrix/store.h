/* Where matrices are kept: a heap, and for each region a ref that names its matrix.
 *
 * A ref is one word, so one store publishes a matrix's place and its form together. Layers whose
 * matrices are equal share one. The room behind a ref may be reused while a reader still holds it,
 * so a reader must stay in bounds and finish whatever it finds there. */
#ifndef PATHSHM_MATRIX_STORE_H
#define PATHSHM_MATRIX_STORE_H

#include "base/array.h"

#include <stdatomic.h>

/* The low bits are an offset in the heap, and the high ones the form: how the entries are packed.
 * A form that needs no bytes has the offset 0. */
typedef uint64_t matrix_ref;

enum {
    REF_OFFSET_BITS = 44,
    HEAP_ALIGNMENT = 16, /* of every matrix */
    HEAP_SLACK = 256     /* readable bytes before the first matrix, at least, and after the last */
};

static inline matrix_ref ref_of(uint32_t form, uint64_t offset) {
    return (uint64_t)form << REF_OFFSET_BITS | offset;
}

static inline uint32_t ref_form(matrix_ref ref) {
    return (uint32_t)(ref >> REF_OFFSET_BITS);
}

static inline uint64_t ref_offset(matrix_ref ref) {
    return ref & ((UINT64_C(1) << REF_OFFSET_BITS) - HEAP_ALIGNMENT);
}

/* A matrix as it is stored. Equal terrain gives an equal form and equal words. */
typedef struct packed_matrix {
    uint32_t form;
    size_t bytes;
    const uint32_t *words;
} packed_matrix;

typedef struct matrix_store {
    char *heap;
    uint64_t heap_bytes; /* that are mapped; any one matrix would fit in them */
    _Atomic matrix_ref *refs;
} matrix_store;

/* Relaxed: the region's seqlock orders it, like the entries. */
static inline matrix_ref store_ref(const matrix_store *store, uint32_t id) {
    return atomic_load_explicit(&store->refs[id], memory_order_relaxed);
}

/* A ref that damage has made wild leads to the heap's start. */
static inline const uint32_t *store_bytes(const matrix_store *store, matrix_ref ref, size_t bytes) {
    uint64_t offset = ref_offset(ref);
    return (const void *)(store->heap + (offset + bytes <= store->heap_bytes ? offset : 0));
}

#endif
