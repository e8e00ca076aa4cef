/* Many pairs in one call. Each takes the starts and goals in turn, and returns a tuple of what the
 * query for one pair would. */
#include "call.h"

#include "../../common/pairs.h"

typedef struct pair_list {
    const pathshm_pair *pairs;
    size_t count;
    void *answers;
    pathshm_status *statuses;
} pair_list;

static bool read_pairs(call *asked, PyObject *ends, size_t answer_size, pair_list *list) {
    if (!read_nodes(asked, ends, &asked->given))
        return false;
    size_t count = asked->given.count / 2;
    char *room = asked->more = calloc(count + 1, answer_size + sizeof *list->statuses);
    if (!room) {
        PyErr_NoMemory();
        return false;
    }
    *list =
        (pair_list){(void *)asked->given.nodes, count, room, (void *)(room + count * answer_size)};
    return true;
}

static void set_answer(PyObject **tuple, size_t index, PyObject *answer) {
    if (!answer || PyTuple_SetItem(*tuple, (Py_ssize_t)index, answer) != 0)
        Py_CLEAR(*tuple);
}

static PyObject *pair_distances(call *asked, PyObject *const *arguments) {
    pair_list list;
    if (!read_pairs(asked, arguments[0], sizeof(double), &list) ||
        !ASK(asked, pathshm_pair_distances(asked->map.handle, list.pairs, list.count,
                                           &asked->options, list.answers, list.statuses)))
        return NULL;
    PyObject *tuple = PyTuple_New((Py_ssize_t)list.count);
    for (size_t i = 0; tuple && i < list.count; i++) {
        asked->status = list.statuses[i];
        set_answer(&tuple, i, ANSWER(asked, PyFloat_FromDouble(((double *)list.answers)[i])));
    }
    return tuple;
}

static PyObject *pair_next_steps(call *asked, PyObject *const *arguments) {
    pair_list list;
    if (!read_pairs(asked, arguments[0], sizeof(pathshm_node), &list) ||
        !ASK(asked, pathshm_pair_next_steps(asked->map.handle, list.pairs, list.count,
                                            &asked->options, list.answers, list.statuses)))
        return NULL;
    PyObject *tuple = PyTuple_New((Py_ssize_t)list.count);
    for (size_t i = 0; tuple && i < list.count; i++) {
        asked->status = list.statuses[i];
        set_answer(&tuple, i, ANSWER(asked, make_node(asked, ((pathshm_node *)list.answers)[i])));
    }
    return tuple;
}

static PyObject *pair_paths(call *asked, PyObject *const *arguments) {
    pair_list list;
    if (!read_pairs(asked, arguments[0], sizeof(pathshm_result), &list))
        return NULL;
    pathshm_result *results = list.answers;
    pathshm_node *nodes;
    size_t room = list.count * FIRST_ROOM_FOR_A_PAIR;
    do {
        nodes = call_scratch(asked, room, sizeof *nodes);
        if (!nodes ||
            !ASK(asked, pathshm_pair_paths(asked->map.handle, list.pairs, list.count,
                                           &asked->options, nodes, room, results, list.statuses)))
            return NULL;
    } while ((room = room_for_paths(results, list.statuses, list.count)));
    PyObject *tuple = PyTuple_New((Py_ssize_t)list.count);
    for (size_t i = 0; tuple && i < list.count; i++) {
        asked->status = list.statuses[i];
        set_answer(&tuple, i,
                   make_found(asked, &results[i], nodes, sizeof *nodes, make_step, PyTuple_New(0)));
        nodes += has_value(asked) ? results[i].length : 0;
    }
    return tuple;
}

const operation pair_operations[] = {
    {"pair_distances", QUERY, 1, pair_distances},
    {"pair_next_steps", QUERY, 1, pair_next_steps},
    {"pair_paths", QUERY, 1, pair_paths},
    {0},
};
